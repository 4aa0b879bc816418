import type { McpAdapter } from '../adapter.js';
import { cleanServers } from '../clean.js';
import { controlOf, withControl, type Connect, type Example } from '../control.js';
import { McpUiError, errorFor, messageOf } from '../errors.js';
import { LIST_TIMEOUT_MS } from '../limits.js';
import { methodsFor, operationOf, perform, type Performer } from '../operations.js';
import { UserScope, type ScopeChange } from '../user-scope.js';
import { abortable } from '../util/async.js';
import { asRecord, asString } from '../util/json.js';
import { onDemand } from '../util/on-demand.js';
import { quote } from '../util/text.js';
import {
  badSnapshot,
  callsOf,
  readSnapshot,
  type Snapshot,
  type SnapshotServer,
} from './format.js';

const loadReplay = onDemand('replay', () => import('./recordings.js'));

export interface SnapshotAdapterOptions {
  /** Gets every request that is not for a list. Without it, only recorded calls can be run. */
  live?: McpAdapter;
}

/**
 * An adapter whose lists come from a snapshot or its JSON text. Throws if the snapshot is invalid.
 * Given a `URL`, it fetches the snapshot as `snapshot-url` does, and also plays its recordings.
 * @example const adapter = snapshotAdapter(new URL('/snapshot.json', location.href));
 */
export function snapshotAdapter(data: unknown, { live }: SnapshotAdapterOptions = {}): McpAdapter {
  if (data instanceof URL) return remoteSnapshotAdapter(data.href, live);
  const stored = readSnapshot(data);
  return adapterOver(async () => stored, live);
}

/** For `snapshot-url`. Fetches the file on first use, and again after a failure or a new user. */
export function remoteSnapshotAdapter(url: string, live: McpAdapter | undefined): McpAdapter {
  let last: { cacheKey: object; loading: Promise<Snapshot> } | undefined;
  function load(): Promise<Snapshot> {
    const { cacheKey } = UserScope.of(adapter);
    if (last?.cacheKey !== cacheKey) {
      last = { cacheKey, loading: download(url).then(readSnapshot) };
      last.loading.catch(() => (last = undefined));
    }
    return last.loading;
  }
  const adapter = adapterOver(load, live, {
    forget: () => (last = undefined),
    download: (file) => download(new URL(file, url).href),
  });
  return adapter;
}

async function download(url: string): Promise<string> {
  const place = quote(url.split('?')[0]!);
  const unreachable = (cause: unknown): never => {
    const message = `The snapshot at ${place} did not load (${messageOf(cause)}). Check snapshot-url, and CORS if it is on another origin.`;
    throw errorFor('unreachable', message, { cause });
  };
  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);
  const response = await fetch(url, { signal }).catch(unreachable);
  if (!response.ok)
    throw badSnapshot(`at ${place} got HTTP ${response.status}. Check snapshot-url.`);
  return response.text().catch(unreachable);
}

function adapterOver(
  load: () => Promise<Snapshot>,
  live: McpAdapter | undefined,
  remote?: { forget(): void; download(file: string): Promise<string> },
): McpAdapter {
  const control = controlOf(live);
  /** The servers whose lists were last given out. */
  let servers: SnapshotServer[] = [];
  const serverNamed = (server: string): SnapshotServer | undefined =>
    servers.find(({ id }) => id === server);
  const performer: Performer = async (name, params, options) => {
    ({ servers } = await abortable(load(), options?.signal));
    const stored = serverNamed(params.server);
    if (!stored)
      throw new McpUiError('unknown-tool', `The snapshot has no server ${quote(params.server)}.`);
    const { listField } = operationOf(name);
    if (listField) return { [listField]: Reflect.get(stored, listField) as unknown } as never;
    if (!live && remote && stored.recordings)
      return (await loadReplay())(stored, name, params, remote.download) as never;
    if (!live) throw errorFor('not-live', 'This catalog is a snapshot, with no server behind it.');
    // An `mcp-url` server's id is its host name, which may differ from the id in the snapshot.
    const server = (servers.length === 1 && control?.soleServer) || params.server;
    return perform(live, name, { ...params, server }, options) as never;
  };
  const adapter: McpAdapter = {
    get url() {
      return live?.url;
    },
    listServers: async (options) =>
      cleanServers((await abortable(load(), options?.signal)).servers),
    ...methodsFor(performer),
  };
  const reconnect = (change?: ScopeChange): void => {
    remote?.forget();
    control?.reconnect(change);
  };
  const examples = (server: string, tool: string): Example[] =>
    callsOf(remote && serverNamed(server), tool).map((call) => ({
      title: asString(call.title),
      arguments: asRecord(call.arguments),
    }));
  const connectOf = (server: string): Connect | undefined => serverNamed(server)?.connect;
  return withControl(
    adapter,
    { ...(live ? control : { isStatic: true }), reconnect, examples, connectOf },
    live,
  );
}
