// Everything that the demo serves over HTTP.
import { readFile } from 'node:fs/promises';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { Hono, type Context } from 'hono';
import { compress } from 'hono/compress';
import { getMimeType } from 'hono/utils/mime';
import type { McpAdapter } from 'mcp-web-components';
import { createHandler } from 'mcp-web-components/server';
import { createDemoServer } from '../server/server.ts';
import { exampleFiles, pageScript } from './builds.ts';
import { chatExample } from './chat-example.ts';
import { ownServersExample } from './own-servers.ts';
import { sameOriginOnly } from './same-origin.ts';
import { showcase } from './showcase.ts';
import { createSignInRoutes } from './sign-in/routes.ts';

const DEMO = new URL('../', import.meta.url);
const BUNDLE = new URL('../dist/bundle/', DEMO);
const PAGE_HOSTS = ['127.0.0.1', 'localhost'];

export function createRoutes(adapter: McpAdapter, problems: string[]): Hono {
  const routes = new Hono();
  // It leaves event streams alone, so progress and notices are not held back.
  routes.use(compress());

  // Refuse unknown host names. Otherwise another site could point its own name at 127.0.0.1 and
  // call these routes as same-origin requests (DNS rebinding).
  routes.use(async (c, next) => {
    const [, host = ''] = /^([\w.-]+)(?::\d+)?$/.exec(c.req.header('host') ?? '') ?? [];
    if (host.endsWith('.localhost')) return serveSandboxOrigin(c);
    if (!PAGE_HOSTS.includes(host)) return c.text('Open the demo at 127.0.0.1 or localhost.', 403);
    await next();
  });

  const onError = (error: unknown): void => console.error(oneLineOf(error));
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

  routes.route('/', createSignInRoutes());

  routes.get('/assets/mcp/:name{[\\w-][\\w.-]*}', async (c) => {
    const name = c.req.param('name');
    // Any site can open or frame sandbox.html. This header keeps it from running with our origin.
    // The callback page needs our origin to reach the page that opened it, and runs no app's code.
    if (/\.html/i.test(name) && name !== 'oauth-callback.html') {
      c.header('content-security-policy', 'sandbox allow-scripts allow-forms');
    }
    return send(c, name, await readIfPresent(name, BUNDLE));
  });

  routes.get('/', async (c) => sendHtml(c, await showcase(problems)));
  routes.get('/page.js', async (c) => send(c, 'page.js', await pageScript()));
  routes.get('/:name{(?:page|brand)\\.css}', async (c) =>
    send(c, c.req.path, await readIfPresent(`page/${c.req.param('name')}`, DEMO)),
  );
  routes.get('/favicon.ico', (c) => c.body(null, 204));

  routes.get('/examples/strict-csp.html', async (c) => {
    const { port } = new URL(c.req.url);
    const html = await readFile(new URL('examples/strict-csp.html', DEMO), 'utf8');
    return sendHtml(c, html.replaceAll('localhost:PORT', `localhost:${port || 80}`));
  });
  routes.get('/examples/:name{[\\w-]+\\.(?:html|css|json|txt)}', async (c) =>
    send(c, c.req.path, await readIfPresent(`examples/${c.req.param('name')}`, DEMO)),
  );
  routes.route('/examples/own-servers/api', ownServersExample(onError));
  routes.route('/examples/chat', chatExample());
  for (const name of ['react', 'vue', 'chat']) {
    const base = `/examples/${name}/`;
    routes.get(`${base}*`, async (c) => {
      const file = c.req.path.slice(base.length) || 'index.html';
      return send(c, file, (await exampleFiles(name)).get(file));
    });
  }
  return routes;
}

/** A failure and its causes, without the stack traces that would bury them. */
const oneLineOf = (error: unknown): string =>
  error instanceof Error
    ? [error.message, ...(error.cause ? [`(${oneLineOf(error.cause)})`] : [])].join(' ')
    : String(error);

/** Serves `*.localhost`. Apps can read anything on this origin, so it has only the sandbox page. */
async function serveSandboxOrigin(c: Context): Promise<Response> {
  if (c.req.path !== '/sandbox.html') return c.notFound();
  const { port } = new URL(c.req.url);
  const embedders = PAGE_HOSTS.map((host) => new URL(`http://${host}:${port}`).origin).join(' ');
  const html = await readFile(new URL('sandbox.html', BUNDLE), 'utf8');
  return c.html(html.replace(/(?<=<meta name="mcp-embedders" content=")/, embedders));
}

const readIfPresent = (name: string, folder: URL): Promise<string | undefined> =>
  readFile(new URL(name, folder), 'utf8').catch(() => undefined);

const sendHtml = (c: Context, html: string): Response | Promise<Response> => send(c, '.html', html);

function send(c: Context, name: string, text: string | undefined): Response | Promise<Response> {
  if (text === undefined) return c.notFound();
  // One click on these pages can run a tool, so other sites must not frame them (clickjacking).
  c.header('x-frame-options', 'SAMEORIGIN');
  return c.body(text, 200, {
    'content-type': getMimeType(name) ?? 'text/plain; charset=utf-8',
    'cache-control': 'no-cache',
    'x-content-type-options': 'nosniff',
  });
}
