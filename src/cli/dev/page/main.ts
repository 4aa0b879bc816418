// The `dev` page's script. The elements load in a separate script, so only their types are used.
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
/** The frame of the tool that the user ran last. */
let frame: McpAppFrame | undefined;
/** The last response from `/log`. */
let last: LogPage | undefined;

const showError = (source: string, label: string): void =>
  show({ kind: 'error', time: Date.now(), source, label });

function noteFrame(event: Event): void {
  const [source] = event.composedPath() as Element[];
  if (source?.localName === 'mcp-app-frame') frame = source as McpAppFrame;
}

catalog.addEventListener('mcp-tool-call', noteFrame);
catalog.addEventListener('mcp-error', async (event) => {
  // If the server is down, `mcp-tool-call` never fires, so note the frame here too.
  noteFrame(event);
  const { error } = event;
  const problem = problemOf(error);
  // Wait for the log: the backend reports a failed start itself, and it must not show twice.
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

/** Reloads after a server restart. Reruns the last tool if it is read-only or was never sent. */
async function followRestart(id: string): Promise<void> {
  const tools = catalog.catalog!;
  await tools.refresh(id);
  const server = tools.servers.find((each) => each.id === id);
  if (!frame?.isConnected || frame.server !== id || server?.status !== 'ready') return;
  const { reason, effect } = frame.error ?? {};
  const wasHeldUp = effect === 'not-sent' && (reason === 'unreachable' || reason === 'starting');
  frame.reload();
  const tool = server.tools.find(({ name }) => name === frame?.tool);
  // The frame shows and reports a failure itself, so the rejection is ignored.
  if (tool && (wasHeldUp || isReadOnly(tool.definition))) frame.call().catch(() => {});
}

function showStatus(page: LogPage | undefined): void {
  const starting = page?.servers.filter(({ isStarting }) => isStarting).map(({ id }) => id);
  const text = starting?.length ? `Starting ${starting.join(', ')}…` : '';
  const shown = page ? text : 'The command has stopped.';
  if (status.textContent !== shown) status.textContent = shown;
  status.classList.toggle('stopped', !page);
}

/** Polls, since a stream for each tab would use up the browser's six connections per host. */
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
