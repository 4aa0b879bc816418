// One tool call as a state machine. `transition` is the only code that changes a call, and the only
// code that decides when one call has ended and the next has begun.
import type { CallToolResult, Progress } from '@modelcontextprotocol/client';
import { callError, type Ending } from '../effect.js';
import { errorFor, toPublicError, toUiError, type CallEffect, type McpUiError } from '../errors.js';
import { sameJson, type JsonObject } from '../util/json.js';

/**
 * A call that the kit runs goes `pending`, `preparing`, perhaps `approving`, `running`, and ends
 * `done`, `cancelled` or `failed`. It is `asking` during an elicitation. A call that the host
 * page's code runs goes from `pending` straight to its end.
 */
export type CallStatus =
  'pending' | 'preparing' | 'approving' | 'running' | 'asking' | 'done' | 'cancelled' | 'failed';

export type ViewState = Record<string, unknown> | null;

/** What the host page can set on a frame about a tool call. */
export interface CallData {
  readonly input?: JsonObject;
  readonly partialInput?: JsonObject;
  readonly result?: CallToolResult;
  readonly cancelReason?: string;
  readonly viewState?: ViewState;
  /** Why a tool call that the host page ran has failed. */
  readonly pageError?: McpUiError;
  readonly pageProgress?: Progress;
}

export interface Call extends CallData {
  readonly id: number;
  readonly status: CallStatus;
  readonly progress?: Progress;
  /** Whether the tool has run, as far as the kit knows. Unset if the host page runs the call. */
  readonly effect?: Ending;
  readonly isQueued?: boolean;
  /** Why the kit's own run failed. The app is told only `publicMessage`. */
  readonly failure?: { error: McpUiError; publicMessage: string };
  /** The kit runs this call, and not the page. */
  readonly ranHere?: true;
  /** The app has saved view state, which is then newer than any that the page passes. */
  readonly appSavedState?: true;
  /** The page has cleared `toolInput` or `toolCancelled`, so the next input starts a new call. */
  readonly withdrawn?: { input?: JsonObject };
  /** Begun before the user changed. It does not run until the new user or the host page asks. */
  readonly isInherited?: true;
}

export type CallEvent =
  // From the page.
  | { type: 'retarget'; input: JsonObject | undefined }
  | { type: 'input'; value: JsonObject | undefined }
  | { type: 'partialInput'; value: JsonObject | undefined }
  | { type: 'result'; value: CallToolResult | undefined }
  | { type: 'cancelReason'; value: string | undefined }
  | { type: 'viewState'; value: ViewState | undefined }
  | { type: 'pageError'; value: McpUiError | undefined }
  | { type: 'pageProgress'; value: Progress | undefined }
  | { type: 'approval'; isGiven: boolean }
  | { type: 'repeat'; values: CallData }
  | { type: 'run'; input: JsonObject | undefined }
  | { type: 'cancel'; reason: string }
  // From a run.
  | { type: 'ask' }
  | { type: 'question' }
  | { type: 'send' }
  | { type: 'queue'; isQueued: boolean }
  | { type: 'progress'; progress: Progress }
  | { type: 'succeed'; result: CallToolResult }
  | { type: 'fail'; cause: unknown }
  | { type: 'stopped'; effect: CallEffect }
  // From the app.
  | { type: 'saveState' };

export const FIRST_CALL: Call = { id: 0, status: 'pending' };

export const isUnderWay = ({ status }: Call): boolean =>
  ['preparing', 'approving', 'running', 'asking'].includes(status);

export const errorOf = (call: Call): McpUiError | undefined =>
  call.pageError ?? call.failure?.error;

/** How a cancelled call has ended. For a call that the page runs, the kit takes the page's word. */
export const endingOf = ({ effect }: Call, pageEffect: CallEffect | undefined): Ending =>
  effect ?? pageEffect ?? 'cancelled';

/** Why no result will come, in words that the call's app may read. */
export function endReasonOf({ cancelReason, pageError, failure }: Call): string | undefined {
  // The host page's error text may be private, so the app gets a generic one.
  if (pageError) return 'The call failed.';
  return failure?.publicMessage ?? cancelReason;
}

