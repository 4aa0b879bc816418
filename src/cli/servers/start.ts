import type { McpAdapter } from '../../core/adapter.js';
import { requestError } from '../../core/effect.js';
import { methodsFor, perform } from '../../core/operations.js';
import { withPolicy } from '../../core/policy.js';
import { abortable } from '../../core/util/async.js';
import { clientAdapter, type ClientAdapter } from '../../mcp/client/adapter.js';
import type { ServerEntry } from '../config/types.js';
import type { ServerHost } from './connect.js';
import { RunningServer } from './running-server.js';
import { withToolFilters } from './tool-filters.js';

export interface RunningServers {
  /** An adapter with only the tools that each server's config entry allows. */
  adapter: McpAdapter;
  notify: ClientAdapter['notify'];
  running: RunningServer[];
  stop(): Promise<unknown>;
  /** Aborts when the user has asked the process to end. */
  exiting: AbortSignal;
}

/** Each server starts on first use. SIGINT, SIGTERM or SIGHUP stops them, and exits the process. */
export function startServers(
  servers: ServerEntry[],
  host: ServerHost,
  exitCode = 0,
): RunningServers {
  const exit = new AbortController();
  const running = servers.map((entry) => new RunningServer(entry, host, exit.signal));
  const clients = clientAdapter(
    Object.fromEntries(running.map((server) => [server.entry.id, () => server.take()])),
    { singleUser: true },
  );
  // Wait for the start here. In `clientAdapter`, a request that gave up would cause a second one.
  const whenStarted = methodsFor(async (name, params, options) => {
    const server = running.find(({ entry }) => entry.id === params.server);
    const started = server?.start().catch((error: unknown) => {
      throw name === 'callTool' ? requestError(error, 'not-sent') : error;
    });
    await abortable(started, options?.signal);
    return perform(clients, name, params, options) as never;
  });
  const stop = (): Promise<unknown> => Promise.all(running.map((server) => server.stop()));
  // One Ctrl-C can arrive twice: once from the terminal, and once forwarded by npm.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => exit.abort());
  exit.signal.addEventListener('abort', () => void stop().then(() => process.exit(exitCode)));
  const policies = Object.fromEntries(servers.map(({ id, policy }) => [id, policy]));
  const allowed = withPolicy({ ...clients, ...whenStarted }, { servers: policies });
  const adapter = withToolFilters(allowed, servers);
  return { adapter, notify: clients.notify, running, stop, exiting: exit.signal };
}
