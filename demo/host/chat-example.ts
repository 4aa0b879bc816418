// The routes of the chat example, and the sample server that it offers its users.
import { join } from 'node:path';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { Hono, type Context } from 'hono';
import { csrf } from 'hono/csrf';
import { createChatServer } from '../server/chat-server.ts';
import { DATA, secret } from './own-servers.ts';
import { sameOriginOnly } from './same-origin.ts';

/** Loaded on first use, when the demo's port is known, so that the AI SDK does not slow its start. */
function loadBackend({ req }: Context): Promise<typeof import('../examples/chat/backend.ts')> {
  const { port } = new URL(req.url);
  process.env.MCP_SECRET ??= secret();
  process.env.MCP_DATA ??= join(DATA, `chat-${port}`);
  process.env.MCP_SAMPLES ??= `http://127.0.0.1:${port}`;
  return import('../examples/chat/backend.ts');
}

export function chatExample(): Hono {
  const endpoint = createMcpHandler(createChatServer);
  return new Hono()
    .all('/mcp', sameOriginOnly, (c) => endpoint.fetch(c.req.raw))
    .post('/api/chat', csrf(), async (c) => (await loadBackend(c)).chat(c.req.raw))
    .all('/api/mcp/*', async (c) => (await loadBackend(c)).mcp(c.req.raw));
}
