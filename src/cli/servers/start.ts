import { clientAdapter, type ClientAdapter } from '../../adapters/sdk/adapter.js';
import type { McpAdapter } from '../../core/adapter.js';
import { withPolicy } from '../../core/policy.js';
import type { ServerEntry } from '../config/types.js';
import { connect, type ServerLog } from './connect.js';
import { endProcesses } from './process-group.js';
import { withToolFilters } from './tool-filters.js';

export interface RunningServers {
  /** It shows only the tools that each entry allows. */
  adapter: McpAdapter;
  notify: ClientAdapter['notify'];
  /** Ends the servers, also one that hangs as it starts. The next request starts them again. */
  stop(): Promise<unknown>;
  /** Aborts when the user has asked the process to end. */
  exiting: AbortSignal;
}

/** Each server starts on first use. A signal ends them all, and then this process, with `exitCode`. */
export function startServers(servers: ServerEntry[], log: ServerLog, exitCode = 0): RunningServers {
  const exit = new AbortController();
  let stopping: Promise<unknown> | undefined;
  const connector = (server: ServerEntry) => async () => {
    // The old process may still hold a port or a lock.
    await stopping;
    exit.signal.throwIfAborted();
    return connect(server, log);
  };
  const clients = clientAdapter(
    Object.fromEntries(servers.map((server) => [server.id, connector(server)])),
    { singleUser: true },
  );
  const stop = (): Promise<unknown> =>
    (stopping = Promise.allSettled([clients.close(), endProcesses()]));
  // One Ctrl-C can arrive twice: once from the terminal, and once forwarded by npm.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => exit.abort());
  exit.signal.addEventListener('abort', () => void stop().then(() => process.exit(exitCode)));
  const policies = Object.fromEntries(servers.map(({ id, policy }) => [id, policy]));
  const adapter = withToolFilters(withPolicy(clients, { servers: policies }), servers);
  return { adapter, notify: clients.notify, stop, exiting: exit.signal };
}
