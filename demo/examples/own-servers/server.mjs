import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { createConnections, fileStore } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';

const connections = createConnections({
  store: fileStore('.data/mcp'),
  secret: process.env.MCP_SECRET,
  redirectUrl: '/dist/bundle/oauth-callback.html',
  // Lets you try a server on this computer. Remove this line before you deploy.
  allowUrl: (url) => url.hostname === '127.0.0.1' || undefined,
});

// Here anyone can be any user. Before you deploy, replace these two with your own login.
const userOf = (request) => /\buser=(\w+)/.exec(request.headers.get('cookie'))?.[1] ?? 'alice';
const authorize = (request) => /^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.get('host'));
const handler = createHandler({ connections, userOf, authorize });

const app = new Hono()
  .all('/api/mcp/*', (context) => handler(context.req.raw))
  .get('/dist/bundle/*', serveStatic({ root: 'node_modules/mcp-web-components' }))
  .get('/', serveStatic({ path: 'index.html' }));
serve(
  { fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000) },
  ({ port }) => console.log(`http://127.0.0.1:${port}`),
);
