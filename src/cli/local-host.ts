// The local web server's base: it serves the kit's files, and keeps other websites from using it.
import { readFile } from 'node:fs/promises';
import { Hono, type Context } from 'hono';
import { compress } from 'hono/compress';
import { getMimeType } from 'hono/utils/mime';
import { BUNDLE } from './bundle.js';

const PAGE_HOSTS = ['127.0.0.1', 'localhost'];

/** A Hono app that serves the bundle under `/assets/mcp/`, and a sandbox on `*.localhost`. */
export function localHost(): Hono {
  const routes = new Hono();
  // `compress` skips event streams, so progress and notifications are not buffered.
  routes.use(compress());

  // Refuse unknown host names. Otherwise another site could point its own name at 127.0.0.1 and
  // call these routes as same-origin requests (DNS rebinding).
  routes.use(async (c, next) => {
    const [, host = ''] = /^([\w.-]+)(?::\d+)?$/.exec(c.req.header('host') ?? '') ?? [];
    if (host.endsWith('.localhost')) return serveSandboxOrigin(c);
    if (!PAGE_HOSTS.includes(host)) return c.text('Open this page at 127.0.0.1 or localhost.', 403);
    await next();
  });

  routes.get('/assets/mcp/:name{[\\w-][\\w.-]*}', async (c) => {
    const name = c.req.param('name');
    // Any site can open or frame sandbox.html. This header keeps it from running with our origin.
    // The callback page needs our origin to reach the page that opened it, and runs no app's code.
    if (/\.html/i.test(name) && name !== 'oauth-callback.html') {
      c.header('content-security-policy', 'sandbox allow-scripts allow-forms');
    }
    return sendFile(c, name, await readFile(new URL(name, BUNDLE), 'utf8').catch(() => undefined));
  });
  routes.get('/favicon.ico', (c) => c.body(null, 204));
  return routes;
}

/** Serves `*.localhost`. Apps can read anything on this origin, so it has only the sandbox page. */
async function serveSandboxOrigin(c: Context): Promise<Response> {
  if (c.req.path !== '/sandbox.html') return c.notFound();
  const { port } = new URL(c.req.url);
  const embedders = PAGE_HOSTS.map((host) => new URL(`http://${host}:${port}`).origin).join(' ');
  const html = await readFile(new URL('sandbox.html', BUNDLE), 'utf8');
  return c.html(html.replace(/(?<=<meta name="mcp-embedders" content=")/, embedders));
}

export function sendFile(
  c: Context,
  name: string,
  text: string | undefined,
): Response | Promise<Response> {
  if (text === undefined) return c.notFound();
  // One click on these pages can run a tool, so other sites must not frame them (clickjacking).
  c.header('x-frame-options', 'SAMEORIGIN');
  return c.body(text, 200, {
    'content-type': getMimeType(name) ?? 'text/plain; charset=utf-8',
    'cache-control': 'no-cache',
    'x-content-type-options': 'nosniff',
  });
}
