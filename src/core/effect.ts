// After a call fails or is cancelled, its user must decide whether to run it again. Told "it did
// not run" when it did, they pay twice. A transport reports on one request of a call, `callThrough`
// combines those reports into the call's effect, and only this file words it.
import { toUiError, type CallEffect, type McpUiError } from './errors.js';

/** A call's effect, or `cancelling` while the server has yet to confirm a cancel. */
export type Ending = CallEffect | 'cancelling';

/** A sentence and a card label for each ending. They are among the elements' UI strings. */
export const ENDING_WORDS = {
  'effect-not-sent': 'The tool did not run.',
  'effect-may-have-run': 'The tool may have run, and may still be running.',
  'effect-ended': 'The tool may have run, and is no longer running.',
  'effect-cancelled': 'The call was cancelled. The tool may have run, in part or in full.',
  'effect-cancelling': 'Asking the server to stop the tool…',
  callCancelled: 'The call was cancelled.',
  cancelUnconfirmed: 'The server did not confirm that it has stopped.',
  'ending-not-sent': 'Not run',
  'ending-may-have-run': 'May be running',
  'ending-ended': 'Cancelled',
  'ending-cancelled': 'Cancelled',
  'ending-cancelling': 'Cancelling',
};

const EFFECTS: CallEffect[] = ['not-sent', 'may-have-run', 'ended', 'cancelled'];

export const isEffect = (value: unknown): value is CallEffect =>
  EFFECTS.includes(value as CallEffect);

export const sentenceFor = (effect: CallEffect): string => ENDING_WORDS[`effect-${effect}`];

/** A tool call's effect, from its last request's. If the tool had begun, `not-sent` is untrue. */
export const callEffect = (request: CallEffect, hadBegun: boolean): CallEffect =>
  hadBegun && request === 'not-sent' ? 'may-have-run' : request;

/** These codes mean that the tool was never reached, whoever throws them. */
const BEFORE_THE_TOOL = ['unknown-tool', 'ambiguous-tool', 'tool-not-allowed'];

/** The effect that an adapter's error proves. Without proof, the tool may have run. */
export function requestEffect(failure: unknown): CallEffect {
  const { effect, code } = toUiError(failure);
  return effect ?? (BEFORE_THE_TOOL.includes(code) ? 'not-sent' : 'may-have-run');
}

/** These usually mean that the request never reached the tool, but a browser cannot prove it. */
const LIKELY_UNDELIVERED = ['unreachable', 'signed-out', 'forbidden', 'rate-limited'];

/** Whether the request probably never arrived, so that the user may be asked to resend it. */
export function mayBeUndelivered(failure: unknown): boolean {
  const effect = requestEffect(failure);
  const isLikely = LIKELY_UNDELIVERED.includes(toUiError(failure).reason ?? '');
  return effect === 'not-sent' || (effect === 'may-have-run' && isLikely);
}

/**
 * The effect that `callError` has put at the end of a message, so that a view can translate that
 * sentence.
 */
export const effectToldBy = ({ message }: McpUiError): CallEffect | undefined =>
  EFFECTS.find((effect) => message.endsWith(` ${sentenceFor(effect)}`));

/** The error's message without the sentence on whether the tool ran. */
export const problemOf = ({ message }: McpUiError): string =>
  EFFECTS.reduce((text, effect) => text.replaceAll(` ${sentenceFor(effect)}`, ''), message);

/** Copies the error, with its class and fields, since one error can end several tool calls. */
function copyOf(error: McpUiError, message: string, effect: CallEffect): McpUiError {
  const copy = Object.assign(new Error('', { cause: error.cause }), error, { message, effect });
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(error) as object) as McpUiError;
}

/** For adapters: sets the effect of one request on its error, but adds no sentence about it. */
export function requestError(failure: unknown, effect: CallEffect): McpUiError {
  const error = toUiError(failure);
  return copyOf(error, problemOf(error), effect);
}

/** The error of a whole call, whose message ends by saying whether the tool ran. */
export function callError(failure: unknown, effect: CallEffect): McpUiError {
  const error = toUiError(failure);
  const problem = problemOf(error).replace(/(?<![.!?])$/, '.');
  return copyOf(error, `${problem} ${sentenceFor(effect)}`, effect);
}
