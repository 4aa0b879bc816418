// Connects the MCP client SDK to a URL. It is loaded on first use.
import './no-eval.js';
import {
  Client,
  StreamableHTTPClientTransport,
  type FetchLike,
  type StreamableHTTPClientTransportOptions,
} from '@modelcontextprotocol/client';
import { CLIENT_CAPABILITIES, KIT_INFO } from '../../core/adapter.js';
import { abortable } from '../../core/util/async.js';
import { pageChanges, pageState } from '../network/page.js';
import type { Authorizer } from '../oauth/authorizer.js';
import { hidingToken } from '../oauth/hide-token.js';
import type { ConnectOptions } from './connect-options.js';
import type { Connected } from './connection.js';
import { statusOf } from './failure.js';
import { HttpLink } from './http-link.js';
import { QuestionRouter } from './question-router.js';
import { keepResultsAsSent, tieRequestsToStreams } from './workarounds.js';

/** How long an aborted handshake may go on, to get the session id and delete that session. */
const ABANDONED_HANDSHAKE_MS = 5_000;

export interface ConnectSettings extends ConnectOptions {
  authorizer: Authorizer;
}

export async function connect(
  url: URL,
  options: ConnectSettings,
  signal: AbortSignal,
): Promise<Connected> {
  try {
    return await connectIn('auto', url, options, signal);
  } catch (error) {
    // Some servers before 2026-07-28 crash on `server/discover`, the request that asks for their
    // protocol version.
    if (!(Number(statusOf(error)) >= 500)) throw error;
    return connectIn('legacy', url, options, signal).catch((second: unknown) => {
      throw statusOf(second) === 400 ? error : second;
    });
  }
}

export const clientFor = (
  mode: 'auto' | 'legacy',
  { clientInfo = KIT_INFO, canSample }: ConnectSettings,
): Client =>
  new Client(clientInfo, {
    capabilities: { ...CLIENT_CAPABILITIES, ...(canSample && { sampling: {} }) },
    versionNegotiation: { mode },
  });

async function connectIn(
  mode: 'auto' | 'legacy',
  url: URL,
  options: ConnectSettings,
  signal: AbortSignal,
): Promise<Connected> {
  signal.throwIfAborted();
  const { headers, authorizer, fetch: given } = options;
  const client = clientFor(mode, options);
  const router = QuestionRouter.of(client);
  const bareFetch: FetchLike = given ?? ((...request) => fetch(...request));
  const send = hidingToken(bareFetch);
  const http = new HttpLink(url, {
    fetch: (to, init) => authorizer.around?.(send, to, init) ?? send(to, init),
    bareFetch,
    onServerRequest: (...origin) => router.noteOrigin(...origin),
  });
  const settings = {
    authProvider: authorizer.provider,
    requestInit: { headers },
    fetch: http.fetch,
  };
  const transport = new StreamableHTTPClientTransport(url, settings);
  const endSession = (): void => deleteSession(url, transport, settings);
  // Leaving the page ends the session. After Back, the next request fails and opens a new one.
  const stopWatching = pageChanges.subscribe(() => pageState() === 'cached' && endSession());
  client.onclose = stopWatching;
  const handshake = client.connect(transport);
  try {
    await abortable(handshake, signal);
  } catch (error) {
    // Once `initialize` is sent (the client then has a transport), wait for its session id.
    const answered = client.transport && handshake;
    void abortable(answered, AbortSignal.timeout(ABANDONED_HANDSHAKE_MS))
      .catch(() => {})
      .then(() => {
        stopWatching();
        endSession();
        return transport.close();
      });
    throw await http.explain(error, transport);
  }
  tieRequestsToStreams(transport, (error) => http.explain(error, transport));
  if (client.getProtocolEra() === 'modern') keepResultsAsSent(transport);
  else router.knowsOrigins = true;
  return { client, readSessionStream: (...args) => http.readSessionStream(transport, ...args) };
}

/**
 * A session stays on its server until the client deletes it. This uses a new transport, since the
 * session's may be closed by now, and `keepalive`, since the page may be unloading.
 */
function deleteSession(
  url: URL,
  { sessionId, protocolVersion }: StreamableHTTPClientTransport,
  settings: StreamableHTTPClientTransportOptions,
): void {
  const requestInit = { ...settings.requestInit, keepalive: true };
  new StreamableHTTPClientTransport(url, { ...settings, requestInit, sessionId, protocolVersion })
    .terminateSession()
    .catch(() => {});
}
