// The one file with code of the MCP client SDK. It is loaded on first use.
import {
  Client,
  StreamableHTTPClientTransport,
  isSpecType,
  type JSONRPCMessage,
  type RequestId,
} from '@modelcontextprotocol/client';
import { KIT_INFO, UI_CAPABILITIES } from '../core/adapter.js';
import { cleanTool } from '../core/clean.js';
import { asArray, type JsonObject } from '../core/json.js';
import type { ConnectOptions } from './client.js';
import { AS_SENT } from './sdk-client.js';

const CONNECTION_CLOSED = { code: -32000, message: 'MCP error -32000: Connection closed' };
const EMPTY_LISTS = { tools: [], resources: [], contents: [], content: [] };

export async function connect(
  url: URL,
  { headers, authProvider }: ConnectOptions,
): Promise<Client> {
  const client = new Client(KIT_INFO, {
    capabilities: UI_CAPABILITIES,
    versionNegotiation: { mode: 'auto' },
  });
  const transport = new StreamableHTTPClientTransport(url, {
    authProvider,
    requestInit: { headers },
  });
  await client.connect(transport);
  failCutRequests(transport);
  if (client.getProtocolEra() === 'modern') keepResultsAsSent(transport);
  return client;
}

/** When a request's stream ends without an answer, the SDK would wait out the whole timeout. */
function failCutRequests(transport: StreamableHTTPClientTransport): void {
  const { onmessage } = transport;
  const send = transport.send.bind(transport);
  const waiting = new Set<RequestId | undefined>();
  transport.onmessage = (message) => {
    if (!('method' in message)) waiting.delete(message.id);
    onmessage?.(message);
  };
  transport.send = (message: JSONRPCMessage, options) => {
    if (!('method' in message && 'id' in message) || options?.onRequestStreamEnd) {
      return send(message, options);
    }
    const { id } = message;
    waiting.add(id);
    const onRequestStreamEnd = (): void => {
      if (waiting.delete(id)) onmessage?.({ jsonrpc: '2.0', id, error: CONNECTION_CLOSED });
    };
    return send(message, { ...options, onRequestStreamEnd });
  };
}

/**
 * In the sessionless protocol the SDK checks results whatever schema it is given, and rejects a
 * whole list for one odd tool or one `null`. It gets a stand-in that carries the real result.
 */
function keepResultsAsSent(transport: StreamableHTTPClientTransport): void {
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
    // The SDK reads these itself, to mirror a call's arguments into headers.
    tools: asArray(sent.tools).map(cleanTool).filter(isSpecType.Tool),
    nextCursor: sent.nextCursor ?? undefined,
    structuredContent: sent.structuredContent,
    isError: sent.isError === true,
    [AS_SENT]: sent,
  };
}
