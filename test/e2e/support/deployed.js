// A site as it would be deployed: the kit, the handler at /api, and an MCP server at /mcp.
import { createHandler } from 'mcp-web-components/server';
import { listenFetch } from '../../node/support/http.js';
import { bundleFile, respond } from '../../support/site.js';

/** Passes a request on to an MCP server, as a proxy would. */
export async function forward(request, url) {
  const { method, headers, signal } = request;
  const body = method === 'POST' ? await request.text() : undefined;
  const answer = await fetch(url, { method, headers, body, signal });
  return new Response(answer.body, { status: answer.status, headers: new Headers(answer.headers) });
}

/** `open` holds the requests whose connection is in use. `before(request)` may answer first. */
export async function serveSite(t, { handler: options, mcpUrl, before, pageHeaders }) {
  const api = options && createHandler({ authorize: () => true, onError() {}, ...options });
  const open = new Set();
  const site = await listenFetch(t, async (request, { outgoing }) => {
    const { pathname, searchParams } = new URL(request.url);
    open.add(request);
    outgoing.on('close', () => open.delete(request));
    const early = await before?.(request, pathname);
    if (early) return early;
    if (pathname.startsWith('/api/')) return api(request);
    if (pathname === '/mcp') return forward(request, mcpUrl);
    if (pathname.endsWith('.js') || pathname.endsWith('.html')) return bundleFile(pathname);
    const script = `<script type="module">window.kit = await import('/mcp-web-components.js')</script>`;
    const head = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${script}`;
    return respond(`${head}<body>${searchParams.get('body') ?? ''}`, '.html', pageHeaders);
  });
  return {
    ...site,
    open,
    pageUrl: (body, path = '/') => `${site.url}${path}?${new URLSearchParams({ body })}`,
  };
}

/** One user's browser. Its tabs share cookies and connections. */
export async function newUser(t, browser) {
  const context = await browser.newContext();
  context.setDefaultTimeout(20_000);
  t.after(() => context.close());
  await context.addInitScript(() => {
    window.failures = [];
    addEventListener('mcp-error', ({ error: { code, reason, message } }) =>
      window.failures.push({ code, reason, message }),
    );
  });
  return Object.assign(context, {
    async open(url) {
      const page = Object.assign(await context.newPage(), { warnings: [] });
      page.on(
        'console',
        (line) =>
          line.type() === 'warning' &&
          line.text().startsWith('[mcp') &&
          page.warnings.push(line.text()),
      );
      await page.goto(url);
      await page.waitForFunction(() => window.kit);
      return page;
    },
  });
}

/**
 * Presses Back, and returns a function that evaluates an expression in the page. Playwright itself
 * loses track of a page that comes back from the cache.
 */
export async function goBack(page) {
  const devtools = await page.context().newCDPSession(page);
  const read = async (expression) =>
    (await devtools.send('Runtime.evaluate', { expression }).catch(() => ({}))).result?.value;
  await read('history.back()');
  return read;
}

export const rowOf = (page, name) =>
  page.locator('[part=tool] .name').getByText(name, { exact: true });

export const firstFailure = async (page) =>
  (await page.waitForFunction(() => window.failures[0])).jsonValue();
