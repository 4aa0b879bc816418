// The format between `fetchAdapter` and `createHandler`. docs/adapters.md describes it.
import {
  McpUiError,
  isErrorCode,
  isReason,
  type McpUiErrorCode,
  type McpUiErrorReason,
} from '../../core/errors.js';
import { asRecord } from '../../core/json.js';
import { OPERATION_NAMES, operationOf, type OPERATIONS } from '../../core/operations.js';

/** The routes that `authorize` is asked about, by these names. */
export type ActionType =
  'servers' | 'events' | (typeof OPERATIONS)[keyof typeof OPERATIONS]['route'];

/** These only save time, so a page also works with a backend that lacks them. */
export const OPTIONAL_ROUTES = ['lists', 'app', 'cancel'] as const;

export type Route = ActionType | (typeof OPTIONAL_ROUTES)[number];

/** The HTTP method of each route. Only parameters that are all text fit in a URL. */
export const ROUTES = Object.fromEntries([
  ['servers', 'GET'],
  ...OPERATION_NAMES.map(operationOf).map(({ route, params }) => [
    route,
    Object.values(params).every((type) => type.endsWith('text')) ? 'GET' : 'POST',
  ]),
  ['events', 'GET'],
  ['lists', 'GET'],
  ['app', 'GET'],
  ['cancel', 'POST'],
]) as Record<Route, 'GET' | 'POST'>;

/**
 * A call streams `progress` and ends with `result` or `error`. `events` streams `change`, and
 * `lists` streams one `list` for each kind and server, and with `watch`, any `change` during its first second.
 */
export type StreamEvent = 'progress' | 'result' | 'error' | 'change' | 'list';

export interface WireError {
  error: { code: McpUiErrorCode; reason?: McpUiErrorReason; message: string; rpcCode?: number };
}

export type Outcome = { result: unknown } | WireError;

export const encodeError = ({ code, reason, message, rpcCode }: McpUiError): WireError => ({
  error: { code, reason, message, rpcCode },
});

export function decodeError(body: unknown): McpUiError | undefined {
  const { code, reason, message, rpcCode } = asRecord(asRecord(body).error);
  if (!isErrorCode(code) || typeof message !== 'string') return undefined;
  return new McpUiError(code, message, {
    reason: isReason(reason) ? reason : undefined,
    rpcCode: typeof rpcCode === 'number' ? rpcCode : undefined,
  });
}
