// The pages that are measured, and the server behind them.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { createHandler } from 'mcp-web-components/server';
import { build } from 'vite';
import { ROOT, listen, respond } from '../test/support/site.js';

const READ_MS = 50;
const URI = 'ui://get-time/mcp-app.html';
const PEER = join(ROOT, 'bench/peer');
const toolResult = { content: [], structuredContent: { time: 'noon' } };

/** The published app, with one addition: it tells the page when its result is in its DOM. */
const APP =
  readFileSync(
    join(ROOT, 'node_modules/@modelcontextprotocol/server-basic-vanillajs/dist/mcp-app.html'),
    'utf8',
  ) +
  `<script>new MutationObserver(() => top.postMessage({ shownAt: Date.now() }, '*'))
    .observe(document.querySelector('#server-time'), { childList: true })</script>`;

async function buildPeer() {
  if (!existsSync(join(PEER, 'node_modules'))) execSync('npm ci', { cwd: PEER, stdio: 'inherit' });
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    root: PEER,
    build: { write: false, rolldownOptions: { input: join(PEER, 'main.js') } },
  });
  return output.find(({ isEntry }) => isEntry).code;
}

const KIT = '<script type="module" src="/mcp-web-components.js"></script>';
const frame = (
  attributes,
) => `${KIT}<mcp-app-frame api-url="/api" server="main" ${attributes}></mcp-app-frame>
  <script>document.querySelector('mcp-app-frame').toolResult = bench.toolResult</script>`;

const PAGES = {
  kit: KIT,
  ours: frame(`resource-uri="${URI}"`),
  lookup: frame('tool="get-time"'),
  peer: '<script type="module" src="/peer.js"></script><main></main>',
  // The least that any host could do: one frame, one read, three messages.
  bare: `<iframe sandbox="allow-scripts"></iframe><script>
    const frame = document.querySelector('iframe');
    const post = (message) => frame.contentWindow.postMessage({ jsonrpc: '2.0', ...message }, '*');
    const result = { protocolVersion: '2026-01-26', hostInfo: { name: 'bare', version: '1' }, hostCapabilities: {}, hostContext: {} };
    addEventListener('message', ({ data }) => {
      if (data.method === 'ui/initialize') post({ id: data.id, result });
      if (data.method === 'ui/notifications/initialized') post({ method: 'ui/notifications/tool-result', params: bench.toolResult });
    });
    fetch('/api/resource?server=main&uri=${URI}').then((r) => r.json()).then((r) => (frame.srcdoc = r.contents[0].text));
  </script>`,
};

export async function startSite() {
  const counts = { reads: 0, scriptBytes: 0 };
  const scripts = new Map([['/peer.js', gzipSync(await buildPeer(), { level: 9 })]]);
  for (const name of readdirSync(join(ROOT, 'dist/bundle'))) {
    scripts.set(`/${name}`, gzipSync(readFileSync(join(ROOT, 'dist/bundle', name)), { level: 9 }));
  }
  const api = createHandler({
    authorize: () => true,
    adapter: {
      listServers: async () => [{ id: 'main' }],
      listTools: async () => ({
        tools: [
          {
            name: 'get-time',
            inputSchema: { type: 'object' },
            _meta: { ui: { resourceUri: URI } },
          },
        ],
      }),
      async readResource({ uri }) {
        counts.reads++;
        await pause(READ_MS);
        return { contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: APP }] };
      },
    },
  });
  const relay = await listen(() => respond(readFileSync(join(PEER, 'relay.html')), '.html'));
  const settings = JSON.stringify({
    relay: `http://localhost:${relay.port}/`,
    uri: URI,
    toolResult,
  });
  const site = await listen((request) => {
    const { pathname } = new URL(request.url);
    if (pathname.startsWith('/api/')) return api(request);
    if (scripts.has(pathname)) {
      counts.scriptBytes += scripts.get(pathname).length;
      return respond(scripts.get(pathname), '.js', { 'content-encoding': 'gzip' });
    }
    return respond(
      `<!doctype html><link rel="icon" href="data:,"><body><script>
        bench = ${settings};
        shown = new Promise((resolve) => addEventListener('message', ({ data }) => data.shownAt && resolve(data.shownAt)));
      </script>${PAGES[pathname.slice(1)] ?? ''}`,
      '.html',
    );
  });
  return { origin: site.origin, counts, close: () => Promise.all([site.close(), relay.close()]) };
}

/** Runs `measure` on a page in a fresh browser context, so that nothing is cached. */
export async function onFreshPage({ browser, site }, name, measure) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  try {
    const page = await context.newPage();
    // Lets the last context's processes exit, which would otherwise compete for the cores.
    await pause(300);
    Object.assign(site.counts, { reads: 0, scriptBytes: 0 });
    await page.goto(`${site.origin}/${name}`);
    return await measure(page);
  } finally {
    await context.close();
  }
}
