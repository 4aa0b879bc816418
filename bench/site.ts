// The pages that are measured, and the server behind them.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { build, type Rolldown } from 'vite';
import { ROOT, listen, respond } from '../test/support/site.js';
import { TOOLS, createBackend, uriOf } from './backend.ts';
import { Link, type LinkModel } from './link.ts';

export interface Site {
  origin: string;
  /** What the current page has asked for. */
  counts: { reads: number; scriptBytes: number };
  link: Link;
  close(): Promise<unknown>;
}

export interface Setting {
  browser: Browser;
  site: Site;
}

export type PageName = keyof typeof PAGES;

declare global {
  /** What every page of the site has. */
  interface Window {
    bench: { relay: string; uri: string; toolResult: CallToolResult };
    /** The time at which the app showed its result. */
    shown: Promise<number>;
    /** The time at which the next app does. */
    nextShown(): Promise<number>;
    /** On the pages `ours` and `bare`: starts the second tool's app. */
    addApp(): void;
  }
}

const [TOOL, SECOND_TOOL] = TOOLS as [string, string];
const CACHED = { 'cache-control': 'max-age=3600' };
const PEER = join(ROOT, 'bench/peer');
const toolResult: CallToolResult = { content: [], structuredContent: { time: 'noon' } };

/** A production build, as files by their paths. Its entry is `/NAME.js`. */
async function buildScripts(
  name: string,
  root: string,
  input: string,
): Promise<[string, string][]> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'error',
    root,
    build: { write: false, rolldownOptions: { input, output: { entryFileNames: `${name}.js` } } },
  })) as Rolldown.RolldownOutput;
  return output.flatMap((file) =>
    file.type === 'chunk' ? [[`/${file.fileName}`, file.code]] : [],
  );
}

async function allScripts(): Promise<Map<string, Buffer>> {
  if (!existsSync(join(PEER, 'node_modules'))) execSync('npm ci', { cwd: PEER, stdio: 'inherit' });
  const bundle = join(ROOT, 'dist/bundle');
  const files = [
    ...(await buildScripts('peer', PEER, join(PEER, 'main.js'))),
    ...(await buildScripts('peer-direct', PEER, join(PEER, 'direct.js'))),
    ...(await buildScripts('consumer', ROOT, join(ROOT, 'bench/consumer.js'))),
    ...(await buildScripts('react', ROOT, join(ROOT, 'bench/consumer-react.js'))),
    ...(await buildScripts('vue', ROOT, join(ROOT, 'bench/consumer-vue.js'))),
    ...readdirSync(bundle).map((name) => [`/${name}`, readFileSync(join(bundle, name))] as const),
  ];
  return new Map(files.map(([path, code]) => [path, gzipSync(code, { level: 9 })]));
}

const script = (name: string): string => `<script type="module" src="/${name}.js"></script>`;
const FRAME = script('mcp-app-frame');
const VIA_API = 'api-url="/api" server="main"';
const frame = (source: string): string => `<script>
  add = (tool) => {
    document.body.insertAdjacentHTML('beforeend', '<mcp-app-frame ${source} tool="' + tool + '"></mcp-app-frame>');
    document.body.lastElementChild.toolResult = bench.toolResult;
  };
  add('${TOOL}');
  addApp = () => add('${SECOND_TOOL}');
</script>`;

