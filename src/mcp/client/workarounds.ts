// Work-arounds for the MCP client SDK. Each names the version that needs it, so that it can be
// removed. `deliveries.ts` and `http-link.ts` have the larger ones.
import type {
  Client,
  JSONRPCMessage,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { childOf, onAbort } from '../../core/util/async.js';
import { asRecord, type JsonObject } from '../../core/util/json.js';
import { cutOff } from '../network/fault.js';
import { Deliveries } from './deliveries.js';

/** When to close a stream that a server leaves open after its response, to free the socket. */
const ANSWERED_STREAM_MS = 1_000;

const EMPTY_LISTS = { tools: [], resources: [], resourceTemplates: [], contents: [], content: [] };

/**
 * The result schemas of SDK 1.32 and 2.6 reject a whole list for one odd tool or one `null`. This one
 * accepts anything, in the forms that both versions take. The kit cleans results itself.
 */
export const ANY_RESULT = {
  '~standard': {
    version: 1 as const,
    vendor: 'mcp',
    validate: (value: unknown): { value: unknown } => ({ value }),
  },
  parse: (data: unknown): unknown => data,
  safeParse: (data: unknown): object => ({ success: true, data }),
};

/** The key under which the placeholder from `standIn` carries the server's real result. */
const AS_SENT = 'mcp-web-components/as-sent';

export const resultAsSent = (result: unknown): unknown => asRecord(result)[AS_SENT] ?? result;

/**
 * Makes a request and its HTTP stream end together. When a stream ends without a response, SDK 2.6
 * waits out the whole timeout. When a request is cancelled, it leaves the stream open.
 */
export function tieRequestsToStreams(
  transport: StreamableHTTPClientTransport,
  explain: (error: unknown) => Promise<unknown>,
): void {
  // `Deliveries` must wrap `send` first. It needs to know when a request was accepted, and the
  // wrapper below resolves only with the response.
  Deliveries.of(transport);
  const { onmessage } = transport;
  const send = transport.send.bind(transport);
  const waiting = new Map<unknown, { answer(): void; stream: AbortController }>();
  transport.onmessage = (message) => {
    onmessage?.(message);
    if (!('method' in message)) waiting.get(message.id)?.answer();
  };
  transport.send = async (message: JSONRPCMessage, options) => {
    if (!('method' in message && 'id' in message) || options?.onRequestStreamEnd) {
      const isCancellation = 'method' in message && message.method === 'notifications/cancelled';
      return send(message, options).finally(
        () => isCancellation && waiting.get(message.params?.requestId)?.stream.abort(),
      );
    }
    const stream = childOf(options?.requestSignal);
    // The SDK fails a request when this promise rejects, and ignores it otherwise.
    return new Promise<void>((resolve, reject) => {
      waiting.set(message.id, { answer: resolve, stream });
      onAbort(stream.signal, resolve);
      const onRequestStreamEnd = (): void => reject(cutOff());
      send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd }).catch(
        async (error: unknown) => reject(await explain(error)),
      );
    }).finally(() => {
      waiting.delete(message.id);
      onAbort(AbortSignal.timeout(ANSWERED_STREAM_MS), () => stream.abort());
    });
  };
}

/**
 * With protocol 2026-07-28, SDK 2.6 validates results whatever schema it is given, and rejects a
 * whole list for one odd tool or one `null`. So it gets a valid placeholder that wraps the result.
 */
export function keepResultsAsSent(transport: StreamableHTTPClientTransport): void {
  const { onmessage } = transport;
  transport.onmessage = (message) =>
    onmessage?.('result' in message ? { ...message, result: standIn(message.result) } : message);
}

function standIn(result: JsonObject): JsonObject {
  const { resultType, ...sent } = result;
  if (resultType !== 'complete' || !Object.keys(EMPTY_LISTS).some((key) => key in sent)) {
    return result;
  }
  return {
    ...EMPTY_LISTS,
    resultType,
    ttlMs: sent.ttlMs ?? 0,
    cacheScope: 'private',
    nextCursor: sent.nextCursor ?? undefined,
    structuredContent: sent.structuredContent,
    isError: sent.isError === true,
    [AS_SENT]: sent,
  };
}

/** Reads a private field: SDK 1.32 and 2.6 have no getter for a client's own capabilities. */
export const capabilitiesOf = (client: object): JsonObject =>
  asRecord(Reflect.get(client, '_capabilities'));

/** SDK 1.32 and 2.6 tell whether a method has a handler only by refusing to let another be set. */
export function hasHandler(
  client: Partial<Pick<Client, 'assertCanSetRequestHandler'>>,
  method: string,
): boolean {
  try {
    client.assertCanSetRequestHandler?.(method);
    return false;
  } catch {
    return true;
  }
}
