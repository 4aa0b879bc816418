import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { app } from './app.mjs';

app.get('/dist/bundle/*', serveStatic({ root: 'node_modules/mcp-web-components' }));
app.get('/', serveStatic({ path: 'index.html' }));
serve(
  { fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000) },
  ({ port }) => console.log(`http://127.0.0.1:${port}`),
);
