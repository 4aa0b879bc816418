// Reads and validates what a browser sent to the handler.
import type { Caller, InputKind } from '../../core/adapter.js';
import { isListKind, type ListKind } from '../../core/cache/list-loader.js';
import { INPUT_KINDS } from '../../core/call/input.js';
import { cleanMeta } from '../../core/clean.js';
import type { AppName } from '../../core/control.js';
import {
  McpUiError,
  messageOf,
  type McpUiErrorCode,
  type McpUiErrorReason,
} from '../../core/errors.js';
import { asRecord, isRecord, type JsonObject } from '../../core/json.js';
import {
  OPERATIONS,
  OPERATION_NAMES,
  operationOf,
  subjectOf,
  type OperationName,
  type ParamType,
  type ParamsOf,
} from '../../core/operations.js';
import { ROUTES, type Route } from './wire.js';

export interface OperationRequest {
  name: OperationName;
  params: ParamsOf<OperationName>;
  caller?: Caller;
  accepts?: InputKind[];
  /** The same in a request that a browser or a proxy has repeated. */
  callId?: string;
}

export interface ListsRequest {
  kinds: ListKind[];
  /** Without it, all of them are meant. */
  servers: string[] | undefined;
  /** The page's stream of notices is not open yet. */
  watch: boolean;
}

export type RouteRequest =
  | { route: 'servers' | 'events' }
  | ({ route: 'lists' } & ListsRequest)
  | ({ route: 'app' } & AppName)
  | { route: 'cancel'; callId: string }
  | { route: 'question'; requestState: string }
  | { route: 'answer'; id: string; answer: unknown }
  | { route: 'outcome'; id: string; callId: string }
  | ({ route: 'operation' } & OperationRequest);

interface RefusalOptions {
  code?: McpUiErrorCode;
  reason?: McpUiErrorReason;
  headers?: Record<string, string>;
}

/** The request itself is at fault. */
export class Refusal extends McpUiError {
  readonly status: number;
  readonly headers: Record<string, string> | undefined;

  constructor(
    status: number,
    message: string,
    options: RefusalOptions = { reason: 'bad-request' },
  ) {
    super(options.code ?? 'adapter-failed', message, { reason: options.reason });
    this.status = status;
    this.headers = options.headers;
  }
}

/**
 * `Sec-Fetch-Site` decides where the browser sends it, which holds behind a proxy that rewrites
 * the host. On plain http it sends only `Origin`. A request with neither header is not a browser's
 * cross-origin one.
 */
export function isSameOrigin(request: Request): boolean {
  const site = request.headers.get('sec-fetch-site');
  const origin = request.headers.get('origin');
  if (origin === 'null') return false;
  if (site) return site === 'same-origin' || (site === 'none' && !origin);
  if (!origin) return true;
  // Next.js puts the address that it listens on in `request.url`, whichever host the page named.
  // No page can set `Host`, so it is as safe to compare with. `X-Forwarded-Host` would not be.
  const ownHosts = [request.headers.get('host'), new URL(request.url).host];
  return URL.canParse(origin) && ownHosts.includes(new URL(origin).host);
}

export function checkMethod(request: Request, route: string, allow: string): void {
  if (request.method === allow) return;
  throw new Refusal(405, `The "${route}" route takes ${allow}.`, {
    reason: 'bad-request',
    headers: { allow },
  });
}

export async function readRequest(request: Request, maxBodyBytes: number): Promise<RouteRequest> {
  const url = new URL(request.url);
  const route = url.pathname.split('/').at(-1) as Route;
  if (!Object.hasOwn(ROUTES, route)) {
    const message = `No such route. The routes are ${Object.keys(ROUTES).join(', ')}. This is the kit's handler, so a page names its base path in api-url.`;
    throw new Refusal(404, message, { reason: 'not-mcp' });
  }
  const allow = ROUTES[route];
  checkMethod(request, route, allow);
  if (route === 'servers' || route === 'events') return { route };
  if (route === 'lists') return readLists(url.searchParams);
  if (route === 'app') return readApp(url.searchParams);
  const name = OPERATION_NAMES.find((each) => OPERATIONS[each].route === route);
  if (name && allow === 'GET') {
    return {
      route: 'operation',
      name,
      params: readParams(name, (key) => url.searchParams.get(key)),
    };
  }
  const body = await readBody(request, maxBodyBytes);
  if (route === 'question')
    return { route, requestState: readText('requestState', body.requestState) };
  if (route === 'answer')
    return { route, id: readText('id', body.id), answer: READERS.object('answer', body.answer) };
  if (route === 'outcome')
    return { route, id: readText('id', body.id), callId: readText('callId', body.callId) };
  if (!name) return { route: 'cancel', callId: readCallId(body.callId) };
  return {
    route: 'operation',
    name,
    params: readParams(name, (key) => body[key]),
    caller: readCaller(body.caller),
    accepts: readAccepts(body.accepts),
    callId: body.callId == null ? undefined : readCallId(body.callId),
  };
}

