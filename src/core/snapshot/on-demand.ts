import type { McpAdapter } from '../adapter.js';
import { controlOf, withControl, type AdapterControl } from '../control.js';
import { methodsFor, perform } from '../operations.js';
import { onDemand } from '../util/on-demand.js';

const loadAdapter = onDemand('remoteSnapshotAdapter', () => import('./adapter.js'));

/** The adapter for `snapshot-url`. Few pages set that, so the real code loads on first use. */
export function snapshotOnDemand(url: string, live: McpAdapter | undefined): McpAdapter {
  let snapshot: McpAdapter | undefined;
  const loaded = (): Promise<McpAdapter> =>
    loadAdapter().then((make) => (snapshot ??= make(url, live)));
  const adapter: McpAdapter = {
    url: live?.url,
    listServers: async (options) => (await loaded()).listServers(options),
    ...methodsFor((...request) => loaded().then((inner) => perform(inner, ...request)) as never),
  };
  const control: AdapterControl = {
    ...(live ? controlOf(live) : { isStatic: true }),
    reconnect: (change) => controlOf(snapshot ?? live)?.reconnect(change),
    examples: (server, tool) => controlOf(snapshot)?.examples?.(server, tool) ?? [],
    connectOf: (server) => controlOf(snapshot)?.connectOf?.(server),
  };
  return withControl(adapter, control, live);
}
