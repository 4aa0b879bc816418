// The backend of the page on which two sample users each keep their own servers.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Hono } from 'hono';
import { parse } from 'hono/utils/cookie';
import { createHandler, type HandlerOptions } from 'mcp-web-components/server';
import { ENDPOINT_PATH } from './sign-in/names.ts';

type Handler = ReturnType<typeof createHandler>;

export const DATA =
  process.env.MCP_DEMO_DATA || fileURLToPath(new URL('../../.data', import.meta.url));

/** A real site reads its own session here. The demo's page just names the user in a cookie. */
const userOf = ({ headers }: Request): string =>
  parse(headers.get('cookie') ?? '').mcp_demo_user === 'bob' ? 'bob' : 'alice';

/** A real site keeps its secret away from the records, in an environment variable for example. */
export function secret(): string {
  const file = join(DATA, 'secret');
  mkdirSync(DATA, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, randomBytes(32).toString('hex'), { mode: 0o600 });
  return readFileSync(file, 'utf8');
}

async function handlerAt(url: URL, onError: HandlerOptions['onError']): Promise<Handler> {
  // Loaded on first use, so that the rest of the demo starts without it.
  const { createConnections, fileStore } = await import('mcp-web-components/connections');
  const connections = createConnections({
    store: fileStore(join(DATA, `${url.hostname}-${url.port}`)),
    secret: secret(),
    redirectUrl: '/assets/mcp/oauth-callback.html',
    offered: [
      { id: 'account', title: 'Sample with a sign-in', url: url.origin + ENDPOINT_PATH },
      { id: 'open', title: 'Sample without one', url: `${url.origin}/mcp` },
    ],
    // This computer is yours, so you may add the servers that run on it.
    allowUrl: ({ hostname }) => ['127.0.0.1', 'localhost'].includes(hostname) || undefined,
  });
  return createHandler({ connections, userOf, authorize: () => true, onError });
}

export function ownServersExample(onError: HandlerOptions['onError']): Hono {
  // The sample servers are at the demo's own address, which differs with its host name and port.
  const handlers = new Map<string, Promise<Handler>>();
  return new Hono().all('/*', async (c) => {
    const url = new URL(c.req.url);
    if (!handlers.has(url.origin)) handlers.set(url.origin, handlerAt(url, onError));
    return (await handlers.get(url.origin)!)(c.req.raw);
  });
}
