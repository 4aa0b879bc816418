import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { messageOf } from '../core/errors.js';

const DEFAULT_PORT = 5280;

/**
 * Listens on 127.0.0.1 and returns the URL. If the default port is busy, it picks a free one.
 * If a port that the user asked for is busy, it fails.
 */
export async function listen(routes: Hono, port: number | undefined): Promise<string> {
  const server = createServer(getRequestListener(routes.fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port ?? DEFAULT_PORT, '127.0.0.1'), 'listening');
  } catch (error) {
    const busy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    if (busy && port === undefined) return listen(routes, 0);
    throw new Error(`Cannot listen: ${messageOf(error)}. Choose another port with --port.`, {
      cause: error,
    });
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

export function openBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };
  spawn(openers[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => console.log('No browser could be opened. Open the address yourself.'))
    .unref();
}
