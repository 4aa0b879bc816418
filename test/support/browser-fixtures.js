// What the browser tests need from Node: real MCP servers, pages with headers, and a second site.
import { readFile, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport, Server } from '@modelcontextprotocol/server';
import { clientAdapter } from 'mcp-web-components/client';
import { createHandler } from 'mcp-web-components/server';
import { ownServers } from './own-servers-fixture.js';
import { ROOT, bundleFile, file, listen, respond } from './site.js';

const PIXEL = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');
const RECORD_VIOLATIONS = `violations = [];
  addEventListener('securitypolicyviolation', (event) => violations.push(event.effectiveDirective));`;
const APP_SDKS = { 1: 'ext-apps-v1', 2: '@modelcontextprotocol/ext-apps' };

/** An SDK server with these tools and resources. Every tool answers with its own name. */
async function sdkServer(id, { tools, resources }, calls) {
  const server = new Server(
    { name: id, version: '1' },
    { capabilities: { tools: {}, resources: {} } },
  );
  server.setRequestHandler('tools/list', () => ({ tools }));
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/read', ({ params: { uri } }) => ({
    contents: resources[uri] ? [{ uri, ...resources[uri] }] : [],
  }));
  server.setRequestHandler('tools/call', ({ params }) => {
    calls.push(`${id}/${params.name}`);
    return { content: [{ type: 'text', text: `${id}/${params.name}` }] };
  });
  const client = new Client({ name: 'test', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  return client;
}

let routerApp;
async function buildRouterApp() {
  const { build } = await import('vite');
  const entry = join(import.meta.dirname, 'router-app.js');
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { write: false, lib: { entry, formats: ['iife'], name: 'unused' } },
  });
  return output[0].code;
}

/** Routes that both sites have. Headers and the relay's embedders come from the query. */
async function common(request) {
  const url = new URL(request.url);
  const headers = JSON.parse(url.searchParams.get('headers') ?? '{}');
  if (url.pathname.endsWith('/sandbox.html')) {
    const page = await readFile(join(ROOT, 'dist/bundle/sandbox.html'), 'utf8');
    const embedders = url.searchParams.get('embedders') ?? '';
    return respond(page.replace('content=""', `content="${embedders}"`), '.html', headers);
  }
  if (url.pathname.endsWith('/page'))
    return respond(url.searchParams.get('html'), '.html', headers);
  if (url.pathname.endsWith('/spy-image')) {
    // Its width tells what came with the request: 1 for nothing, 2 for a cookie or a referrer.
    const width = request.headers.has('cookie') || request.headers.has('referer') ? 2 : 1;
    const padding = ' '.repeat(Number(url.searchParams.get('padding')));
    return respond(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="1">${padding}</svg>`,
      '',
      { 'content-type': 'image/svg+xml', 'access-control-allow-origin': '*' },
    );
  }
  if (url.pathname.endsWith('/redirect'))
    return new Response(null, {
      status: 302,
      headers: { location: url.searchParams.get('to'), 'access-control-allow-origin': '*' },
    });
  return undefined;
}

/** The files in the folder `overlay` are served in place of the bundle's. */
export async function startFixtures(overlay) {
  const overlaid = overlay ? await readdir(overlay) : [];
  const kitFile = (pathname, headers) =>
    overlaid.includes(basename(pathname))
      ? file(join(overlay, basename(pathname)), headers)
      : bundleFile(pathname, headers);
  const hits = [];
  const hosts = [];
  const failed = new Set();

  const other = await listen(async (request) => {
    const url = new URL(request.url);
    const cors = { 'access-control-allow-origin': '*' };
    const [, kind, name] = url.pathname.split('/');
    if (kind === 'bundle') return kitFile(url.pathname, cors);
    if (kind === 'router-app') return respond(await (routerApp ??= buildRouterApp()), '.js');
    if (kind === 'app-sdk') {
      const path = join(ROOT, 'node_modules', APP_SDKS[name], 'dist/src/app-with-deps.js');
      return respond(await readFile(path), '.js', cors);
    }
    if (kind !== 'hit') return (await common(request)) ?? new Response(null, { status: 404 });
    hits.push(name);
    if (name.endsWith('image'))
      return new Response(PIXEL, { headers: { 'content-type': 'image/gif' } });
    if (name.endsWith('module')) return respond('', '.js', cors);
    if (name.endsWith('script')) return respond('', '.js');
    return respond(url.searchParams.get('html') ?? 'hit', '.html', cors);
  });

  const own = getRequestListener(
    async (request) => {
      const url = new URL(request.url);
      const [, , kind, id, route] = url.pathname.split('/');
      if (kind === 'other') return Response.json(other.origin);
      if (kind === 'violations.js') return respond(RECORD_VIOLATIONS, '.js');
      if (kind === 'fail-once' && route.startsWith(`${id}-`) && !failed.has(id)) {
        failed.add(id);
        return new Response(null, { status: 503 });
      }
      if (kind === 'own') return ownServers(request);
      if (kind === 'hits') return Response.json(hits);
      if (kind === 'host' && route === 'calls') return Response.json(hosts[id].calls);
      if (kind === 'host' && route) return hosts[id].handler(request);
      if (kind !== 'host') return (await common(request)) ?? kitFile(url.pathname);
      const calls = [];
      const clients = {};
      for (const [name, server] of Object.entries(await request.json())) {
        clients[name] = await sdkServer(name, server, calls);
      }
      const handler = createHandler({ adapter: clientAdapter(clients), authorize: () => true });
      return Response.json(`/fixtures/host/${hosts.push({ calls, handler }) - 1}`);
    },
    { overrideGlobalObjects: false },
  );

  return {
    close: other.close,
    middleware(context, next) {
      if (!context.path.startsWith('/fixtures/')) return next();
      context.respond = false;
      return own(context.req, context.res);
    },
  };
}
