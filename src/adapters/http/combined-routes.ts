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
import type { RequestContext } from './request-context.js';

/** How long `watch` reports changes. Pages of an earlier release ask for it while their own stream opens. */
const WATCH_MS = 1_000;
const MAX_UNCHECKED_IDS = 20;

async function wholeList<Kind extends ListKind>(
  context: RequestContext,
  kind: Kind,
  server: string,
  signal: AbortSignal,
): Promise<Loaded<ItemMap<Kind>>> {
  return loadList(await context.adapterFor({ type: kind, server }), kind, server, { signal });
}

const reuseFields = (context: RequestContext, { ttlMs, isPublic }: Reuse): object =>
  context.scoped({ ttlMs, cacheScope: isPublic ? 'public' : undefined });

/** Each list costs a run of `authorize` and perhaps a read of the store, even for a made-up id. */
async function serversToList(
  context: RequestContext,
  named: string[] | undefined,
): Promise<string[]> {
  if (named && named.length <= MAX_UNCHECKED_IDS) return named;
  const wanted = named && new Set(named);
  return (await context.servers()).map(({ id }) => id).filter((id) => wanted?.has(id) ?? true);
}

export async function serveLists(
  context: RequestContext,
  { kinds, servers: named, watch }: ListsRequest,
): Promise<Response> {
  const servers = await serversToList(context, named);
  const pageOf = (kind: ListKind, { value, ...reuse }: Loaded<ItemMap<ListKind>>): object => ({
    [OPERATIONS[LISTS[kind].operation].listField]: [...value.values()],
    ...reuseFields(context, reuse),
  });
  return context.stream(async (send, gone) => {
    const stopWatching = watch ? await watchChanges(context, send) : undefined;
    const sendList = async (kind: ListKind, server: string): Promise<void> => {
      const page = wholeList(context, kind, server, gone).then((list) => pageOf(kind, list));
      send('list', { kind, server, ...(await context.outcomeOf(page, gone)) });
    };
    const watching = stopWatching && pause(WATCH_MS, gone).then(stopWatching);
    const lists = servers.flatMap((server) => kinds.map((kind) => sendList(kind, server)));
    await Promise.all([watching, ...lists]);
  });
}

/** A user who may not have notices, or an adapter that fails to give them, still gets the lists. */
const watchChanges = (context: RequestContext, send: Send): Promise<(() => void) | undefined> =>
  context
    .adapterFor({ type: 'events' })
    .then((adapter) => context.relayChanges(adapter, send))
    .catch(() => undefined);

/** Reads an app for a page that is still waiting to learn its server or its URI. */
export async function serveApp(context: RequestContext, name: AppName): Promise<Response> {
  const { request } = context;
  const { signal } = request;
  const server = name.server ?? (await onlyServer(context));
  const tool = name.uri
    ? undefined
    : (await wholeList(context, 'tools', server, signal)).value.get(name.tool!);
  const uri = name.uri ?? (tool && resourceUriOf(tool));
  if (!uri) return Response.json({ server } satisfies AppAnswer);

  const adapter = await context.adapterFor({ type: 'resource', server, uri });
  const listing = new CachedValue((load) => wholeList(context, 'resources', server, load.signal));
  const options = { signal, ...(await context.identity()) };
  const { value, ...reuse } = await loadAppResource(adapter, { server, uri }, listing, options);
  const content = { uri, mimeType: APP_MIME_TYPE, text: value.html, _meta: { ui: value.meta } };
  const result = { contents: [content], ...reuseFields(context, reuse) };
  return appResponse(request, { server, uri, result } satisfies AppAnswer);
}

async function onlyServer(context: RequestContext): Promise<string> {
  const [only, ...others] = await context.servers();
  if (only && !others.length) return only.id;
  throw new McpUiError('ambiguous-tool', '"server" is required, unless there is exactly one.');
}
