// The routes that do the work of several others in one request. Each part is authorized as usual.
import { APP_MIME_TYPE } from '../../core/adapter.js';
import { pause } from '../../core/async.js';
import { loadAppResource } from '../../core/cache/app-resource.js';
import { CachedValue } from '../../core/cache/cached-value.js';
import { LISTS, loadList, type ItemMap, type ListKind } from '../../core/cache/list-loader.js';
import type { Loaded, Reuse } from '../../core/cache/reuse.js';
import type { AppAnswer, AppName } from '../../core/control.js';
import { McpUiError } from '../../core/errors.js';
import { OPERATIONS } from '../../core/operations.js';
import { resourceUriOf } from '../../core/tool-meta.js';
import { appResponse } from './app-response.js';
import type { Send } from './event-stream.js';
import type { ListsRequest } from './request.js';
import type { Visit } from './visit.js';

/** How long `watch` reports changes. Pages of an earlier release ask for it while their own stream opens. */
const WATCH_MS = 1_000;

async function wholeList<Kind extends ListKind>(
  visit: Visit,
  kind: Kind,
  server: string,
  signal: AbortSignal,
): Promise<Loaded<ItemMap<Kind>>> {
  return loadList(await visit.adapterFor({ type: kind, server }), kind, server, { signal });
}

const reuseFields = (visit: Visit, { ttlMs, isPublic }: Reuse): object =>
  visit.scoped({ ttlMs, cacheScope: isPublic ? 'public' : undefined });

export async function serveLists(
  visit: Visit,
  { kinds, servers: named, watch }: ListsRequest,
): Promise<Response> {
  const servers = named ?? (await visit.servers()).map(({ id }) => id);
  const pageOf = (kind: ListKind, { value, ...reuse }: Loaded<ItemMap<ListKind>>): object => ({
    [OPERATIONS[LISTS[kind].operation].listField]: [...value.values()],
    ...reuseFields(visit, reuse),
  });
  return visit.stream(async (send, gone) => {
    const stopWatching = watch ? await watchChanges(visit, send) : undefined;
    const sendList = async (kind: ListKind, server: string): Promise<void> => {
      const page = wholeList(visit, kind, server, gone).then((list) => pageOf(kind, list));
      send('list', { kind, server, ...(await visit.outcomeOf(page, gone)) });
    };
    const watching = stopWatching && pause(WATCH_MS, gone).then(stopWatching);
    const lists = servers.flatMap((server) => kinds.map((kind) => sendList(kind, server)));
    await Promise.all([watching, ...lists]);
  });
}

/** A user who may not have notices, or an adapter that fails to give them, still gets the lists. */
const watchChanges = (visit: Visit, send: Send): Promise<(() => void) | undefined> =>
  visit
    .adapterFor({ type: 'events' })
    .then((adapter) => visit.relayChanges(adapter, send))
    .catch(() => undefined);

/** Reads an app for a page that is still waiting to learn its server or its URI. */
export async function serveApp(visit: Visit, name: AppName): Promise<Response> {
  const { request } = visit;
  const { signal } = request;
  const server = name.server ?? (await onlyServer(visit));
  const tool = name.uri
    ? undefined
    : (await wholeList(visit, 'tools', server, signal)).value.get(name.tool!);
  const uri = name.uri ?? (tool && resourceUriOf(tool));
  if (!uri) return Response.json({ server } satisfies AppAnswer);

  const adapter = await visit.adapterFor({ type: 'resource', server, uri });
  const listing = new CachedValue((load) => wholeList(visit, 'resources', server, load.signal));
  const options = { signal, sender: await visit.sender() };
  const { value, ...reuse } = await loadAppResource(adapter, { server, uri }, listing, options);
  const content = { uri, mimeType: APP_MIME_TYPE, text: value.html, _meta: { ui: value.meta } };
  const result = { contents: [content], ...reuseFields(visit, reuse) };
  return appResponse(request, { server, uri, result } satisfies AppAnswer);
}

async function onlyServer(visit: Visit): Promise<string> {
  const [only, ...others] = await visit.servers();
  if (only && !others.length) return only.id;
  throw new McpUiError('ambiguous-tool', '"server" is required, unless there is exactly one.');
}
