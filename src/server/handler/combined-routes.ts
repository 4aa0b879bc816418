// The routes that do the work of several others in one request. Each part is authorized as usual.
import { APP_MIME_TYPE, type ServerInfo } from '../../core/adapter.js';
import { loadAppResource } from '../../core/cache/app-resource.js';
import { CachedValue } from '../../core/cache/cached-value.js';
import { LISTS, loadList, type ItemMap, type ListKind } from '../../core/cache/list-loader.js';
import type { Loaded, Reuse } from '../../core/cache/reuse.js';
import type { AppAnswer, AppName } from '../../core/control.js';
import { McpUiError } from '../../core/errors.js';
import { OPERATIONS } from '../../core/operations.js';
import { resourceUriOf } from '../../core/tool-meta.js';
import { sha256 } from '../../core/util/ids.js';
import type { RequestContext } from './request-context.js';
import { Refusal } from './request.js';

const MAX_UNCHECKED_IDS = 20;

async function wholeList<Kind extends ListKind>(
  context: RequestContext,
  kind: Kind,
  server: string,
  signal: AbortSignal,
): Promise<Loaded<ItemMap<Kind>>> {
  await context.authorize({ type: kind, server });
  return loadList(await context.adapter(), kind, server, { signal, ...(await context.identity()) });
}

async function serversOf(context: RequestContext): Promise<ServerInfo[]> {
  await context.authorize({ type: 'servers' });
  return context.visibleServers();
}

const reuseFields = (context: RequestContext, { ttlMs, isPublic }: Reuse): object =>
  context.scoped({ ttlMs, cacheScope: isPublic ? 'public' : undefined });

/** Checks a long list of ids against the real servers, since even a fake id costs `authorize`. */
async function serversToList(
  context: RequestContext,
  named: string[] | undefined,
): Promise<string[]> {
  if (named && named.length <= MAX_UNCHECKED_IDS) return named;
  const wanted = named && new Set(named);
  return (await serversOf(context)).map(({ id }) => id).filter((id) => wanted?.has(id) ?? true);
}

export async function serveLists(
  context: RequestContext,
  { kinds, servers: named }: { kinds: ListKind[]; servers: string[] | undefined },
): Promise<Response> {
  const servers = await serversToList(context, named);
  const resultOf = (kind: ListKind, { value, ...reuse }: Loaded<ItemMap<ListKind>>): object => ({
    [OPERATIONS[LISTS[kind].operation].listField]: [...value.values()],
    ...reuseFields(context, reuse),
  });
  return context.stream(async (send, gone) => {
    const sendList = async (kind: ListKind, server: string): Promise<void> => {
      const result = wholeList(context, kind, server, gone).then((list) => resultOf(kind, list));
      send('list', { kind, server, ...(await context.outcomeOf(result, gone)) });
    };
    await Promise.all(servers.flatMap((server) => kinds.map((kind) => sendList(kind, server))));
  });
}

/** Finds and reads an app in one round trip, for a page that may not know its server or URI. */
export async function serveApp(context: RequestContext, name: AppName): Promise<Response> {
  if (!name.tool && !name.uri) throw new Refusal(400, '"tool" or "uri" is required.');
  const { request } = context;
  const { signal } = request;
  const server = name.server || (await onlyServer(context));
  const tool = name.uri
    ? undefined
    : (await wholeList(context, 'tools', server, signal)).value.get(name.tool!);
  const uri = name.uri || (tool && resourceUriOf(tool));
  if (!uri) return Response.json({ server } satisfies AppAnswer);

  await context.authorize({ type: 'resource', server, uri });
  const adapter = await context.adapter();
  const listing = new CachedValue((load) => wholeList(context, 'resources', server, load.signal));
  const options = { signal, ...(await context.identity()) };
  const { value, ...reuse } = await loadAppResource(adapter, { server, uri }, listing, options);
  const content = { uri, mimeType: APP_MIME_TYPE, text: value.html, _meta: { ui: value.meta } };
  const result = { contents: [content], ...reuseFields(context, reuse) };
  return appResponse(request, { server, uri, result } satisfies AppAnswer);
}

async function onlyServer(context: RequestContext): Promise<string> {
  const [only, ...others] = await serversOf(context);
  if (only && !others.length) return only.id;
  throw new McpUiError('ambiguous-tool', '"server" is required, unless there is exactly one.');
}

/**
 * An app is large and seldom changes, so the browser may keep it, but must revalidate before each use.
 * The ETag is a hash of what this user would get now, so a 304 never confirms another user's copy.
 * Compression is left to the host: Next.js drops `content-encoding`, and then compresses again.
 */
export async function appResponse(request: Request, value: unknown): Promise<Response> {
  const json = JSON.stringify(value);
  const tag = (await sha256(json)).slice(0, 32);
  const headers = { etag: `W/"${tag}"`, 'cache-control': 'private, no-cache, must-revalidate' };
  // `includes`, since a proxy may add to an ETag, as Apache does with "-gzip".
  return request.headers.get('if-none-match')?.includes(tag)
    ? new Response(null, { status: 304, headers })
    : new Response(json, { headers: { ...headers, 'content-type': 'application/json' } });
}
