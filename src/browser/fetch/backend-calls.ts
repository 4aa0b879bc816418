// The page's side of a tool call through the handler: sending it and cancelling it.
import type { Progress } from '@modelcontextprotocol/client';
import type { CallOptions } from '../../core/adapter.js';
import { retryUntilDelivered } from '../../core/call/deliver.js';
import { KIT_STATE, isInputRequired, isWithdrawal } from '../../core/call/input.js';
import { expectResult } from '../../core/clean.js';
import { isEffect, mayBeUndelivered } from '../../core/effect.js';
import { isRefusal, toUiError, type CallEffect } from '../../core/errors.js';
import { CALL_SILENCE_TIMEOUT_MS } from '../../core/limits.js';
import { childOf, onAbort } from '../../core/util/async.js';
import { randomId } from '../../core/util/ids.js';
import type { JsonObject } from '../../core/util/json.js';
import { onDemand } from '../../core/util/on-demand.js';
import { decodeError, type CancelAnswer } from '../../core/wire/routes.js';
import { eventsOf, isEventStream } from '../../mcp/network/events.js';
import { Fault, cutOff } from '../../mcp/network/fault.js';
import { jsonOf, ownError, type Backend } from './backend.js';

const loadQuestionWatch = onDemand('watchQuestion', () => import('./question-watch.js'));

const NO_ANSWER = new Fault('timeout', 'did not answer in time.');

/** Whether sending again is pointless. `not-mcp` means that the backend lacks this optional route. */
const isFinal = (error: unknown): boolean =>
  isRefusal(error) || ['not-mcp', 'expired'].includes(toUiError(error).reason ?? '');

export class BackendCalls {
  readonly #backend: Backend;
  /** For each open elicitation, by `requestState`, the controller that stops `watchQuestion`. */
  readonly #open = new Map<unknown, AbortController>();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  async send(params: JsonObject, options: CallOptions): Promise<unknown> {
    const { requestState } = params;
    this.#open.get(requestState)?.abort();
    if (isWithdrawal(params)) {
      // Withdrawing an elicitation is a short request, so it skips the queue for the browser's
      // connections.
      const body = { ...params, caller: options.caller };
      return retryUntilDelivered(
        (signal) => this.#backend.exchange('tool-call', { body, signal }, resultOf),
        isFinal,
      );
    }
    const result = await this.#call(params, options).catch((error: unknown) => {
      // If the user's answer may not have arrived, its elicitation is still open, so keep watching.
      if (mayBeUndelivered(error)) this.#watch(params, options);
      throw error;
    });
    if (isInputRequired(result))
      this.#watch({ ...params, requestState: result.requestState }, options);
    return result;
  }

  async #call(params: JsonObject, options: CallOptions): Promise<unknown> {
    const { signal, caller, accepts, onProgress, onQueued, onCancel } = options;
    const callId = randomId();
    const body = { ...params, caller, accepts, callId };
    let isSent = false;
    // Cancelling has its own route. The handler cannot treat a closed connection as a cancel, since
    // a proxy may close the connection and repeat the request.
    const cancel = (): void => {
      const effect = isSent ? this.#cancel(callId) : Promise.resolve('not-sent' as const);
      onCancel?.(effect);
    };
    if (signal?.aborted) cancel();
    const stopWatching = onAbort(signal, cancel);

    const send = async (turn: AbortSignal): Promise<unknown> => {
      turn.throwIfAborted();
      isSent = true;
      // This timer covers the wait for the response's headers. After that, missing heartbeats reveal
      // a dead connection.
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
      // The lost response may have been an elicitation. The backend would then keep the tool call
      // open for an answer that never comes, so cancel it.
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
    const effect = await retryUntilDelivered(attempt, isFinal).catch(() => undefined);
    return isEffect(effect) ? effect : 'may-have-run';
  }

  #watch(params: JsonObject, { onQuestionClosed }: CallOptions): void {
    const { requestState } = params;
    if (!String(requestState).startsWith(KIT_STATE)) return;
    const watch = new AbortController();
    this.#open.set(requestState, watch);
    onAbort(watch.signal, () => this.#open.delete(requestState));
    // `watchQuestion` is optional: if its script does not load, the user can still answer.
    loadQuestionWatch()
      .then((watchQuestion) => watchQuestion(this.#backend, params, watch, onQuestionClosed))
      .catch(() => {});
  }
}

async function resultOf(
  response: Response,
  onProgress?: CallOptions['onProgress'],
): Promise<unknown> {
  if (!isEventStream(response)) {
    const answer = await jsonOf(response);
    return isInputRequired(answer) ? answer : expectResult(answer);
  }
  for await (const { event, data } of eventsOf(response)) {
    if (event === 'progress') onProgress?.(JSON.parse(data) as Progress);
    if (event === 'result') return JSON.parse(data);
    if (event === 'error') throw decodeError(JSON.parse(data)) ?? ownError(JSON.parse(data));
  }
  throw cutOff();
}
