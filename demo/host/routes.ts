// Everything that the demo serves over HTTP.
import { readFile } from 'node:fs/promises';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Context, Hono } from 'hono';
import type { McpAdapter } from 'mcp-web-components';
import { createHandler } from 'mcp-web-components/server';
import { withCause, localHost, sendFile } from '#cli';
import { createDemoServer } from '../server/server.ts';
import { createShopServer } from '../server/shop.ts';
import { exampleFiles, pageScript } from './builds.ts';
import { chatExample } from './chat-example.ts';
import { docs } from './docs.ts';
import { openAiExample } from './openai-example.ts';
import { ownServersExample } from './own-servers.ts';
import { sameOriginOnly } from './same-origin.ts';
import { showcase } from './showcase.ts';
import { createSignInRoutes } from './sign-in/routes.ts';

const DEMO = new URL('../', import.meta.url);

export function createRoutes(adapter: McpAdapter, problems: string[]): Hono {
  const routes = localHost();
  const onError = (error: unknown): void => console.error(withCause(error));
  // #region handler
  const handler = createHandler({
    adapter,
    // The demo has no login. A real site checks the user here.
    authorize: () => true,
    onError,
  });
  routes.all('/api/mcp/*', (c) => handler(c.req.raw));
  // #endregion

  const endpoint = createMcpHandler(createDemoServer);
  routes.all('/mcp', sameOriginOnly, (c) => endpoint.fetch(c.req.raw));
  const shop = createMcpHandler(createShopServer);
  routes.all('/shop', sameOriginOnly, (c) => shop.fetch(c.req.raw));

  routes.route('/', createSignInRoutes());
  routes.route('/', docs);

  routes.get('/', async (c) => sendHtml(c, await showcase(problems)));
  routes.get('/page.js', async (c) => sendFile(c, 'page.js', await pageScript()));
  routes.get('/:name{(?:page|brand)\\.css}', async (c) =>
    sendFile(c, c.req.path, await readIfPresent(`page/${c.req.param('name')}`, DEMO)),
  );

  routes.get('/examples/strict-csp.html', async (c) => {
    const { port } = new URL(c.req.url);
    const html = await readFile(new URL('examples/strict-csp.html', DEMO), 'utf8');
    return sendHtml(c, html.replaceAll('localhost:PORT', `localhost:${port || 80}`));
  });
  routes.get('/examples/:name{[\\w-]+\\.(?:html|css|json|txt)}', async (c) =>
    sendFile(c, c.req.path, await readIfPresent(`examples/${c.req.param('name')}`, DEMO)),
  );
  routes.route('/examples/own-servers/api', ownServersExample(onError));
  routes.route('/examples/chat', chatExample());
  routes.route('/', openAiExample());
  for (const name of ['react', 'vue', 'admin-react', 'admin-vue', 'chat']) {
    const base = `/examples/${name}/`;
    routes.get(`${base}*`, async (c) => {
      const file = c.req.path.slice(base.length) || 'index.html';
      return sendFile(c, file, (await exampleFiles(name)).get(file));
    });
  }
  return routes;
}

const readIfPresent = (name: string, folder: URL): Promise<string | undefined> =>
  readFile(new URL(name, folder), 'utf8').catch(() => undefined);

const sendHtml = (c: Context, html: string): Response | Promise<Response> =>
  sendFile(c, '.html', html);