const PAGES = {
  kit: script('mcp-web-components'),
  ours: FRAME + frame(VIA_API),
  direct: FRAME + frame('mcp-url="/mcp"'),
  vite: script('consumer') + frame(VIA_API),
  react: `${script('react')}<main></main>`,
  vue: `${script('vue')}<main></main>`,
  peer: `${script('peer')}<main></main>`,
  peerDirect: `${script('peer-direct')}<main></main>`,
  // The least that any host could do: one frame, one read, three messages.
  bare: `<script>
    const result = { protocolVersion: '2026-01-26', hostInfo: { name: 'bare', version: '1' }, hostCapabilities: {}, hostContext: {} };
    addEventListener('message', ({ data, source }) => {
      const post = (message) => source.postMessage({ jsonrpc: '2.0', ...message }, '*');
      if (data.method === 'ui/initialize') post({ id: data.id, result });
      if (data.method === 'ui/notifications/initialized') post({ method: 'ui/notifications/tool-result', params: bench.toolResult });
    });
    add = (uri) => {
      const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { sandbox: 'allow-scripts' }));
      fetch('/api/resource?server=main&uri=' + uri).then((r) => r.json()).then((r) => (frame.srcdoc = r.contents[0].text));
    };
    add('${uriOf(TOOL)}');
    addApp = () => add('${uriOf(SECOND_TOOL)}');
  </script>`,
};

export async function startSite(): Promise<Site> {
  const counts = { reads: 0, scriptBytes: 0 };
  const link = new Link();
  const scripts = await allScripts();
  const backend = createBackend(() => counts.reads++);
  const relayPage = readFileSync(join(PEER, 'relay.html'));
  const relay = await listen(link.around(() => respond(relayPage, '.html', CACHED)));
  const settings = JSON.stringify({
    relay: `http://localhost:${relay.port}/`,
    uri: uriOf(TOOL),
    toolResult,
  } satisfies Window['bench']);
  const serve = (request: Request): Response | Promise<Response> => {
    const { pathname } = new URL(request.url);
    if (pathname.startsWith('/api/') || pathname === '/mcp') return backend.fetch(request);
    const code = scripts.get(pathname);
    if (code) {
      counts.scriptBytes += code.length;
      return respond(code, '.js', { 'content-encoding': 'gzip', ...CACHED });
    }
    // tsx wraps named functions in `__name`, also those that are sent to the page to run there.
    return respond(
      `<!doctype html><link rel="icon" href="data:,"><body><script>
        __name = (named) => named;
        bench = ${settings};
        nextShown = () => new Promise((resolve) => addEventListener('message', ({ data }) => data.shownAt && resolve(data.shownAt)));
        shown = nextShown();
      </script>${PAGES[pathname.slice(1) as PageName] ?? ''}`,
      '.html',
    );
  };
  const site = await listen(link.around(serve));
  const close = (): Promise<unknown> => Promise.all([site.close(), relay.close()]);
  return { origin: site.origin, counts, link, close };
}

/** Runs `use` in a fresh browser context, in which nothing is cached. */
export async function inFreshContext<T>(
  { browser, site }: Setting,
  model: LinkModel | undefined,
  use: (context: BrowserContext) => Promise<T>,
): Promise<T> {
  site.link.model = model;
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  return use(context).finally(() => context.close());
}

/** A browser works on a new window, and on closing the last, with the cores that the page needs. */
export async function untilQuiet(browser: Browser): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  const cpuMs = async (): Promise<number> => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
  };
  for (let waited = 0; waited < 5_000; waited += 200) {
    const before = await cpuMs();
    await pause(200);
    if (Math.abs((await cpuMs()) - before) <= 20) break;
  }
  await session.detach();
}

/** Opens a page in a new tab, and starts the counts again. */
export async function visit(context: BrowserContext, site: Site, name: PageName): Promise<Page> {
  const page = await context.newPage();
  await untilQuiet(context.browser()!);
  Object.assign(site.counts, { reads: 0, scriptBytes: 0 });
  site.link.bytes = 0;
  await page.goto(`${site.origin}/${name}`);
  return page;
}

/** Runs `measure` on a page that is loaded over loopback, with nothing cached. */
export const onFreshPage = <T>(
  setting: Setting,
  name: PageName,
  measure: (page: Page) => Promise<T>,
): Promise<T> =>
  inFreshContext(setting, undefined, async (context) =>
    measure(await visit(context, setting.site, name)),
  );