/** Returns the same object when the event does not apply in the call's status. */
export function transition(call: Call, event: CallEvent): Call {
  switch (event.type) {
    case 'retarget':
      return nextCall(call, event.input);
    case 'input':
      return withInput(call, event.value);
    case 'partialInput': {
      const isNextCall = event.value && (call.withdrawn || call.isInherited);
      return { ...(isNextCall ? nextCall(call) : call), partialInput: event.value };
    }
    case 'result':
      // A result after a `pageError` means that the host page has retried.
      return withOutcome({
        ...(event.value && call.pageError ? secondTry(call) : call),
        result: event.value,
      });
    case 'cancelReason':
      if (event.value !== undefined && isUnderWay(call)) return cancelled(call, event.value);
      return event.value === undefined && !call.input
        ? { ...call, cancelReason: undefined, withdrawn: call.withdrawn ?? {} }
        : withOutcome({ ...call, cancelReason: event.value });
    case 'viewState':
      // A page that clears `viewState` also discards what the app has saved.
      return event.value === undefined && call.viewState
        ? { ...call, viewState: undefined, appSavedState: undefined }
        : { ...call, viewState: event.value };
    case 'pageError':
      return event.value
        ? withPageError(call, event.value)
        : call.pageError
          ? secondTry(call)
          : call;
    case 'pageProgress':
      return { ...call, pageProgress: event.value };
    case 'approval':
      if (event.isGiven) return errorOf(call)?.reason === 'declined' ? secondTry(call) : call;
      return call.status === 'pending'
        ? failed(call, callError(errorFor('declined', 'The call was not approved.'), 'not-sent'))
        : call;
    case 'repeat':
      // The host page set a property to its old value again. A call that has just begun takes it.
      return call.status === 'pending' ? repeated(call, event.values) : call;
    case 'run': {
      const input = event.input ?? call.input ?? {};
      const isNextCall =
        call.status !== 'pending' ||
        call.isInherited ||
        call.withdrawn?.input ||
        !sameJson(input, call.input ?? input);
      const next = isNextCall ? nextCall(call) : call;
      return { ...next, input, status: 'preparing', effect: 'not-sent', ranHere: true };
    }
    case 'cancel':
      return call.status === 'pending' || isUnderWay(call) ? cancelled(call, event.reason) : call;
    case 'stopped':
      return call.effect === 'cancelling' ? { ...call, effect: event.effect } : call;
    case 'ask':
      return call.status === 'preparing' ? { ...call, status: 'approving' } : call;
    case 'question':
      return call.status === 'running' ? { ...call, status: 'asking', progress: undefined } : call;
    case 'send':
      return isUnderWay(call) ? { ...call, status: 'running', effect: 'may-have-run' } : call;
    case 'queue':
      return call.status === 'running' ? { ...call, isQueued: event.isQueued } : call;
    case 'progress':
      return call.status === 'running' ? { ...call, progress: event.progress } : call;
    case 'succeed':
      return call.status === 'running'
        ? { ...call, status: 'done', effect: 'ended', progress: undefined, result: event.result }
        : call;
    case 'fail':
      return isUnderWay(call) ? failed(call, event.cause) : call;
    case 'saveState':
      return { ...call, appSavedState: true };
  }
}

const nextCall = ({ id }: Call, input?: JsonObject): Call => ({
  id: id + 1,
  status: 'pending',
  input,
});

/** A retry gets a new id, which restarts the app: the old one was told that its call had ended. */
const secondTry = (call: Call): Call => ({
  ...nextCall(call, call.input),
  withdrawn: call.withdrawn,
  viewState: call.viewState,
});

function withPageError(call: Call, pageError: McpUiError): Call {
  if (call.result || isUnderWay(call)) return call;
  return { ...call, pageError, status: 'failed', isInherited: undefined };
}

function withInput(call: Call, input: JsonObject | undefined): Call {
  if (!input) return call.input ? withoutInput(call) : call;
  if (sameJson(input, call.input ?? call.withdrawn?.input))
    return { ...call, input, withdrawn: undefined };
  // The first input belongs to this call, even when it comes after the result.
  const isNextCall = call.input || call.withdrawn || call.isInherited;
  return isNextCall ? nextCall(call, input) : { ...call, input };
}

/** Clearing the input abandons a tool call that has not been sent yet. */
function withoutInput(call: Call): Call {
  const isUnsent = call.status === 'preparing' || call.status === 'approving';
  return {
    ...(isUnsent ? nextCall(call) : call),
    input: undefined,
    withdrawn: { input: call.input },
  };
}

/** A result or a cancellation from the page means that the call has run elsewhere. */
function withOutcome(call: Call): Call {
  if (call.status !== 'pending') return call;
  if (call.result) return { ...call, status: 'done', isInherited: undefined };
  if (call.cancelReason === undefined) return call;
  return { ...call, status: 'cancelled', isInherited: undefined };
}

function repeated(call: Call, values: CallData): Call {
  const filled = withOutcome(filledWith(call, values));
  return values.pageError ? withPageError(filled, values.pageError) : filled;
}

const filledWith = (call: Call, values: CallData): Call => ({
  ...call,
  partialInput: call.partialInput ?? values.partialInput,
  result: call.result ?? values.result,
  cancelReason: call.cancelReason ?? values.cancelReason,
  viewState: call.viewState ?? values.viewState,
});

const cancelled = (call: Call, cancelReason: string): Call => ({
  ...call,
  status: 'cancelled',
  effect: call.effect === 'may-have-run' ? 'cancelling' : 'not-sent',
  progress: undefined,
  cancelReason,
});

const failed = (call: Call, cause: unknown): Call => ({
  ...call,
  status: 'failed',
  effect: toUiError(cause).effect ?? call.effect,
  progress: undefined,
  failure: { error: toUiError(cause), publicMessage: toPublicError(cause).message },
});
