// The format between `fetchAdapter` and `createHandler`. docs/adapters.md describes it.
import { callEffect, callError, effectIn, isEffect, requestError } from '../../core/effect.js';
import {
  McpUiError,
  isErrorCode,
  isReason,
  type CallEffect,
  type McpUiErrorCode,
  type McpUiErrorReason,
  type SignInTarget,
} from '../../core/errors.js';
import { asRecord, isRecord } from '../../core/json.js';
import { OPERATION_NAMES, operationOf, type OPERATIONS } from '../../core/operations.js';

/** The routes that `authorize` is asked about, by these names. */
export type ActionType =
  'servers' | 'events' | 'answer' | (typeof OPERATIONS)[keyof typeof OPERATIONS]['route'];

/** A page also works with a backend that lacks these. */
export const OPTIONAL_ROUTES = ['lists', 'app', 'cancel', 'question', 'outcome'] as const;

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
  ['question', 'POST'],
  ['answer', 'POST'],
  ['outcome', 'POST'],
]) as Record<Route, 'GET' | 'POST'>;

/**
 * A call streams `progress` and ends with `result` or `error`. `events` streams `change`, and
 * `lists` streams one `list` for each kind and server, and with `watch`, any `change` during its first second.
 */
export type StreamEvent = 'progress' | 'result' | 'error' | 'change' | 'list';

export interface WireError {
  error: {
    code: McpUiErrorCode;
    reason?: McpUiErrorReason;
    message: string;
    rpcCode?: number;
    /** What became of this one request. */
    effect?: CallEffect;
    signIn?: SignInTarget;
  };
}

export type Outcome = { result: unknown } | WireError;

/** What `cancel` answers. `isUnknown`: the call has not arrived, or another instance has it. */
export interface CancelAnswer {
  effect?: CallEffect;
  isUnknown?: true;
}

export function encodeError(error: McpUiError): WireError {
  const { code, reason, message, rpcCode, effect, signIn } = error;
  return { error: { code, reason, message, rpcCode, effect, signIn } };
}

/** A page of an earlier release shows a message as it is, so it must say whether the tool ran. */
export function withSentence(body: WireError, hadBegun: boolean): WireError {
  const { effect } = body.error;
  if (!effect) return body;
  const { message } = callError(decodeError(body), callEffect(effect, hadBegun));
  return { error: { ...body.error, message } };
}

export function decodeError(body: unknown): McpUiError | undefined {
  const { code, reason, message, rpcCode, effect, signIn } = asRecord(asRecord(body).error);
  if (!isErrorCode(code) || typeof message !== 'string') return undefined;
  const error = new McpUiError(code, message, {
    reason: isReason(reason) ? reason : undefined,
    rpcCode: typeof rpcCode === 'number' ? rpcCode : undefined,
    signIn: isRecord(signIn) ? (signIn as unknown as SignInTarget) : undefined,
    effect: effectIn(message),
  });
  // A backend that sends the effect has put it into words too, for pages of earlier releases.
  return isEffect(effect) ? requestError(error, effect) : error;
}
