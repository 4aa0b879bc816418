// Whether a backend keeps anything of calls, questions and streams that have ended.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { queryObjects } from 'node:v8';
import { ToolCatalog, type CatalogCallOptions, type McpAdapter } from 'mcp-web-components';
import { connectAdapter } from 'mcp-web-components/client';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { createHandler } from 'mcp-web-components/server';
import { form } from '../test/node/support/asking.js';
import { connect } from '../test/node/support/fault-proxy.js';
import { row } from './statistics.ts';

const WARM_UP = 500;
const ENDINGS = 10_000;
const AT_ONCE = 50;
/** The handler answers a repeated withdrawal for 10 s, and a repeated call for 10 minutes. */
const WITHDRAWAL_MS = 11_000;
const RECORD_MS = 11 * 60_000;

const API = 'http://127.0.0.1/api';
const ASKS = { rounds: [[form('Name?')]] };
const ACCEPT = { action: 'accept', content: { name: 'Ada' } } as const;

interface Report {
  urls: Record<string, string>;
  sessions: number;
}

/** One server behind a handler, and a page that reaches the handler without a socket. */
async function deploy(url: string) {
  const adapter = connectAdapter(url, { id: 'main' });
  let listeners = 0;
  const counted: McpAdapter = {
    ...adapter,
    subscribe(listener) {
      const stop = adapter.subscribe(listener);
      listeners++;
      return () => (listeners--, stop());
    },
  };
  const handler = createHandler({
    adapter: counted,
    userOf: () => 'ada',
    authorize: (_, action) => !action.arguments?.isRefused,
    onError() {},
  });
  const fetch = (href: string, init: RequestInit): Promise<Response> => {
    const isCut = String(init.body).includes('isCut') && !String(init.body).includes('withdrawn');
    return connect(handler, href, init, isCut ? AbortSignal.timeout(50) : init.signal);
  };
  const catalog = new ToolCatalog(fetchAdapter(API, { fetch }));
  await catalog.refresh();
  return { url, adapter, fetch, catalog, listeners: () => listeners };
}

type Site = Awaited<ReturnType<typeof deploy>>;

/** Calls a tool, and cancels it when `options` says so. Resolves once its effect is known. */
async function cancelled(
  { catalog }: Site,
  name: string,
  options: (cancel: () => never) => CatalogCallOptions,
): Promise<void> {
  const user = new AbortController();
  let effect: Promise<unknown> | undefined;
  const call = catalog.call(name, ASKS, {
    ...options(() => user.abort() as never),
    signal: user.signal,
    onCancel: (known) => (effect = known),
  });
  await assert.rejects(call, { name: 'AbortError' });
  await effect;
}

const fail = (): never => assert.fail('The page cannot answer.');

/** The tools of `stuck` never end by themselves. */
type Way = (site: Site, stuck: Site) => Promise<unknown>;

const CALLS: Way[] = [
  ({ catalog }) => catalog.call('ask'),
  ({ catalog }) => assert.rejects(catalog.call('ask', { isRefused: true }), { code: 'denied' }),
  (_, { catalog }) => assert.rejects(catalog.call('ask', { isCut: true })),
  (_, stuck) => cancelled(stuck, 'ask', (cancel) => (setTimeout(cancel, 700), {})),
  ({ catalog }) => catalog.call('task'),
  (_, stuck) => cancelled(stuck, 'task', (cancel) => ({ onProgress: cancel })),
];

const QUESTIONS: Way[] = [
  ({ catalog }) => catalog.call('ask', ASKS, { onElicit: () => ACCEPT }),
  ({ catalog }) => assert.rejects(catalog.call('ask', ASKS, { onElicit: fail })),
  (site) => cancelled(site, 'ask', (cancel) => ({ onElicit: cancel })),
];

const dropStream: Way = async ({ fetch }) => (await fetch(`${API}/events`, {})).body?.cancel();

const WAYS = [...CALLS, ...QUESTIONS, ...Array<Way>(6).fill(dropStream)];

async function openAndClose(url: string): Promise<void> {
  const adapter = connectAdapter(url, { id: 'main' });
  await adapter.listTools({ server: 'main' });
  await adapter.close();
}

export async function endings(): Promise<void> {
  const servers = fork(new URL('endings-servers.js', import.meta.url), {
    execArgv: ['--import', 'tsx'],
  });
  const [{ urls }] = (await once(servers, 'message')) as [Report];
  const sites = await Promise.all(
    ['older', 'older-stuck', 'newer', 'newer-stuck'].map((id) => deploy(urls[id]!)),
  );
  const { now } = Date;
  let skippedMs = 0;
  Date.now = () => now() + skippedMs;

  async function play(count: number): Promise<void> {
    let next = 0;
    const user = async (): Promise<void> => {
      for (let n = next++; n < count; n = next++) {
        const turn = Math.floor(n / WAYS.length);
        const [site, stuck] = sites.slice(2 * (turn % 2));
        await WAYS[n % WAYS.length]!(site!, stuck!);
        if (n % 100 === 0) await openAndClose(site!.url);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, user));
    await pause(WITHDRAWAL_MS);
  }

  /** The handler drops its old records when the next call comes. */
  async function expireRecords(): Promise<void> {
    skippedMs += RECORD_MS;
    await Promise.all(sites.map(({ catalog }) => catalog.call('view')));
  }

  async function measure(label: string): Promise<void> {
    servers.send('report');
    const [{ sessions }] = (await once(servers, 'message')) as [Report];
    // Counting collects the garbage. A request's signal and timers are freed only by a second pass.
    const Timeout = setTimeout(() => {}).constructor;
    const countTimers = (): number => queryObjects(Timeout, { format: 'count' });
    countTimers();
    await pause(100);
    const timers = countTimers();
    const listeners = sites.reduce((sum, site) => sum + site.listeners(), 0);
    const heap = (process.memoryUsage().heapUsed / 1e6).toFixed(1);
    row(label, `heap ${heap} MB, ${listeners} listeners, ${timers} timers, ${sessions} sessions`);
  }

  await play(WARM_UP);
  await expireRecords();
  await measure(`After ${WARM_UP} endings to warm up`);
  await play(ENDINGS);
  await measure(`After ${ENDINGS} more`);
  await expireRecords();
  await measure('Once their records have expired');

  Date.now = now;
  for (const { catalog } of sites) catalog.close();
  await Promise.all(sites.map(({ adapter }) => adapter.close()));
  servers.disconnect();
}
