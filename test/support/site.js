import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { serve } from '@hono/node-server';

export const ROOT = join(import.meta.dirname, '../..');

const TYPES = { '.js': 'text/javascript', '.html': 'text/html; charset=utf-8', '.css': 'text/css' };

export const respond = (body, extension, headers = {}) =>
  new Response(body, { headers: { 'content-type': TYPES[extension], ...headers } });

export const file = (path, headers) =>
  readFile(path).then(
    (body) => respond(body, extname(path), headers),
    () => new Response('Not found', { status: 404 }),
  );

export const bundleFile = (pathname, headers) =>
  file(join(ROOT, 'dist/bundle', pathname.split('/').at(-1)), headers);

/** Serves a Fetch handler on a free loopback port. */
export async function listen(fetch, port = 0) {
  const server = serve({ fetch, port, hostname: '127.0.0.1', overrideGlobalObjects: false });
  await once(server, 'listening');
  return {
    server,
    port: server.address().port,
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
