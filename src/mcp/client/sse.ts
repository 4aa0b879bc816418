// The HTTP+SSE transport of protocol 2024-11-05, for backends and the CLI. Browsers never load it.
import {
  SSEClientTransport,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  type FetchLike,
  type SSEClientTransportOptions,
  type Transport,
} from '@modelcontextprotocol/client';
import { LIST_TIMEOUT_MS } from '../../core/limits.js';
import { abortable, withTimeout } from '../../core/util/async.js';
import { Fault } from '../network/fault.js';
import { failOnSilence } from '../network/silence.js';
import { hidingToken } from '../oauth/hide-token.js';
import { clientFor, connect, type ConnectSettings } from './connect.js';
import type { Connected } from './connection.js';
import { statusOf } from './failure.js';

/** What a server with only this transport answers to a Streamable HTTP request. */
const SSE_SERVER_STATUSES = [400, 404, 405];

/** The address has answered, but not as an SSE server does. */
class NotSse extends Fault {
  constructor(cause: unknown) {
    const advice = "Check that this is the server's SSE endpoint, whose path often ends in /sse.";
    super('not-mcp', 'opened no event stream.', { advice, effect: 'not-sent', cause });
  }
}

/** Falls back to SSE, as MCP specifies. If the URL is not SSE either, throws the first error. */
export function orOverSse<T>(overHttp: Promise<T>, overSse: () => Promise<T>): Promise<T> {
  return overHttp.catch((first: unknown) => {
    if (!SSE_SERVER_STATUSES.includes(statusOf(first) ?? 0)) throw first;
    return overSse().catch((second: unknown) => {
      throw second instanceof NotSse ? first : second;
    });
  });
}

/** The SDK's SSE transport, changed to keep the causes of errors and to close with its stream. */
export function sseTransport(
  url: URL,
  options: SSEClientTransportOptions & { fetch: FetchLike },
): Transport {
  // SDK 2.6 keeps only the message of what `fetch` throws for the stream, and no status of a POST.
  let failure: unknown;
  async function send(to: string | URL, init: RequestInit = {}): Promise<Response> {
    const response = await options.fetch(to, init);
    const { status, body } = response;
    const isPost = init.method === 'POST';
    if (status === 401 || status === 403 || (isPost && status >= 400)) {
      await body?.cancel();
      throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, `HTTP ${status}`, { status });
    }
    return body && !isPost ? new Response(failOnSilence(body), response) : response;
  }
  const transport = new SSEClientTransport(url, {
    ...options,
    fetch: (...request) =>
      send(...request).catch((error: unknown) => {
        throw (failure = error);
      }),
  });
  const start = transport.start.bind(transport);
  transport.start = () =>
    withTimeout(LIST_TIMEOUT_MS, 'The stream', undefined, start).catch((error: unknown) => {
      throw failure ?? new NotSse(error);
    });
  // After an error, SDK 2.6 would open another stream, which is a new session that has not been
  // initialized.
  transport.onerror = (error) => {
    if (error instanceof SseError) queueMicrotask(() => void transport.close());
  };
  return transport;
}

export const connectOverEither: typeof connect = (url, settings, signal) =>
  orOverSse(connect(url, settings, signal), () => connectOverSse(url, settings, signal));

async function connectOverSse(
  url: URL,
  settings: ConnectSettings,
  signal: AbortSignal,
): Promise<Connected> {
  signal.throwIfAborted();
  const client = clientFor('legacy', settings);
  const transport = sseTransport(url, {
    authProvider: settings.authorizer.provider,
    requestInit: { headers: settings.headers },
    fetch: hidingToken(settings.fetch ?? fetch),
  });
  await abortable(client.connect(transport), signal).catch(async (error: unknown) => {
    await transport.close();
    throw error;
  });
  return { client };
}
