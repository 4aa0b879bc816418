// What the kit needs from a client of SDK v1 or v2, without importing either.
import type { Client, Progress } from '@modelcontextprotocol/client';
import { McpUiError, isUiError, messageOf } from '../core/errors.js';
import { asRecord, type JsonObject } from '../core/json.js';
import { quote } from '../core/text.js';

/** A connected `Client` of `@modelcontextprotocol/sdk` 1 or `@modelcontextprotocol/client` 2. */
export interface McpClient {
  request(...args: never[]): Promise<unknown>;
  getServerCapabilities(): object | undefined;
  getServerVersion(): { name: string; title?: string } | undefined;
  close(): Promise<void>;
}

/** The members used here behave alike in both versions, so v2's type stands for both. */
export type SdkClient = Omit<Client, 'getProtocolEra'> & Partial<Pick<Client, 'getProtocolEra'>>;

export interface SendOptions {
  signal?: AbortSignal;
  timeout?: number;
  onprogress?: (progress: Progress) => void;
  resetTimeoutOnProgress?: boolean;
}

/**
 * The SDKs' own result schemas reject a whole list for one odd tool or one `null`. This one
 * accepts anything, in both SDKs' dialects; the kit cleans results itself.
 */
const ANY_RESULT = {
  '~standard': { version: 1 as const, vendor: 'mcp', validate: (value: unknown) => ({ value }) },
  parse: (data: unknown) => data,
  safeParse: (data: unknown) => ({ success: true, data }),
};

/** Whether the connection uses the sessionless protocol of 2026-07-28 or later. */
export const isModern = (client: SdkClient): boolean => client.getProtocolEra?.() === 'modern';

/** Where a transport may put a server's own result, beside one that the SDK will accept. */
export const AS_SENT = 'mcp-web-components/as-sent';

export async function send<T>(
  client: SdkClient,
  method: string,
  params: JsonObject,
  options: SendOptions,
): Promise<T> {
  // That protocol mirrors some arguments into headers, which only `callTool` does.
  const answer: Promise<unknown> =
    method === 'tools/call' && isModern(client)
      ? client.callTool(params as { name: string }, options)
      : client.request({ method, params }, ANY_RESULT, options);
  const result = await answer;
  return (asRecord(result)[AS_SENT] ?? result) as T;
}

const INTERNAL_ERROR = -32603;
/** A closed connection and a timeout can be reported in the shape of a server's answer. */
const LOCAL_FAILURE = /^MCP error -3200[01]: (Connection closed|Request timed out)/;

/** The JSON-RPC code, if the server itself answered with this error. */
export function rpcCodeOf(error: unknown): number | undefined {
  const { code, name } = asRecord(error);
  // A transport error of SDK v1 carries its HTTP status as `code`.
  const answered = name === 'McpError' || name === 'ProtocolError' || Number(code) < -1;
  return typeof code === 'number' && answered && !LOCAL_FAILURE.test(messageOf(error))
    ? code
    : undefined;
}

export const isTimeout = (error: unknown): boolean => /timed out/i.test(messageOf(error));

/** A coded error whose message holds no address, path or stack. Those stay in `cause`. */
export function failureOf(server: string, cause: unknown): McpUiError {
  if (isUiError(cause)) return cause;
  const rpcCode = rpcCodeOf(cause);
  const { code, status = code, name } = asRecord(cause);
  const subject = `Server ${quote(server)}`;
  if (name === 'UnauthorizedError' || status === 401 || status === 403) {
    return new McpUiError('denied', `${subject} refused the credentials. Sign in, then retry.`, {
      cause,
    });
  }
  let problem = 'has stopped or cannot be reached. Check that it is running, then retry.';
  if (rpcCode === INTERNAL_ERROR) problem = 'had an internal error. Its log has the cause.';
  else if (rpcCode !== undefined) problem = `refused the request: ${messageOf(cause)}`;
  else if (code === 'INVALID_RESULT') problem = 'sent a result that breaks the protocol.';
  else if (isTimeout(cause)) problem = 'did not answer in time.';
  return new McpUiError('adapter-failed', `${subject} ${problem}`, { cause, rpcCode });
}
