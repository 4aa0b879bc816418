import {
  Client,
  ProtocolError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type FetchLike,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { CLIENT_CAPABILITIES, KIT_INFO } from '../../core/adapter.js';
import { errorFor } from '../../core/errors.js';
import { LIST_TIMEOUT_MS } from '../../core/limits.js';
import { withoutEscapes } from '../../core/snapshot/inert-markdown.js';
import { asRecord } from '../../core/util/json.js';
import { oneLine, quote } from '../../core/util/text.js';
import { orOverSse, sseTransport } from '../../mcp/client/sse.js';
import { Fault } from '../../mcp/network/fault.js';
import type { Authorizer } from '../../mcp/oauth/authorizer.js';
import type { ServerEntry, StdioTarget, UrlTarget } from '../config/types.js';
import { stdioTransport } from './process-group.js';

/** The first run of `npx`, `uvx` or `docker` downloads the server. */
export const START_MINUTES = 5;
const ERROR_LINE = /^\S*(error|exception|panic)/i;

/** Hooks by which `dev`, `build` and the demo log a server's traffic and authorize its requests. */
export interface ServerHost {
  /** A line that the server has printed, with terminal escape sequences removed. */
  onOutput(server: string, line: string): void;
  onMessage?(server: string, way: 'to' | 'from', message: JSONRPCMessage): void;
  authorizerOf?(server: ServerEntry, url: string): Authorizer;
}

/** `onTransport` gets each transport before it starts, so the caller can close one that hangs. */
export function connect(
  server: ServerEntry,
  host: ServerHost,
  onTransport: (transport: Transport) => void,
): Promise<Client> {
  const { id, target, offer } = server;
  const opener: Opener = (transport, negotiates) => {
    onTransport(transport);
    return open(server, host, transport, negotiates);
  };
  return target.type === 'stdio'
    ? startProcess(id, target, host, opener, !!offer?.newestProtocol)
    : reach(target, host.authorizerOf?.(server, target.url), opener);
}

/** With `negotiates`, it tries protocol 2026-07-28 before the 2025 ones. */
type Opener = (transport: Transport, negotiates: boolean) => Promise<Client>;

/** Tries `initialize` first, since some servers of the 2025 protocols exit on `server/discover`. */
async function startProcess(
  id: string,
  target: StdioTarget,
  host: ServerHost,
  opener: Opener,
  negotiates: boolean,
): Promise<Client> {
  // A server that crashes says why only in its output, often above a long stack trace.
  let lastWords = '';
  const transport = stdioTransport(target, (printed, stream) => {
    const line = withoutEscapes(printed);
    if (line.trim() && (ERROR_LINE.test(line) || !ERROR_LINE.test(lastWords))) lastWords = line;
    const warning = '(Warning: this went to stdout, which is for the protocol. Log to stderr.)';
    host.onOutput(id, stream === 'stdout' ? `${line} ${warning}` : line);
  });
  try {
    return await opener(transport, negotiates);
  } catch (cause) {
    if (cause instanceof ProtocolError && !negotiates)
      return startProcess(id, target, host, opener, true);
    const { code, syscall } = asRecord(cause);
    if (String(syscall).startsWith('spawn')) {
      const problem = code === 'ENOENT' ? 'was not found' : `cannot be run (${code})`;
      const message = `The command "${target.command}" of server "${id}" ${problem}. Check its spelling, and its folder.`;
      throw errorFor('unreachable', message, { cause });
    }
    if (code !== SdkErrorCode.ConnectionClosed) throw cause;
    const said = lastWords && ` It said: ${oneLine(lastWords, 200)}`;
    throw errorFor('unreachable', `Server ${quote(id)} ended before it answered.${said}`);
  }
}

/** The error for a 401 or 403, unless an OAuth sign-in could get past it. */
function refusalIn(
  { status, headers }: Response,
  target: UrlTarget,
  canSignIn: boolean,
): Fault | undefined {
  if (status !== 401 && status !== 403) return undefined;
  const fault = (problem: string, advice: string): Fault =>
    new Fault('sign-in-failed', `${problem} (HTTP ${status}).`, { advice, effect: 'not-sent' });
  const given = Object.keys(target.headers).map((name) => name.toLowerCase());
  const offersOAuth = /^bearer/i.test(headers.get('www-authenticate') ?? '');
  const place = '--header, or in "headers" in a config file';
  if (given.includes('authorization') || (given.length && !offersOAuth))
    return fault('refused your credentials', `Check what you pass with ${place}.`);
  const advice = `Only dev signs in with OAuth. Pass "Authorization: Bearer TOKEN" with ${place}.`;
  return canSignIn ? undefined : fault('needs a sign-in', advice);
}

function reach(
  target: UrlTarget,
  authorizer: Authorizer | undefined,
  opener: Opener,
): Promise<Client> {
  const send: FetchLike = async (url, init = {}) => {
    const response = await (authorizer?.around?.(fetch, url, init) ?? fetch(url, init));
    // Many servers refuse the optional GET for the notification stream, but work otherwise.
    const isOptional = target.type === 'http' && init.method === 'GET';
    const refusal = !isOptional && refusalIn(response, target, !!authorizer);
    if (refusal) throw refusal;
    return response;
  };
  const url = new URL(target.url);
  const options = {
    requestInit: { headers: target.headers },
    authProvider: authorizer?.provider,
    fetch: send,
  };
  if (target.type === 'sse') return opener(sseTransport(url, options), false);
  const overHttp = opener(new StreamableHTTPClientTransport(url, options), true);
  if (!target.sseFallback) return overHttp;
  return orOverSse(overHttp, () => reach({ ...target, type: 'sse' }, authorizer, opener));
}

async function open(
  { id, target, offer: { sampling, roots } = {} }: ServerEntry,
  host: ServerHost,
  transport: Transport,
  negotiates: boolean,
): Promise<Client> {
  const client = new Client(KIT_INFO, {
    capabilities: {
      // Without these, servers may hide tools that have an app, use elicitation or run as tasks.
      ...CLIENT_CAPABILITIES,
      ...(sampling && { sampling: {} }),
      ...(roots && { roots: {} }),
    },
    versionNegotiation: { mode: negotiates ? 'auto' : 'legacy' },
  });
  if (roots) client.setRequestHandler('roots/list', () => ({ roots }));
  // `client.connect` keeps an existing `onmessage` and calls it too, so logging can hook in here.
  transport.onmessage = (message) => host.onMessage?.(id, 'from', message);
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    host.onMessage?.(id, 'to', message);
    return send(message, options);
  };
  try {
    const timeout = target.type === 'stdio' ? START_MINUTES * 60_000 : LIST_TIMEOUT_MS;
    await client.connect(transport, { timeout });
    return client;
  } catch (error) {
    await transport.close();
    throw error;
  }
}
