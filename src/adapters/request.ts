// Reads and validates what a browser sent to the handler.
import type { CallParams, Caller, ListParams, ReadParams } from '../core/adapter.js';
import { McpUiError, type McpUiErrorCode } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { ROUTES, type Route } from './wire.js';

export type Operation =
  | { type: 'servers' | 'events' }
  | { type: 'tools' | 'resources'; params: ListParams }
  | { type: 'resource'; params: ReadParams }
  | { type: 'tool-call'; params: CallParams; caller?: Caller };

/** The request itself is at fault. */
export class Refusal extends McpUiError {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(
    status: number,
    message: string,
    code: McpUiErrorCode = 'adapter-failed',
    headers: Record<string, string> = {},
  ) {
    super(code, message);
    this.status = status;
    this.headers = headers;
  }
}

/**
 * `Sec-Fetch-Site` decides where the browser sends it, which holds behind a proxy that rewrites
 * the host. A request with neither header is not a browser's cross-origin one.
 */
export function isSameOrigin(request: Request): boolean {
  const site = request.headers.get('sec-fetch-site');
  const origin = request.headers.get('origin');
  if (origin === 'null') return false;
  if (site) return site === 'same-origin' || (site === 'none' && !origin);
  return !origin || (URL.canParse(origin) && new URL(origin).host === new URL(request.url).host);
}

export async function readOperation(request: Request, maxBodyBytes: number): Promise<Operation> {
  const url = new URL(request.url);
  const type = url.pathname.split('/').at(-1) as Route;
  if (!Object.hasOwn(ROUTES, type)) {
    throw new Refusal(404, `No such route. The routes are ${Object.keys(ROUTES).join(', ')}.`);
  }
  const allow = ROUTES[type];
  if (request.method !== allow) {
    throw new Refusal(405, `The "${type}" route takes ${allow}.`, undefined, { allow });
  }
  const query = (key: string): string => requireText(key, url.searchParams.get(key));
  switch (type) {
    case 'servers':
    case 'events':
      return { type };
    case 'tools':
    case 'resources': {
      const cursor = url.searchParams.get('cursor');
      return { type, params: { server: query('server'), ...(cursor !== null && { cursor }) } };
    }
    case 'resource':
      return { type, params: { server: query('server'), uri: query('uri') } };
    case 'tool-call':
      return readCall(await readJson(request, maxBodyBytes));
  }
}

function requireText(key: string, value: unknown): string {
  if (typeof value === 'string' && value) return value;
  throw new Refusal(400, `"${key}" is required, and must be a string.`);
}

function readCall(body: unknown): Operation {
  if (!isRecord(body)) throw new Refusal(400, 'The body must be a JSON object.');
  const args = body.arguments ?? {};
  if (!isRecord(args)) throw new Refusal(400, '"arguments" must be an object.');
  const caller = (body.caller ?? undefined) as Caller | undefined;
  if (![undefined, 'user', 'model', 'app'].includes(caller)) {
    throw new Refusal(400, '"caller" must be "user", "model" or "app".');
  }
  const server = requireText('server', body.server);
  const name = requireText('name', body.name);
  return { type: 'tool-call', params: { server, name, arguments: args }, caller };
}

async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  // A form on another site cannot send this type, and a script there needs a preflight for it.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw new Refusal(415, 'The body must be sent as application/json.');
  }
  const tooLarge = new Refusal(
    413,
    `The request body is over the limit of ${maxBytes} bytes (maxBodyBytes).`,
    'limit-exceeded',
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
