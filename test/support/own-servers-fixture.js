// For the browser tests: a backend that keeps each user's own servers, and a server that wants a token.
import { randomUUID } from 'node:crypto';
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import { createConnections, fileStore } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';
import { tempFolder } from './temp-folder.js';

const endpoint = createMcpHandler(() => {
  const server = new McpServer({ name: 'notes', version: '1' });
  for (const name of ['read', 'write']) server.registerTool(name, {}, () => ({ content: [] }));
  return server;
});

const handler = createHandler({
  connections: createConnections({
    store: fileStore(tempFolder()),
    secret: randomUUID(),
    allowUrl: ({ hostname }) => hostname === '127.0.0.1',
  }),
  userOf: ({ url }) => new URL(url).pathname.split('/').at(-2),
  authorize: () => true,
  onError() {},
});

/** Serves the server at `…/mcp`, and each user's routes at `…/USER/`. */
export function ownServers(request) {
  if (!request.url.endsWith('/mcp')) return handler(request);
  const isAllowed = request.headers.get('authorization') === 'Bearer good-token';
  return isAllowed ? endpoint.fetch(request) : new Response(null, { status: 401 });
}
