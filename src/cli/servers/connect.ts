// Opens the connection to one server.
import { stripVTControlCharacters } from 'node:util';
import {
  Client,
  ProtocolError,
  SdkErrorCode,
  SSEClientTransport,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { CLIENT_CAPABILITIES, KIT_INFO } from '../../core/adapter.js';
import { McpUiError } from '../../core/errors.js';
import { asRecord } from '../../core/json.js';
import { oneLine, quote } from '../../core/text.js';
import type { ServerEntry, StdioTarget, UrlTarget } from '../config/types.js';
import { stdioTransport } from './process-group.js';

/** What a server with only the older SSE transport answers to a Streamable HTTP request. */
const SSE_SERVER_STATUSES = [400, 404, 405];
const ERROR_LINE = /^\S*(error|exception|panic)/i;

export interface ServerLog {
  onStderr(server: string, line: string): void;
  onMessage?(server: string, way: 'to' | 'from', message: JSONRPCMessage): void;
}

export function connect(server: ServerEntry, log: ServerLog): Promise<Client> {
  const { target } = server;
  return target.type === 'stdio' ? startProcess(server, target, log) : reach(server, target, log);
}

/** Only the message of an `McpUiError` reaches the page. */
const notStarted = (message: string, cause?: unknown): McpUiError =>
  new McpUiError('adapter-failed', message, { reason: 'unreachable', cause });

/** The older handshake comes first, because some older servers exit when they get the newer one. */
async function startProcess(
  server: ServerEntry,
  target: StdioTarget,
  log: ServerLog,
  negotiates = !!server.offer?.newestProtocol,
): Promise<Client> {
  // A server that crashes says why only on its stderr, often above a long stack trace.
  let lastWords = '';
  const transport = stdioTransport(target, (line) => {
    if (line.trim() && (ERROR_LINE.test(line) || !ERROR_LINE.test(lastWords))) lastWords = line;
    log.onStderr(server.id, line);
  });
  try {
    return await open(server, transport, log, negotiates);
  } catch (error) {
    if (error instanceof ProtocolError && !negotiates)
      return startProcess(server, target, log, true);
    const { code } = asRecord(error);
    if (code === 'ENOENT') {
      const message = `The command "${target.command}" of server "${server.id}" was not found. Check its spelling, and its folder.`;
      throw notStarted(message, error);
    }
    if (code !== SdkErrorCode.ConnectionClosed) throw error;
    const said = lastWords && ` It said: ${oneLine(stripVTControlCharacters(lastWords), 200)}`;
    throw notStarted(`Server ${quote(server.id)} ended before it answered.${said}`);
  }
}

async function reach(server: ServerEntry, target: UrlTarget, log: ServerLog): Promise<Client> {
  const Http = target.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  const transport = new Http(new URL(target.url), { requestInit: { headers: target.headers } });
  try {
    return await open(server, transport, log, target.type === 'http');
  } catch (error) {
    if (target.type !== 'http' || !(error instanceof SdkHttpError)) throw error;
    // The SDK's message quotes the response, and error pages often repeat a URL with a key in it.
    const answer = `The server answered HTTP ${error.status}`;
    if (target.sseFallback && SSE_SERVER_STATUSES.includes(error.status)) {
      return reach(server, { ...target, type: 'sse' }, log).catch((cause: Error) => {
        throw new Error(`${answer}, and SSE failed too: ${cause.message}`, { cause });
      });
    }
    const hint = error.status === 401 ? ' Check its headers: this command does not use OAuth.' : '';
    throw new Error(`${answer}.${hint}`, { cause: error });
  }
}

/** If it `negotiates`, it asks for the newest protocol first. */
async function open(
  { id, offer: { sampling, roots } = {} }: ServerEntry,
  transport: Transport,
  log: ServerLog,
  negotiates: boolean,
): Promise<Client> {
  const client = new Client(KIT_INFO, {
    capabilities: {
      // Without these, servers may hide the tools that have an app, ask questions or run as tasks.
      ...CLIENT_CAPABILITIES,
      ...(sampling && { sampling: {} }),
      ...(roots && { roots: {} }),
    },
    versionNegotiation: { mode: negotiates ? 'auto' : 'legacy' },
  });
  if (roots) client.setRequestHandler('roots/list', () => ({ roots }));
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
