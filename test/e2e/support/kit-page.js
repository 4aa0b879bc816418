import { createMcpHandler } from '@modelcontextprotocol/server';
import { createHandler } from 'mcp-web-components/server';
import { createDemoServer } from '../../../demo/server/server.ts';
import { bundleFile, listen, respond } from '../../support/site.js';

/**
 * Serves the bundle, a handler over `adapter` at /api, the demo's MCP server at /mcp, and a page
 * with the query's `body`.
 */
export function serveKit(adapter) {
  const api = createHandler({ adapter, authorize: () => true, onError() {} });
  const mcp = createMcpHandler(createDemoServer);
  return listen((request) => {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname.startsWith('/api/')) return api(request);
    if (pathname === '/mcp') return mcp.fetch(request);
    if (pathname !== '/') return bundleFile(pathname);
    const names = searchParams.get('scripts')?.split(',') ?? ['mcp-web-components'];
    const scripts = names.map((name) => `<script type="module" src="/${name}.js"></script>`);
    return respond(
      `<!doctype html>${scripts.join('')}<body>${searchParams.get('body') ?? ''}`,
      '.html',
    );
  });
}

/** Opens a page that records its uncaught errors, and the URLs of its scripts. */
export async function openPage(browser, { origin }, body, scripts = ['mcp-web-components']) {
  const page = Object.assign(await browser.newPage(), { errors: [], scripts: [] });
  page.on('pageerror', (error) => page.errors.push(error.message));
  page.on(
    'request',
    (request) => request.url().endsWith('.js') && page.scripts.push(request.url()),
  );
  await page.goto(`${origin}/?${new URLSearchParams({ body, scripts })}`);
  return page;
}

/** The app's own document, inside the relay. */
export const appIn = (frame) =>
  frame.locator('iframe').contentFrame().locator('iframe').contentFrame();
