import type { McpAdapter, RequestOptions, ServerInfo } from '../adapter.js';
import { LISTS, loadList, type ListKind } from '../cache/list-loader.js';
import { cleanServers } from '../clean.js';
import { LIST_TIMEOUT_MS } from '../limits.js';
import { OPERATIONS } from '../operations.js';
import { withTimeout } from '../util/async.js';
import { byCodeUnit, quote } from '../util/text.js';
import { VERSION, type Snapshot, type SnapshotServer } from './format.js';

const sorted = <T>(entries: Iterable<[string, T]>): [string, T][] =>
  [...entries].sort(([a], [b]) => byCodeUnit(a, b));

/**
 * Collects the lists of an adapter's servers, sorted so that the output is stable. It rejects if a
 * server fails, so that half a catalog is never published.
 * @example await writeFile('snapshot.json', JSON.stringify(await snapshot(adapter)));
 */
export async function snapshot(
  adapter: McpAdapter,
  { signal }: Pick<RequestOptions, 'signal'> = {},
): Promise<Snapshot> {
  const listServers = (): Promise<ServerInfo[]> =>
    withTimeout(LIST_TIMEOUT_MS, 'The adapter', signal, async (deadline) =>
      cleanServers(await adapter.listServers({ signal: deadline })),
    );
  const first = await listServers();
  const lists = await Promise.all(first.map(({ id }) => listsOf(adapter, id, signal)));
  // Ask again: a server's name and version are known only now that it has connected.
  const infos = new Map((await listServers()).map((info) => [info.id, info]));
  const servers = first.map(
    (info, index) => ({ ...(infos.get(info.id) ?? info), ...lists[index] }) as SnapshotServer,
  );
  return { version: VERSION, servers: servers.sort((a, b) => byCodeUnit(a.id, b.id)) };
}

async function listsOf(
  adapter: McpAdapter,
  server: string,
  signal: AbortSignal | undefined,
): Promise<object> {
  const lists = (Object.keys(LISTS) as ListKind[]).map(async (kind) => {
    const { value } = await withTimeout(
      LIST_TIMEOUT_MS,
      `Server ${quote(server)}`,
      signal,
      (deadline) => loadList(adapter, kind, server, { signal: deadline }),
    );
    // Deeper keys keep their order, which in a schema is the order of the form's fields.
    const items = sorted<object>(value).map(([, item]) =>
      Object.fromEntries(sorted(Object.entries(item))),
    );
    return [OPERATIONS[LISTS[kind].operation].listField, items] as const;
  });
  return Object.fromEntries(await Promise.all(lists));
}
