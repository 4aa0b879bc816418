// After a call fails or is cancelled, its user must decide whether to run it again. Told "it did not
// run" when it did, they pay twice. A transport sees only one request of a call, so it reports what
// it saw, `callThrough` adds that up, and only this file puts the sum into words.
import { toUiError, type CallEffect, type McpUiError } from './errors.js';

/** What can be known of a call that was stopped. The server has `cancelling` still to confirm. */
export type Ending = CallEffect | 'cancelling';

const SENTENCES: Record<Ending, string> = {
  'not-sent': 'The tool did not run.',
  'may-have-run': 'The tool may have run, and may still be running.',
  ended: 'The tool may have run, and is no longer running.',
  cancelled: 'The call was cancelled. The tool may have run, in part or in full.',
  cancelling: 'Asking the server to stop the tool…',
};

const LABELS: Record<Ending, string> = {
  'not-sent': 'Not run',
  'may-have-run': 'May be running',
  ended: 'Ended',
  cancelled: 'Cancelled',
  cancelling: 'Cancelling',
};

const keyed = <Prefix extends string>(
  prefix: Prefix,
  words: Record<Ending, string>,
): Record<`${Prefix}${Ending}`, string> =>
  Object.fromEntries(
    Object.entries(words).map(([ending, text]) => [prefix + ending, text]),
  ) as Record<`${Prefix}${Ending}`, string>;

/** The elements' strings for each ending: a sentence, and a label for a card's header. */
export const ENDING_WORDS = { ...keyed('effect-', SENTENCES), ...keyed('ending-', LABELS) };

export const sentenceFor = (effect: CallEffect): string => SENTENCES[effect];

export const isEffect = (value: unknown): value is CallEffect =>
  typeof value === 'string' && value !== 'cancelling' && Object.hasOwn(SENTENCES, value);

/** The effect of a call whose latest request had this one. After a first answer, the tool has begun. */
export const callEffect = (request: CallEffect, hadBegun: boolean): CallEffect =>
  hadBegun && request === 'not-sent' ? 'may-have-run' : request;

/** These codes mean that the tool was never reached, whoever throws them. */
const BEFORE_THE_TOOL = ['unknown-tool', 'ambiguous-tool', 'tool-not-allowed'];

/** What an adapter's error proves about its request. Where it proves nothing, the tool may have run. */
export function requestEffect(failure: unknown): CallEffect {
  const { effect, code } = toUiError(failure);
  return effect ?? (BEFORE_THE_TOOL.includes(code) ? 'not-sent' : 'may-have-run');
}

/** A backend of an earlier release sends no effect, and writes these into its messages. */
const EARLIER_SENTENCES = ['The tool may have run.', 'The tool may have run in part.'];

export const effectIn = (message: string): CallEffect | undefined =>
  message.includes(` ${SENTENCES['not-sent']}`) && !message.includes('may have run')
    ? 'not-sent'
    : undefined;

/** What went wrong, without any word on whether the tool ran. */
export const problemOf = ({ message }: McpUiError): string =>
  [...Object.values(SENTENCES), ...EARLIER_SENTENCES].reduce(
    (text, sentence) => text.replaceAll(` ${sentence}`, ''),
    message,
  );

/** A copy, since one error can end several calls. It keeps its class and its other fields. */
function copyOf(error: McpUiError, message: string, effect: CallEffect): McpUiError {
  const copy = Object.assign(new Error('', { cause: error.cause }), error, { message, effect });
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(error) as object) as McpUiError;
}

/** For an adapter: the error of one request, with what is known of that request. */
export function requestError(failure: unknown, effect: CallEffect): McpUiError {
  const error = toUiError(failure);
  return copyOf(error, problemOf(error), effect);
}

/** The error of a whole call, whose message ends by saying whether the tool ran. */
export function callError(failure: unknown, effect: CallEffect): McpUiError {
  const error = toUiError(failure);
  const problem = problemOf(error).replace(/(?<![.!?])$/, '.');
  return copyOf(error, `${problem} ${SENTENCES[effect]}`, effect);
}
