// Usage: npm run bench:connections. bench/README.md gives the method.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createConnections, fileStore, type Connections } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';
import { createDemoServer } from '../demo/server/server.ts';

const STORED = 10_000;
const ACTIVE = [50, 200];
const AT_ONCE = 10;
const IDLE_MS = 500;

/** The MCP server has a process of its own, so that its memory is not counted. */
async function serve(): Promise<void> {
  const handler = createMcpHandler(createDemoServer);
  const server = createServer(getRequestListener((request) => handler.fetch(request)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.send!(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
  process.on('disconnect', () => process.exit());
}

async function heapMB(): Promise<number> {
  // What a collection finalizes is freed by a later one.
  for (let i = 0; i < 4; i++) await pause(50).then(() => globalThis.gc!());
  return process.memoryUsage().heapUsed / 1e6;
}

async function forUsers(count: number, work: (user: string) => Promise<unknown>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await work(`user-${next++}`);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

/** Through the route, which saves a server without connecting to it. */
function adder(connections: Connections, url: string): (user: string) => Promise<void> {
  const userOf = ({ headers }: Request): string => headers.get('user')!;
  const handler = createHandler({ connections, userOf, authorize: () => true });
  return async (user) => {
    const headers = { user, 'content-type': 'application/json' };
    const init = { method: 'POST', headers, body: JSON.stringify({ url, token: `token-${user}` }) };
    const response = await handler(new Request('http://127.0.0.1/connection-add', init));
    if (!response.ok) throw new Error(await response.text());
  };
}

async function measure(url: string, folder: string): Promise<void> {
  const connections = createConnections({
    store: fileStore(folder),
    secret: 'the secret of the benchmark, long enough',
    offered: [{ id: 'demo', url }],
    idleMs: IDLE_MS,
  });
  const add = adder(connections, url);
  /** The heap while so many users have a page open, and again once they have been idle. */
  async function visit(count: number): Promise<[active: number, idle: number]> {
    const pages: (() => void)[] = [];
    await forUsers(count, async (user) => {
      const { adapter, catalog } = connections.of(user);
      pages.push(adapter.subscribe!(() => {}));
      await catalog.refresh();
      if (!catalog.tools.length) throw new Error(`${user} has no tools.`);
    });
    const active = await heapMB();
    for (const leave of pages.splice(0)) leave();
    // Sockets that wait to be used again close a few seconds later.
    await pause(IDLE_MS + 6_000);
    return [active, await heapMB()];
  }

  await forUsers(ACTIVE[0]!, add);
  const [, base] = await visit(ACTIVE[0]!);
  const report = (state: string, mb: number): void =>
    console.log(`${state}: ${mb.toFixed(1)} MB, ${(mb / base).toFixed(2)} of the first`);
  report(`${ACTIVE[0]} stored, none active`, base);
  await forUsers(STORED, add);
  await forUsers(STORED, (user) => connections.of(user).adapter.listServers());
  await pause(3 * IDLE_MS);
  report(`${STORED} stored, none active`, await heapMB());
  for (const count of ACTIVE) {
    const [active, idle] = await visit(count);
    report(`${STORED} stored, ${count} active`, active);
    report('  once they are idle', idle);
  }
  await connections.close();
}

if (process.send) await serve();
else {
  const server = fork(import.meta.filename);
  const folder = mkdtempSync(join(tmpdir(), 'mcp-bench-'));
  try {
    await measure((await once(server, 'message'))[0] as string, folder);
  } finally {
    server.disconnect();
    rmSync(folder, { recursive: true });
  }
}
