// The routes of the chat example. Its script needs certain tools, so it has an MCP server of its
// own in this process, whichever servers the demo was started with.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { csrf } from 'hono/csrf';
import { CLIENT_CAPABILITIES } from 'mcp-web-components';
import { clientAdapter } from 'mcp-web-components/client';
import type { createBackend } from '../examples/chat/backend.ts';
import { registerSampleTools } from '../examples/chat/sample-tools.ts';
import { createDemoServer } from '../server/server.ts';

type Backend = ReturnType<typeof createBackend>;

async function connectInProcess(): Promise<Client> {
  const endpoint = createMcpHandler(() => {
    const server = createDemoServer();
    registerSampleTools(server);
    return server;
  });
  const client = new Client(
    { name: 'chat-example', version: '1.0.0' },
    { capabilities: CLIENT_CAPABILITIES, versionNegotiation: { mode: 'auto' } },
  );
  await client.connect(
    new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), {
      fetch: (url, init) => endpoint.fetch(new Request(url, init)),
    }),
  );
  return client;
}

export function chatExample(): Hono {
  let started: Promise<Backend> | undefined;
  // Loaded on first use, so that the AI SDK does not slow the demo's start.
  const backend = (): Promise<Backend> =>
    (started ??= import('../examples/chat/backend.ts').then(({ createBackend }) =>
      createBackend(clientAdapter({ demo: connectInProcess }, { singleUser: true })),
    ));
  return new Hono()
    .post('/chat', csrf(), async (c) => (await backend()).chat(c.req.raw))
    .post('/answer', csrf(), async (c) => (await backend()).answer(c.req.raw))
    .all('/mcp/*', async (c) => (await backend()).mcp(c.req.raw));
}