function readLists(query: URLSearchParams): RouteRequest {
  const kinds = [...new Set((query.get('kinds') ?? '').split(','))];
  if (!kinds.every(isListKind))
    throw new Refusal(400, '"kinds" must name lists, such as "tools,prompts".');
  const [given, watch] = [query.get('servers'), query.has('watch')];
  if (given === null) return { route: 'lists', kinds, watch, servers: undefined };
  try {
    const ids = (JSON.parse(given) as unknown[]).map((id) => readText('servers', id));
    return { route: 'lists', kinds, watch, servers: [...new Set(ids)] };
  } catch {
    throw new Refusal(400, '"servers" must be a JSON array of server ids.');
  }
}

function readApp(query: URLSearchParams): RouteRequest {
  const [server, tool, uri] = ['server', 'tool', 'uri'].map((key) => query.get(key) || undefined);
  if (!tool && !uri) throw new Refusal(400, '"tool" or "uri" is required.');
  return { route: 'app', server, tool, uri };
}

function readCallId(id: unknown): string {
  if (typeof id === 'string' && /^[\w-]{16,64}$/.test(id)) return id;
  throw new Refusal(400, '"callId" must be 16 to 64 random letters, digits, "-" or "_".');
}

const READERS: Record<ParamType, (key: string, value: unknown) => unknown> = {
  text(key, value) {
    if (typeof value === 'string' && value) return value;
    throw new Refusal(400, `"${key}" is required, and must be a string.`);
  },
  'optional-text'(key, value) {
    if (value == null || typeof value === 'string') return value ?? undefined;
    throw new Refusal(400, `"${key}" must be a string.`);
  },
  'optional-object': (key, value) => (value == null ? undefined : READERS.object(key, value)),
  meta: (key, value) => cleanMeta(READERS.object(key, value)),
  ref(_, value) {
    try {
      // Only what `authorize` is asked about goes on to the server.
      return { type: asRecord(value).type, ...subjectOf(value) };
    } catch (error) {
      throw new Refusal(400, messageOf(error));
    }
  },
  object(key, value) {
    if (value == null || isRecord(value)) return value ?? {};
    throw new Refusal(400, `"${key}" must be an object.`);
  },
};

function readParams(name: OperationName, given: (key: string) => unknown): ParamsOf<OperationName> {
  const params: JsonObject = {};
  for (const [key, type] of Object.entries<ParamType>({
    server: 'text',
    ...operationOf(name).params,
  })) {
    const value = READERS[type](key, given(key));
    if (value !== undefined) params[key] = value;
  }
  return params as unknown as ParamsOf<OperationName>;
}

/** A kind that a later release has added is left out. */
function readAccepts(accepts: unknown): InputKind[] | undefined {
  if (accepts == null) return undefined;
  if (Array.isArray(accepts))
    return [...INPUT_KINDS.values()].filter((kind) => accepts.includes(kind));
  throw new Refusal(400, '"accepts" must be an array.');
}

function readCaller(caller: unknown): Caller | undefined {
  if (caller == null) return undefined;
  if (caller === 'user' || caller === 'model' || caller === 'app') return caller;
  throw new Refusal(400, '"caller" must be "user", "model" or "app".');
}

export const readText = (key: string, value: unknown): string => READERS.text(key, value) as string;

export async function readBody(request: Request, maxBytes: number): Promise<JsonObject> {
  const body = await readJson(request, maxBytes);
  if (isRecord(body)) return body;
  throw new Refusal(400, 'The body must be a JSON object.');
}

async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  // A form on another site cannot send this type, and a script there needs a preflight for it.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw new Refusal(415, 'The body must be sent as application/json.');
  }
  const tooLarge = new Refusal(
    413,
    `The request body is over the limit of ${maxBytes} bytes (maxBodyBytes).`,
    { code: 'limit-exceeded' },
  );
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge;
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge;
      stream.enqueue(chunk);
    },
  });
  try {
    return await new Response(request.body?.pipeThrough(bounded)).json();
  } catch {
    if (size > maxBytes) throw tooLarge;
    throw new Refusal(
      400,
      size
        ? 'The body is not valid JSON.'
        : 'The body is empty. Mount the handler ahead of any body parser.',
    );
  }
}
