import { clientAdapter, type ClientAdapter } from '../../adapters/sdk/adapter.js';
import type { McpAdapter } from '../../core/adapter.js';
import { withPolicy } from '../../core/policy.js';
import type { ServerEntry } from '../config/types.js';
import { connect, type ServerLog } from './connect.js';
import { stopServers } from './process-group.js';
import { withToolFilters } from './tool-filters.js';

export interface RunningServers {
  /** It shows only the tools that each entry allows. */
  adapter: McpAdapter;
  clients: ClientAdapter;
  /** Aborts when the user has asked the process to end. */
  stopping: AbortSignal;
}

/** Each server starts on first use. A signal ends them all, and then this process, with `exitCode`. */
export function startServers(servers: ServerEntry[], log: ServerLog, exitCode = 0): RunningServers {
  const clients = clientAdapter(
    Object.fromEntries(servers.map((server) => [server.id, () => connect(server, log)])),
    { singleUser: true },
  );
  const policies = Object.fromEntries(servers.map(({ id, policy }) => [id, policy]));
  const stopping = new AbortController();
  // One Ctrl-C can arrive twice: once from the terminal, and once forwarded by npm.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  stopping.signal.addEventListener('abort', () => {
    clients.close().catch(() => {});
    void stopServers().then(() => process.exit(exitCode));
  });
  const adapter = withToolFilters(withPolicy(clients, { servers: policies }), servers);
  return { adapter, clients, stopping: stopping.signal };
}
