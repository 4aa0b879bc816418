// The one app that is measured, behind the kit's handler and behind an MCP endpoint.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { ReadResourceResult } from '@modelcontextprotocol/client';
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { createHandler } from 'mcp-web-components/server';
import { ROOT } from '../test/support/site.js';

const READ_MS = 50;
/** Two tools, with the same app under two URIs. */
export const TOOLS = ['get-time', 'get-time-again'];
export const uriOf = (tool: string): string => `ui://${tool}/mcp-app.html`;

const published = (name: string): string =>
  readFileSync(join(ROOT, `node_modules/@modelcontextprotocol/${name}/dist/mcp-app.html`), 'utf8');

/** The published app, with one addition: it tells the page when its result is in its DOM. */
const APP =
  published('server-basic-vanillajs') +
  `<script>new MutationObserver(() => top.postMessage({ shownAt: Date.now() }, '*'))
    .observe(document.querySelector('#server-time'), { childList: true })</script>`;
const BUDGET_APP = published('server-budget-allocator');

/** Serves `/api/*` and `/mcp`. One middleware compresses both, so neither side has an advantage. */
export function createBackend(onRead: () => void): Hono {
  async function read(uri: string): Promise<ReadResourceResult> {
    onRead();
    await pause(READ_MS);
    const text = uri === 'ui://budget' ? BUDGET_APP : APP;
    return { contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text }] };
  }
  const metaOf = (name: string): Record<string, unknown> => ({ ui: { resourceUri: uriOf(name) } });
  const noCall = (): Promise<never> =>
    Promise.reject(new Error('The pages bring their own result.'));

  const api = createHandler({
    authorize: () => true,
    adapter: {
      listServers: async () => [{ id: 'main' }],
      listTools: async () => ({
        tools: TOOLS.map((name) => ({
          name,
          inputSchema: { type: 'object' },
          _meta: metaOf(name),
        })),
      }),
      callTool: noCall,
      readResource: ({ uri }) => read(uri),
    },
  });
  const endpoint = createMcpHandler(() => {
    const server = new McpServer({ name: 'main', version: '1' });
    for (const name of TOOLS) {
      server.registerTool(name, { _meta: metaOf(name) }, noCall);
      server.registerResource(name, uriOf(name), {}, ({ href }) => read(href));
    }
    return server;
  });
  return new Hono()
    .use(compress())
    .all('/api/*', (context) => api(context.req.raw))
    .all('/mcp', (context) => endpoint.fetch(context.req.raw));
}
