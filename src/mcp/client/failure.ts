// Turns what either SDK throws into the kit's errors, by class, code and status.
import { INTERNAL_ERROR, isUiError, messageOf, type McpUiError } from '../../core/errors.js';
import { asRecord, asString } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import {
  Fault,
  cutOff,
  missingScope,
  signedOut,
  statusFault,
  systemFault,
  unreachable,
  wrongType,
} from '../network/fault.js';
import { isClosed, type SdkClient } from './client.js';

/** SDK 1.32 reports a closed connection and a timeout as if they were a server's JSON-RPC errors. */
const V1_CLOSED = -32000;
const V1_TIMEOUT = -32001;
/** JSON-RPC codes that prove that the tool did not run. Any other can come from inside a tool. */
const NOT_RUN = [-32700, -32600, -32020, -32022];

const WRONG_URL = "Check that this is the server's MCP endpoint, whose path often ends in /mcp.";
const KIT_ROUTES = "That is the kit's own handler, so use api-url in place of mcp-url.";

/** A transport error of SDK v1 carries its HTTP status as `code`. */
export function statusOf(error: unknown): number | undefined {
  const { code, status = Number(code) >= 300 ? code : undefined } = asRecord(error);
  return typeof status === 'number' && !isRpcError(error) ? status : undefined;
}

function isRpcError(error: unknown): boolean {
  const { code, name } = asRecord(error);
  return typeof code === 'number' && (name === 'McpError' || name === 'ProtocolError' || code < -1);
}

function isTimeout(error: unknown): boolean {
  const { code, data } = asRecord(error);
  return code === 'REQUEST_TIMEOUT' || (code === V1_TIMEOUT && 'timeout' in asRecord(data));
}

/** The JSON-RPC code, if the server itself answered with this error. */
export function rpcCodeOf(error: unknown, client?: SdkClient): number | undefined {
  const { code } = asRecord(error);
  const isLocal = isTimeout(error) || (code === V1_CLOSED && client && isClosed(client));
  return isRpcError(error) && !isLocal ? (code as number) : undefined;
}

/** Ends an error message with the server's text. Only its owner may see an internal error's. */
export const serverSays = (text: string, rpcCode: unknown, isUsersOwn: boolean): string =>
  rpcCode === INTERNAL_ERROR && !isUsersOwn
    ? '. Its log has the cause.'
    : `: ${text.replace(/(?<![.!?])$/, '.')}`;

export function faultOf(cause: unknown, client?: SdkClient, isUsersOwn = false): Fault {
  if (cause instanceof Fault) return cause;
  const { code, name, data, requiredScope } = asRecord(cause);
  const rpcCode = rpcCodeOf(cause, client);
  if (rpcCode !== undefined) {
    const effect = NOT_RUN.includes(rpcCode) ? 'not-sent' : 'ended';
    const what = rpcCode === INTERNAL_ERROR ? 'had an internal error' : 'refused the request';
    const problem = what + serverSays(messageOf(cause), rpcCode, isUsersOwn);
    return new Fault('server-error', problem, { effect, cause });
  }
  if (code === 'CAPABILITY_NOT_SUPPORTED' && 'key' in asRecord(data)) {
    return new Fault('needs-input', 'asked a question, which only a tool call can answer.', {
      effect: 'ended',
      cause,
    });
  }
  // SDK 2.6 takes this error's `name` from its class, which minifiers rename, so test a field.
  if ('requiredScope' in asRecord(cause)) return missingScope(asString(requiredScope), cause);
  // SDK 1.32 gives `UnauthorizedError` no `name` of its own.
  if ([name, asRecord(cause).constructor?.name].includes('UnauthorizedError'))
    return signedOut(cause);
  if ('submittedMetadata' in asRecord(cause)) {
    const problem = 'has a login server that refused to register a client.';
    return new Fault('sign-in-failed', problem, {
      advice: 'Register one yourself.',
      effect: 'not-sent',
      cause,
    });
  }
  const status = statusOf(cause);
  if (status !== undefined) {
    const isKit = String(asRecord(data).text).startsWith('{"error":{"code":"adapter-failed"');
    return statusFault(status, isKit ? KIT_ROUTES : WRONG_URL, cause);
  }
  if (isTimeout(cause))
    return new Fault('timeout', 'did not answer in time.', {
      advice: 'Check that it is running.',
      cause,
    });
  if (code === 'CLIENT_HTTP_UNEXPECTED_CONTENT' || code === -1)
    return wrongType(asRecord(data).contentType, WRONG_URL, cause);
  if (
    code === 'INVALID_RESULT' ||
    ['ZodError', '$ZodError', 'SyntaxError'].includes(name as string)
  ) {
    const advice = 'Check the server, and any gateway or login in front of it.';
    return new Fault('not-mcp', 'sent an answer that breaks the protocol.', { advice, cause });
  }
  // SDK 2.6 wraps any error that occurs while it negotiates the protocol version.
  if (code === 'ERA_NEGOTIATION_FAILED' && asRecord(cause).cause)
    return faultOf(asRecord(cause).cause, client, isUsersOwn);
  if (!client) return unreachable('not-sent', cause);
  return cause instanceof TypeError ? systemFault(cause) : cutOff(cause);
}

/** Since 2026-07-28, "method not found" comes with HTTP 404. SDK 2.6 reports only the status. */
function rpcErrorIn(cause: unknown): unknown {
  if (statusOf(cause) !== 404) return undefined;
  try {
    const { jsonrpc, error } = asRecord(JSON.parse(String(asRecord(asRecord(cause).data).text)));
    return jsonrpc && isRpcError(error) ? error : undefined;
  } catch {
    return undefined;
  }
}

/** Makes an `McpUiError` whose message has no address, path or stack. Those stay in `cause`. */
export function failureOf(
  server: string,
  given: unknown,
  isCall: boolean,
  client?: SdkClient,
  isUsersOwn = false,
): McpUiError {
  if (isUiError(given)) return given;
  const cause = (client && rpcErrorIn(given)) ?? given;
  const fault = faultOf(cause, client, isUsersOwn);
  // Without a client, the request was never sent.
  return (client ? fault : fault.beforeSending()).toError(
    `Server ${quote(server)}`,
    isCall,
    rpcCodeOf(cause, client),
  );
}
