// Reads and validates what a browser sent to the handler.
import type { Caller, InputKind } from '../../core/adapter.js';
import { isListKind, type ListKind } from '../../core/cache/list-loader.js';
import { INPUT_KINDS } from '../../core/call/input.js';
import { cleanMeta } from '../../core/clean.js';
import {
  McpUiError,
  messageOf,
  type McpUiErrorCode,
  type McpUiErrorReason,
} from '../../core/errors.js';
import {
  operationOf,
  subjectOf,
  type OperationName,
  type ParamType,
  type ParamsOf,
} from '../../core/operations.js';
import { asRecord, isRecord, type JsonObject } from '../../core/util/json.js';
import type { WireError } from '../../core/wire/routes.js';

interface RefusalOptions {
  code?: McpUiErrorCode;
  reason?: McpUiErrorReason;
  headers?: Record<string, string>;
}

/** An error in the request itself, with the HTTP status to answer it with. It is not logged. */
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

const STATUS: Partial<Record<McpUiErrorCode, number>> = {
  'unknown-tool': 404,
  'ambiguous-tool': 409,
  'tool-not-allowed': 403,
  denied: 403,
};

export const errorResponse = (body: WireError, init: ResponseInit = {}): Response =>
  Response.json(body, { ...init, status: init.status ?? STATUS[body.error.code] ?? 502 });

/**
 * The CSRF check. `Sec-Fetch-Site` decides if present, since it works behind a proxy that rewrites
 * `Host`. On plain http, browsers send only `Origin`. A request with neither header is not a
 * cross-origin request from a browser.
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

/** Checks one parameter and returns its value, or throws a `Refusal` that names it. */
type Reader<T> = (value: unknown, key: string) => T;
export type Readers<Params> = { [Key in keyof Params]-?: Reader<Params[Key]> };

const invalid = (key: string, rule: string): Refusal => new Refusal(400, `"${key}" ${rule}.`);

export const optional =
  <T>(read: Reader<T>): Reader<T | undefined> =>
  (value, key) =>
    value == null ? undefined : read(value, key);

/** Passes a value through, for parameters that `createConnections` validates itself. */
export const unchecked: Reader<unknown> = (value) => value;

export const text: Reader<string> = (value, key) => {
  if (typeof value === 'string' && value) return value;
  throw invalid(key, 'is required, and must be a string');
};

export const optionalText = optional((value, key) => {
  if (typeof value === 'string') return value;
  throw invalid(key, 'must be a string');
});

export const object: Reader<JsonObject> = (value, key) => {
  if (value == null || isRecord(value)) return value ?? {};
  throw invalid(key, 'must be an object');
};

export const callId: Reader<string> = (value, key) => {
  if (typeof value === 'string' && /^[\w-]{16,64}$/.test(value)) return value;
  throw invalid(key, 'must be 16 to 64 random letters, digits, "-" or "_"');
};

export const caller: Reader<Caller> = (value, key) => {
  if (value === 'user' || value === 'model' || value === 'app') return value;
  throw invalid(key, 'must be "user", "model" or "app"');
};

export const inputKinds: Reader<InputKind[]> = (value, key) => {
  if (Array.isArray(value)) return [...INPUT_KINDS.values()].filter((kind) => value.includes(kind));
  throw invalid(key, 'must be an array');
};

export const listKinds: Reader<ListKind[]> = (value, key) => {
  const kinds = [...new Set(String(value).split(','))];
  if (kinds.every(isListKind)) return kinds;
  throw invalid(key, 'must name lists, such as "tools,prompts"');
};

export const serverIds: Reader<string[]> = (value, key) => {
  try {
    return [...new Set((JSON.parse(String(value)) as unknown[]).map((id) => text(id, key)))];
  } catch {
    throw invalid(key, 'must be a JSON array of server ids');
  }
};

const BY_TYPE: Record<ParamType, Reader<unknown>> = {
  text,
  'optional-text': optionalText,
  object,
  'optional-object': optional(object),
  meta: (value, key) => cleanMeta(object(value, key)),
  ref(value) {
    try {
      // Only the fields that `authorize` is asked about go on to the server.
      return { type: asRecord(value).type, ...subjectOf(value) };
    } catch (error) {
      throw new Refusal(400, messageOf(error));
    }
  },
};

/** The readers for the parameters that `OPERATIONS` declares for an adapter's method. */
export function paramsOf<Name extends OperationName>(name: Name): Readers<ParamsOf<Name>> {
  const declared = Object.entries(operationOf(name).params);
  const readers = declared.map(([key, type]) => [key, BY_TYPE[type]]);
  return { server: text, ...Object.fromEntries(readers) } as Readers<ParamsOf<Name>>;
}

/** Reads the named parameters from the query of a GET or the body of a POST, and drops any others. */
export async function readParams<Params>(
  request: Request,
  readers: Readers<Params>,
  maxBodyBytes: number,
): Promise<Params> {
  const query = new URL(request.url).searchParams;
  const body = request.method === 'GET' ? undefined : await readJson(request, maxBodyBytes);
  if (body !== undefined && !isRecord(body))
    throw new Refusal(400, 'The body must be a JSON object.');
  const params: JsonObject = {};
  for (const [key, read] of Object.entries<Reader<unknown>>(readers)) {
    const value = read(body ? body[key] : query.get(key), key);
    if (value !== undefined) params[key] = value;
  }
  return params as Params;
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
