// The script of the page of `dev`. It takes only types from the kit, which the page loads by itself.
import { problemOf } from '../../../core/effect.js';
import { isReadOnly } from '../../../core/tool-meta.js';
import { pause } from '../../../core/util/async.js';
import type { McpAppFrame } from '../../../entries/app-frame.js';
import type { McpToolCatalog } from '../../../entries/tool-catalog.js';
import { dropErrorsOf, show } from './log-view.js';
import { labelOf, textOf, type LogPage } from './wire.js';

const POLL_MS = 300;

const catalog = document.querySelector<McpToolCatalog>('mcp-tool-catalog')!;
const status = document.getElementById('status')!;
/** The frame of the user's last run. */
let frame: McpAppFrame | undefined;
/** The backend's last answer. */
let last: LogPage | undefined;

const showError = (source: string, label: string): void =>
  show({ kind: 'error', time: Date.now(), source, label });

function noteFrame(event: Event): void {
  const [source] = event.composedPath() as Element[];
  if (source?.localName === 'mcp-app-frame') frame = source as McpAppFrame;
}

catalog.addEventListener('mcp-tool-call', noteFrame);
catalog.addEventListener('mcp-error', async (event) => {
  // A run on a server that is down fails before it becomes a call.
  noteFrame(event);
  const { error } = event;
  const problem = problemOf(error);
  // The backend reports a failed start itself, and removes that row once the server is mended.
  await pause(2 * POLL_MS);
  const isReported = last?.servers.some(({ failure }) =>
    failure?.startsWith(problem.replace(/\.$/, '')),
  );
  if (error.reason !== 'starting' && !isReported) showError('page', problem);
});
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

/** Shows what the new server does. A tool runs again if it is read-only, or if its call was never sent. */
async function followRestart(id: string): Promise<void> {
  const tools = catalog.catalog!;
  await tools.refresh(id);
  const server = tools.servers.find((each) => each.id === id);
  if (!frame?.isConnected || frame.server !== id || server?.status !== 'ready') return;
  const { reason, effect } = frame.error ?? {};
  const wasHeldUp = effect === 'not-sent' && (reason === 'unreachable' || reason === 'starting');
  frame.reload();
  const tool = server.tools.find(({ name }) => name === frame?.tool);
  // The frame shows and reports a failure.
  if (tool && (wasHeldUp || isReadOnly(tool.definition))) frame.call().catch(() => {});
}

function showStatus(page: LogPage | undefined): void {
  const starting = page?.servers.filter(({ isStarting }) => isStarting).map(({ id }) => id);
  const text = starting?.length ? `Starting ${starting.join(', ')}…` : '';
  const shown = page ? text : 'The command has stopped.';
  if (status.textContent !== shown) status.textContent = shown;
  status.classList.toggle('stopped', !page);
}

/** It polls, because a stream for each tab would use up the browser's six connections. */
async function followBackend(): Promise<never> {
  for (; ; await pause(POLL_MS)) {
    const page = await fetch(`/log?since=${last?.cursor ?? ''}`)
      .then((response) => response.json() as Promise<LogPage>)
      .catch(() => undefined);
    showStatus(page);
    if (!page) continue;
    page.entries.forEach(show);
    for (const [index, server] of page.servers.entries()) {
      const isSame =
        page.backend === last?.backend && server.version === last.servers[index]?.version;
      if (last && !isSame) void followRestart(server.id);
      if (!server.failure) dropErrorsOf(server.id);
    }
    last = page;
  }
}

void followBackend();
