// The page's side of a tool call through the handler: sending it, cancelling it, and watching over
// its open questions.
import type { Progress } from '@modelcontextprotocol/client';
import type { CallOptions } from '../../core/adapter.js';
import { childOf, onAbort, pause, withTimeout } from '../../core/async.js';
import {
  HELD_STATE,
  KIT_STATE,
  WITHDRAWN,
  isInputRequired,
  isWithdrawal,
} from '../../core/call/input.js';
import { insist } from '../../core/call/insist.js';
import { expectResult } from '../../core/clean.js';
import { isEffect, mayBeUndelivered } from '../../core/effect.js';
import { isRefusal, toUiError, type CallEffect } from '../../core/errors.js';
import { randomId } from '../../core/ids.js';
import { asRecord, type JsonObject } from '../../core/json.js';
import { CALL_SILENCE_TIMEOUT_MS, HELD_CALL_TTL_MS, READ_TIMEOUT_MS } from '../../core/limits.js';
import { eventsOf, isEventStream } from '../network/events.js';
import { Fault, cutOff } from '../network/fault.js';
import { pageChanges, pageState } from '../network/page.js';
import { jsonOf, type Backend } from './backend.js';
import { decodeError, type CancelAnswer } from './wire.js';

/** How often the backend is asked whether a server still waits for its answer. */
const QUESTION_POLL_MS = 2_000;

const NO_ANSWER = new Fault('timeout', 'did not answer in time.', '', 'may-have-run');

/** A backend of an earlier release may lack a route, which is `not-mcp`. */
const isFinal = (error: unknown): boolean =>
  isRefusal(error) || ['not-mcp', 'expired'].includes(toUiError(error).reason ?? '');

export class BackendCalls {
  readonly #backend: Backend;
  /** By state, what ends the watch over each open question. */
  readonly #open = new Map<unknown, AbortController>();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  async send(params: JsonObject, options: CallOptions): Promise<unknown> {
    const { requestState } = params;
    this.#open.get(requestState)?.abort();
    if (isWithdrawal(params)) {
      // It is short, so it need not wait its turn behind other calls.
      const body = { ...params, caller: options.caller };
      return insist(
        (signal) => this.#backend.exchange('tool-call', { body, signal }, resultOf),
        isFinal,
      );
    }
    const result = await this.#call(params, options).catch((error: unknown) => {
      // An answer that has not got through leaves its question open.
      if (mayBeUndelivered(error)) void this.#watch(params, options);
      throw error;
    });
    if (isInputRequired(result))
      void this.#watch({ ...params, requestState: result.requestState }, options);
    return result;
  }

  async #call(params: JsonObject, options: CallOptions): Promise<unknown> {
    const { signal, caller, accepts, onProgress, onQueued, onCancel } = options;
    const callId = randomId();
    const body = { ...params, caller, accepts, callId };
    let isSent = false;
    // Closing the connection is not enough: a proxy may do that too, so the handler waits for a repeat.
    const cancel = (): void => {
      const effect = isSent ? this.#cancel(callId) : Promise.resolve('not-sent' as const);
      onCancel?.(effect);
    };
    if (signal?.aborted) cancel();
    const stopWatching = onAbort(signal, cancel);

    const send = async (turn: AbortSignal): Promise<unknown> => {
      turn.throwIfAborted();
      isSent = true;
      // A stream's heartbeats show that it is alive, but only once its answer has begun.
      const request = childOf(turn);
      const timer = setTimeout(() => request.abort(NO_ANSWER), CALL_SILENCE_TIMEOUT_MS);
      const read = (response: Response): Promise<unknown> => {
        clearTimeout(timer);
        return resultOf(response, onProgress);
      };
      return this.#backend
        .exchange('tool-call', { body, signal: request.signal }, read)
        .finally(() => clearTimeout(timer));
    };
    try {
      return await this.#backend.inTurn('tool-call', signal, send, onQueued);
    } catch (error) {
      // The answer that was lost may have been a question, for which the backend now holds the call.
      const isLost = !signal?.aborted && toUiError(error).effect === 'may-have-run';
      if (isLost && isSent && accepts?.length) void this.#cancel(callId);
      throw error;
    } finally {
      stopWatching();
    }
  }

  async #cancel(callId: string): Promise<CallEffect> {
    const attempt = async (signal: AbortSignal): Promise<unknown> => {
      const exchange = { body: { callId }, signal, keepalive: true };
      const answer = await this.#backend.exchange('cancel', exchange, jsonOf<CancelAnswer>);
      if (answer.isUnknown) throw new Error('The call has not reached this instance.');
      return answer.effect;
    };
    const effect = await insist(attempt, isFinal).catch(() => undefined);
    return isEffect(effect) ? effect : 'may-have-run';
  }

  /**
   * While a question is open, the page has no request under way. So the backend cannot see the page
   * go, and the page cannot see the server stop waiting.
   */
  async #watch(params: JsonObject, { onQuestionClosed }: CallOptions): Promise<void> {
    const { requestState } = params;
    if (!String(requestState).startsWith(KIT_STATE)) return;
    const watch = new AbortController();
    const { signal } = watch;
    this.#open.set(requestState, watch);
    const stopWatchingPage = pageChanges.subscribe(() => {
      if (pageState() !== 'cached') return;
      watch.abort();
      const body = { ...params, inputResponses: { [WITHDRAWN]: {} } };
      this.#backend
        .exchange('tool-call', { body, keepalive: true }, (response) => response.text())
        .catch(() => {});
    });
    onAbort(signal, () => {
      stopWatchingPage();
      if (this.#open.get(requestState) === watch) this.#open.delete(requestState);
    });
    if (!onQuestionClosed || !String(requestState).startsWith(HELD_STATE)) return;
    if (await this.#untilClosed(requestState, signal)) onQuestionClosed();
  }

  /** Resolves with `true` when the server stops waiting, unless the signal has aborted first. */
  async #untilClosed(requestState: unknown, signal: AbortSignal): Promise<boolean> {
    for (const end = Date.now() + HELD_CALL_TTL_MS; Date.now() < end;) {
      await pause(QUESTION_POLL_MS, signal);
      if (signal.aborted) return false;
      const ask = (deadline: AbortSignal): Promise<JsonObject> =>
        this.#backend.lookUp('question', { requestState }, deadline, { hasNoRoute: true });
      const answer = await withTimeout(READ_TIMEOUT_MS, 'The backend', signal, ask).catch(() => {});
      const { isClosed, hasNoRoute } = asRecord(answer);
      if (isClosed || hasNoRoute) return !!isClosed;
    }
    return true;
  }
}

async function resultOf(
  response: Response,
  onProgress?: CallOptions['onProgress'],
): Promise<unknown> {
  if (!isEventStream(response)) return expectResult(await jsonOf(response));
  for await (const { event, data } of eventsOf(response)) {
    if (event === 'progress') onProgress?.(JSON.parse(data) as Progress);
    if (event === 'result') return JSON.parse(data);
    if (event === 'error') throw decodeError(JSON.parse(data)) ?? cutOff();
  }
  throw cutOff();
}
