import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { CLIENT_CAPABILITIES } from 'mcp-web-components';
import { clientAdapter } from 'mcp-web-components/client';
import { createHandler } from 'mcp-web-components/server';

const budget = new Client(
  { name: 'my-product', version: '1' },
  { capabilities: CLIENT_CAPABILITIES },
);
const args = [
  'node_modules/@modelcontextprotocol/server-budget-allocator/dist/index.js',
  '--stdio',
];
await budget.connect(new StdioClientTransport({ command: 'node', args }));

// Anyone who passes this check can run the tools. Before you deploy, check the user's login here.
const authorize = (request) => /^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.get('host'));
const handler = createHandler({ adapter: clientAdapter({ budget }), authorize });

const app = new Hono()
  .use(compress())
  .all('/api/mcp/*', (context) => handler(context.req.raw))
  .get('/dist/bundle/*', serveStatic({ root: 'node_modules/mcp-web-components' }))
  .get('/', serveStatic({ path: 'index.html' }));
serve(
  { fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000) },
  ({ port }) => console.log(`http://127.0.0.1:${port}`),
);
