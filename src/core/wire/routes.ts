// The format between `fetchAdapter` and `createHandler`. docs/formats.md describes it.
import { isEffect } from '../effect.js';
import {
  McpUiError,
  isErrorCode,
  isReason,
  type CallEffect,
  type McpUiErrorCode,
  type McpUiErrorReason,
  type SignInTarget,
} from '../errors.js';
import { operationOf, type OPERATIONS, type OperationName } from '../operations.js';
import { asRecord, isRecord } from '../util/json.js';

/** The routes that `authorize` is asked about, by these names. */
export type ActionType =
  'servers' | 'events' | 'answer' | (typeof OPERATIONS)[keyof typeof OPERATIONS]['route'];

/** A backend may leave these routes out, and `fetchAdapter` still works. */
export const OPTIONAL_ROUTES = ['lists', 'app', 'cancel', 'question', 'outcome'] as const;

export type RouteName = ActionType | (typeof OPTIONAL_ROUTES)[number];

/** An operation is a GET only if all of its parameters are text, and so fit in a URL. */
export const methodOf = (name: OperationName): 'GET' | 'POST' =>
  Object.values(operationOf(name).params).every((type) => type.endsWith('text')) ? 'GET' : 'POST';

/**
 * A call streams `progress` and ends with `result` or `error`. `events` streams `change`, and
 * `lists` streams one `list` for each kind and server.
 */
export type StreamEvent = 'progress' | 'result' | 'error' | 'change' | 'list';

export interface WireError {
  error: {
    code: McpUiErrorCode;
    reason?: McpUiErrorReason;
    message: string;
    rpcCode?: number;
    /** Whether this one request ran the tool. A tool call can span several requests. */
    effect?: CallEffect;
    signIn?: SignInTarget;
  };
}

export type Outcome = { result: unknown } | WireError;

/** The `cancel` route's response. `isUnknown`: the call has not reached this backend instance. */
export interface CancelAnswer {
  effect?: CallEffect;
  isUnknown?: true;
}

export function encodeError(error: McpUiError): WireError {
  const { code, reason, message, rpcCode, effect, signIn } = error;
  return { error: { code, reason, message, rpcCode, effect, signIn } };
}

export function decodeError(body: unknown): McpUiError | undefined {
  const { code, reason, message, rpcCode, effect, signIn } = asRecord(asRecord(body).error);
  if (!isErrorCode(code) || typeof message !== 'string') return undefined;
  return new McpUiError(code, message, {
    reason: isReason(reason) ? reason : undefined,
    rpcCode: typeof rpcCode === 'number' ? rpcCode : undefined,
    signIn: isRecord(signIn) ? (signIn as unknown as SignInTarget) : undefined,
    effect: isEffect(effect) ? effect : undefined,
  });
}
