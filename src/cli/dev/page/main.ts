// The script of the page of `dev`. It takes only types from the kit, which the page loads by itself.
import type { McpAppFrame } from '../../../app-frame/index.js';
import { pause } from '../../../core/async.js';
import { isReadOnly } from '../../../core/tool-meta.js';
import type { McpToolCatalog } from '../../../tool-catalog/index.js';
import { show } from './log-view.js';
import { labelOf, textOf, type LogPage } from './wire.js';

const POLL_MS = 300;

const catalog = document.querySelector<McpToolCatalog>('mcp-tool-catalog')!;
const status = document.getElementById('status')!;
/** The frame of the user's last run. */
let frame: McpAppFrame | undefined;

const showError = (source: string, label: string): void =>
  show({ kind: 'error', time: Date.now(), source, label });

catalog.addEventListener(
  'mcp-tool-call',
  (event) => (frame = event.composedPath()[0] as McpAppFrame),
);
catalog.addEventListener('mcp-error', ({ error }) => showError('page', error.message));
catalog.addEventListener('mcp-blocked', ({ directive, uri }) =>
  showError('app', `${directive} blocked ${uri}`),
);
catalog.addEventListener('mcp-log', ({ level, data }) => {
  if (!['debug', 'info', 'notice'].includes(level)) showError('app', textOf(data));
});
catalog.addEventListener('mcp-traffic', ({ direction, message }) => {
  const source = direction === 'to-app' ? 'to app' : 'from app';
  const [label, detail] = [labelOf(message), textOf(message)];
  show({ kind: 'protocol', time: Date.now(), source, label, detail });
});

for (const select of document.querySelectorAll('select')) {
  const apply = (): void => {
    document.documentElement.dataset[select.name] = select.value;
    // A narrow catalog puts its list above the app.
    if (select.name === 'width') frame?.scrollIntoView({ block: 'nearest' });
  };
  select.addEventListener('change', apply);
  apply();
}
document.getElementById('clear')!.addEventListener('click', () => {
  for (const list of document.querySelectorAll('[role=log]')) list.replaceChildren();
});

/** Shows what the new server does. Only a tool that it calls read-only runs again unasked. */
async function followRestart(): Promise<void> {
  const tools = catalog.catalog!;
  await tools.refresh();
  const server = tools.servers.find(({ id }) => id === frame?.server);
  if (!frame?.isConnected || server?.status !== 'ready') return;
  frame.reload();
  const tool = server.tools.find(({ name }) => name === frame?.tool);
  // The frame shows and reports a failure.
  if (tool && isReadOnly(tool.definition)) frame.call().catch(() => {});
}

/** It polls, because a stream for each tab would use up the browser's six connections. */
async function followBackend(): Promise<never> {
  let last: LogPage | undefined;
  for (; ; await pause(POLL_MS)) {
    const page = await fetch(`/log?since=${last?.cursor ?? ''}`)
      .then((response) => response.json() as Promise<LogPage>)
      .catch(() => undefined);
    status.hidden = !!page;
    if (!page) continue;
    page.entries.forEach(show);
    if (last && page.run !== last.run) void followRestart();
    last = page;
  }
}

void followBackend();
