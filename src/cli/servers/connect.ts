// Opens the connection to one server.
import {
  Client,
  SSEClientTransport,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { CLIENT_CAPABILITIES, KIT_INFO } from '../../core/adapter.js';
import { McpUiError } from '../../core/errors.js';
import type { ServerEntry, StdioTarget, UrlTarget } from '../config/types.js';
import { stdioTransport } from './process-group.js';

/** What a server with only the older SSE transport answers to a Streamable HTTP request. */
const SSE_SERVER_STATUSES = [400, 404, 405];

export interface ServerLog {
  onStderr(server: string, line: string): void;
  onMessage?(server: string, way: 'to' | 'from', message: JSONRPCMessage): void;
}

export async function connect(server: ServerEntry, log: ServerLog): Promise<Client> {
  const { target } = server;
  try {
    return await open(server, log);
  } catch (error) {
    if (target.type === 'stdio' && (error as NodeJS.ErrnoException).code === 'ENOENT') {
      // Only the message of an McpUiError reaches the page.
      const message = `The command "${target.command}" of server "${server.id}" was not found. Check its spelling, and its folder.`;
      throw new McpUiError('adapter-failed', message, { reason: 'unreachable', cause: error });
    }
    if (target.type !== 'http' || !(error instanceof SdkHttpError)) throw error;
    // The SDK's message quotes the response, and error pages often repeat a URL with a key in it.
    const answer = `The server answered HTTP ${error.status}`;
    if (target.sseFallback && SSE_SERVER_STATUSES.includes(error.status)) {
      return open({ ...server, target: { ...target, type: 'sse' } }, log).catch((cause: Error) => {
        throw new Error(`${answer}, and SSE failed too: ${cause.message}`, { cause });
      });
    }
    const hint = error.status === 401 ? ' Check its headers: this command does not use OAuth.' : '';
    throw new Error(`${answer}.${hint}`, { cause: error });
  }
}

async function open({ id, target, offer = {} }: ServerEntry, log: ServerLog): Promise<Client> {
  const { newestProtocol = target.type === 'http', sampling, roots } = offer;
  const client = new Client(KIT_INFO, {
    capabilities: {
      // Without these, servers may hide the tools that have an app, ask questions or run as tasks.
      ...CLIENT_CAPABILITIES,
      ...(sampling && { sampling: {} }),
      ...(roots && { roots: {} }),
    },
    ...(newestProtocol && { versionNegotiation: { mode: 'auto' } }),
  });
  if (roots) client.setRequestHandler('roots/list', () => ({ roots }));
  const transport = transportFor(target, (line) => log.onStderr(id, line));
  // The SDK keeps a listener that is there before it connects.
  transport.onmessage = (message) => log.onMessage?.(id, 'from', message);
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    log.onMessage?.(id, 'to', message);
    return send(message, options);
  };
  try {
    await client.connect(transport);
    return client;
  } catch (error) {
    await transport.close();
    throw error;
  }
}

function transportFor(
  target: StdioTarget | UrlTarget,
  onStderr: (line: string) => void,
): Transport {
  if (target.type === 'stdio') return stdioTransport(target, onStderr);
  const Http = target.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Http(new URL(target.url), { requestInit: { headers: target.headers } });
}
