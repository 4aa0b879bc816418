// Answers a tool call's `input_required` results until it has a final one. It is loaded on demand.
import type { CallParams } from '../adapter.js';
import { callError, mayBeUndelivered } from '../effect.js';
import { McpUiError, errorFor, isUiError, messageOf } from '../errors.js';
import {
  CALL_SILENCE_TIMEOUT_MS,
  MAX_QUESTIONS_PER_ROUND,
  MAX_QUESTION_ROUNDS,
} from '../limits.js';
import { abortable, childOf, onAbort, pause } from '../util/async.js';
import { asRecord, asString, isRecord, plainCopy, type JsonObject } from '../util/json.js';
import { quote } from '../util/text.js';
import { checkQuestion } from './check-question.js';
import {
  INPUT_KINDS,
  isInputRequired,
  needsInput,
  stoppedWaiting,
  type Answer,
  type InputHandlers,
  type InputRequired,
  type SampleParams,
} from './input.js';
import { askUntilSent } from './resend.js';

/** `input_required` with no requests means "come back later". These bound the growing pause. */
const EMPTY_ROUND_MS = { first: 250, max: 5_000 };

export type Continuation = Pick<CallParams, 'inputResponses' | 'requestState'>;

export interface RoundContext {
  inputs: InputHandlers;
  server: string;
  signal: AbortSignal;
  send(continuation: Continuation): Promise<unknown>;
  /** Aborts when the server stops waiting for the latest round's answers. */
  closed(): AbortSignal;
}

/** One elicitation or sampling request. `again` repeats it if its answer failed to send. */
interface Question {
  key: string;
  ask(signal: AbortSignal): Answer<unknown>;
  again?(signal: AbortSignal, failure: McpUiError): Answer<unknown>;
}

export async function answerRounds(first: InputRequired, context: RoundContext): Promise<unknown> {
  let result: unknown = first;
  let rounds = 0;
  let waitedMs = 0;
  while (isInputRequired(result)) {
    const requestState = asString(result.requestState);
    const requests = Object.entries(asRecord(result.inputRequests));
    if (!requests.length) {
      if (waitedMs >= CALL_SILENCE_TIMEOUT_MS) throw neverReady(context);
      const delay = Math.min(Math.max(waitedMs, EMPTY_ROUND_MS.first), EMPTY_ROUND_MS.max);
      await pause(delay, context.signal);
      waitedMs += delay;
      result = await context.send({ requestState });
      continue;
    }
    waitedMs = 0;
    if (++rounds > MAX_QUESTION_ROUNDS)
      throw overLimit(context, `${MAX_QUESTION_ROUNDS} rounds of questions`);
    if (requests.length > MAX_QUESTIONS_PER_ROUND)
      throw overLimit(context, `${MAX_QUESTIONS_PER_ROUND} questions at once`);
    // All are checked before any is asked, so that the user answers nothing in vain.
    const questions = requests.map(([key, request]) => toQuestion(key, asRecord(request), context));
    result = await answerRound(questions, requestState, context);
  }
  return result;
}

function answerRound(
  questions: Question[],
  requestState: string | undefined,
  context: RoundContext,
): Promise<unknown> {
  const answers = new Map<string, JsonObject | undefined>();
  const { key, again } = questions.at(-1)!;
  return askUntilSent(
    async (error) => {
      const failure = error && callError(error, 'may-have-run');
      // After a failed send, only the last request is asked again. The other answers are kept.
      const due = failure
        ? [{ key, ask: (signal: AbortSignal) => again!(signal, failure) }]
        : questions;
      for (const each of due) answers.set(each.key, await answerOf(each.ask, context));
      return Object.fromEntries([...answers].filter(([, answer]) => answer));
    },
    (inputResponses) => context.send({ inputResponses, requestState }),
    (failure) => !!again && mayBeUndelivered(failure),
  );
}

const overLimit = ({ server }: RoundContext, limit: string): McpUiError =>
  new McpUiError('limit-exceeded', `Server ${quote(server)} went over the limit of ${limit}.`);

const neverReady = ({ server }: RoundContext): McpUiError =>
  errorFor(
    'timeout',
    `Server ${quote(server)} has said to come back later for ${CALL_SILENCE_TIMEOUT_MS / 60_000} minutes.`,
  );

function toQuestion(
  key: string,
  { method, params }: JsonObject,
  { server, inputs }: RoundContext,
): Question {
  const { onElicit, onElicitAgain, onSample } = inputs;
  const kind = INPUT_KINDS.get(method);
  if (kind === 'sampling' && onSample)
    return { key, ask: (signal) => onSample(asRecord(params) as SampleParams, { signal }) };
  if (kind !== 'elicitation' || !onElicit) throw needsInput(server);
  const question = checkQuestion(params, server);
  async function checked(answer: unknown): Promise<JsonObject> {
    const { action, content } = asRecord(await answer);
    if (action === 'decline' || action === 'cancel') return { action };
    if (action !== 'accept')
      throw new TypeError('its action must be "accept", "decline" or "cancel"');
    return question.mode === 'url'
      ? { action }
      : { action, content: isRecord(content) ? plainCopy(content) : {} };
  }
  return {
    key,
    ask: (signal) => checked(onElicit(question, { signal })),
    again:
      onElicitAgain && ((signal, failure) => checked(onElicitAgain(question, { signal, failure }))),
  };
}

/** `undefined` if the server stops waiting. The next request then fetches the call's outcome. */
async function answerOf(
  ask: Question['ask'],
  { server, signal, closed }: RoundContext,
): Promise<JsonObject | undefined> {
  if (closed().aborted) return undefined;
  const open = childOf(signal);
  const stopWatching = onAbort(closed(), () => open.abort(stoppedWaiting(server)));
  try {
    signal.throwIfAborted();
    const answer = await abortable(ask(open.signal), open.signal);
    if (isRecord(answer)) return answer;
    throw new TypeError('it must be an object');
  } catch (cause) {
    signal.throwIfAborted();
    if (open.signal.aborted) return undefined;
    if (isUiError(cause)) throw cause;
    const message = `The page failed to answer server ${quote(server)} (${messageOf(cause)}).`;
    throw errorFor('needs-input', message, { cause });
  } finally {
    stopWatching();
    open.release();
  }
}
