// The browser's end of one request to the handler, and what its failures mean.
import { errorFor, isUiError, toUiError, type McpUiError } from '../../core/errors.js';
import { asRecord } from '../../core/util/json.js';
import { clip, jsonLine } from '../../core/util/text.js';
import { absoluteUrl } from '../../core/util/url.js';
import { OPTIONAL_ROUTES, decodeError, type RouteName } from '../../core/wire/routes.js';
import { sendInTurn, sendLookup } from '../../mcp/network/connections.js';
import { diagnose } from '../../mcp/network/diagnose.js';
import { EVENT_STREAM } from '../../mcp/network/events.js';
import { Fault, cutOff, redirected, statusFault, wrongType } from '../../mcp/network/fault.js';

export interface FetchAdapterOptions {
  /** Replaces the global `fetch`, for example to send cookies to another origin. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Sent with every request. A function is asked each time, so a token can be renewed. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
}

export interface Exchange {
  query?: Record<string, string | undefined>;
  body?: unknown;
  /** Lets the request finish after the page has closed. */
  keepalive?: boolean;
  signal?: AbortSignal;
  /** The value to resolve with if the backend does not have the route (HTTP 404). */
  ifUnknown?: unknown;
}

const STREAMED: RouteName[] = ['tool-call', 'events', 'lists'];
const STORED: RouteName[] = ['app', 'resource'];
/**
 * A backend's own errors use these statuses. With a message in the body, they do not suggest a wrong
 * URL.
 */
const OWN_ERROR_STATUSES = [400, 409, 422, 500];
const WRONG_URL =
  "Check that the kit's handler is served there. For an MCP server itself, use mcp-url.";
const CORS_ADVICE = "Add this origin to the handler's allowedOrigins.";

export class Backend {
  readonly #baseUrl: string | URL;
  readonly #options: FetchAdapterOptions;

  constructor(baseUrl: string | URL, options: FetchAdapterOptions) {
    this.#baseUrl = baseUrl;
    this.#options = options;
  }

  /** Resolved on use, so that a module with a relative URL can be rendered on a server. */
  get url(): URL {
    return absoluteUrl(this.#baseUrl);
  }

  /** Sends one request and reads the response. Rejects with an `McpUiError` or the abort reason. */
  async exchange<T>(
    route: RouteName,
    exchange: Exchange,
    read: (response: Response) => Promise<T>,
  ): Promise<T> {
    try {
      const response = await this.#send(route, exchange);
      if (!response.ok) {
        const refusal = await refusalIn(response);
        // A 404 means a missing route, unless its body says that the server id is unknown.
        const isUnknown = response.status === 404 && asRecord(refusal).code !== 'unknown-tool';
        if (isUnknown && exchange.ifUnknown !== undefined) return exchange.ifUnknown as T;
        throw refusal;
      }
      return await read(response).catch((error: unknown) => {
        throw error instanceof Fault || isUiError(error) ? error : cutOff(error);
      });
    } catch (error) {
      exchange.signal?.throwIfAborted();
      throw this.#errorFor(error, route);
    }
  }

  /** For requests that change nothing, and so are safe to retry. */
  lookUp<T>(route: RouteName, exchange: Exchange): Promise<T> {
    return sendLookup(exchange.signal, (signal) =>
      this.exchange(route, { ...exchange, signal }, jsonOf<T>),
    );
  }

  /** Queues `send`, so that tool calls do not use up the browser's few connections to a host. */
  async inTurn<T>(
    route: RouteName,
    signal: AbortSignal | undefined,
    send: (signal: AbortSignal) => Promise<T>,
    onQueued?: (isQueued: boolean) => void,
  ): Promise<T> {
    try {
      return await sendInTurn(this.url, signal, send, onQueued);
    } catch (error) {
      signal?.throwIfAborted();
      throw this.#errorFor(error, route);
    }
  }

  #errorFor(error: unknown, route: RouteName): McpUiError {
    const subject = `The backend at ${String(this.#baseUrl).split('?')[0]}`;
    return error instanceof Fault
      ? error.toError(subject, route === 'tool-call')
      : toUiError(error);
  }

  async #send(
    route: RouteName,
    { query = {}, body, keepalive, signal }: Exchange,
  ): Promise<Response> {
    const { url } = this;
    url.pathname = `${url.pathname.replace(/\/$/, '')}/${route}`;
    for (const [key, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(key, value);
    }
    const { headers: given, fetch: send = (href, init) => fetch(href, init) } = this.#options;
    const headers = new Headers(typeof given === 'function' ? await given() : given);
    if (STREAMED.includes(route)) headers.set('accept', EVENT_STREAM);
    if (body) headers.set('content-type', 'application/json');
    const init: RequestInit = {
      method: body ? 'POST' : 'GET',
      headers,
      body: JSON.stringify(body),
      keepalive,
      signal,
      // After Back, a browser would reuse its cached copy unchecked, even for another user.
      ...(STORED.includes(route) && { cache: 'no-cache' }),
    };
    try {
      return await send(url.href, init);
    } catch (error) {
      // Diagnosing takes more requests, which is wasted on an optional route whose failure nobody is
      // shown.
      const isOptional = OPTIONAL_ROUTES.some((each) => each === route);
      if (signal?.aborted || isUiError(error) || isOptional) throw error;
      throw await diagnose(error, { url, init, fetch: send, corsAdvice: CORS_ADVICE });
    }
  }
}

/** The message in the errors of FastAPI, Rails, Express and the like. */
function wordsIn(body: unknown): string | undefined {
  const { detail, message, error } = asRecord(body);
  const words = detail ?? asRecord(error).message ?? message ?? error;
  return words == null ? undefined : clip(jsonLine(words), 300);
}

/** An error in a backend's own format. */
export const ownError = (body: unknown, status?: number): Fault =>
  new Fault(
    'server-error',
    `answered with ${status ? `HTTP ${status}` : 'an error'}: ${wordsIn(body) ?? 'no message'}.`,
  );

async function refusalIn(response: Response): Promise<Error> {
  const { status } = response;
  const body: unknown = await response.json().catch(() => undefined);
  const coded = decodeError(body);
  if (coded && (coded.code !== 'denied' || coded.reason)) return coded;
  if (coded)
    return errorFor(status === 401 ? 'signed-out' : 'forbidden', coded.message, {
      effect: coded.effect,
    });
  const words = wordsIn(body);
  if (words && OWN_ERROR_STATUSES.includes(status)) return ownError(body, status);
  // Only the kit's own error format can prove that a tool did not run. A backend may send any
  // status after running the tool, and a gateway may refuse a retry of a request it had passed on.
  const { reason, problem, advice } = statusFault(status, WRONG_URL);
  return new Fault(reason, words ? `${problem} It says: ${words}.` : problem, { advice });
}

export const unexpected = (response: Response): Fault =>
  response.redirected ? redirected() : wrongType(response.headers.get('content-type'), WRONG_URL);

/** The JSON of a successful response. Gateways send login pages and errors with HTTP 200 too. */
export async function jsonOf<T>(response: Response): Promise<T> {
  const text = await response.text();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw unexpected(response);
  }
  const fields = asRecord(json);
  if (!fields.error || Object.values(fields).some(Array.isArray)) return json as T;
  const problem = `answered with an error in place of a result: ${clip(jsonLine(fields.error), 200)}.`;
  throw (
    decodeError(json) ??
    new Fault('not-mcp', problem, { advice: 'Check the gateway or login in front of it.' })
  );
}
