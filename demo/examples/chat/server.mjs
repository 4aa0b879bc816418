// Serves this chat on its own. In your product, mount `chat` and `mcp` in the server that you have.
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { csrf } from 'hono/csrf';
import { chat, mcp } from './backend.ts';
import { redirectUrl } from './product.ts';

const CALLBACK = 'node_modules/mcp-web-components/dist/bundle/oauth-callback.html';
const isLocal = (c) => /^(127\.0\.0\.1|localhost):\d+$/.test(c.req.header('host'));

const app = new Hono()
  // The example has no real login, so it answers only on this computer's own names.
  .use((c, next) => (isLocal(c) ? next() : c.text('Forbidden', 403)))
  .post('/api/chat', csrf(), (c) => chat(c.req.raw))
  .all('/api/mcp/*', (c) => mcp(c.req.raw))
  .get(redirectUrl, serveStatic({ path: CALLBACK }))
  .get('*', serveStatic({ root: 'dist' }));
serve(
  { fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000) },
  ({ port }) => console.log(`http://127.0.0.1:${port}`),
);
