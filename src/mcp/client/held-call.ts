// Before 2026-07-28, a server sends an elicitation or sampling request while the call is still open.
// The caller gets `input_required`, as in the later protocol, and the call is held here until the
// answers come.
import type { Progress } from '@modelcontextprotocol/client';
import type { CallOptions, CallParams } from '../../core/adapter.js';
import {
  HELD_STATE,
  INPUT_KINDS,
  expired,
  needsInput,
  type InputRequired,
} from '../../core/call/input.js';
import { requestError } from '../../core/effect.js';
import { McpUiError, errorFor, type CallEffect } from '../../core/errors.js';
import {
  CALL_SILENCE_TIMEOUT_MS,
  DELIVERY_TIMEOUT_MS,
  HELD_CALL_TTL_MS,
  MB,
} from '../../core/limits.js';
import { abortable, onAbort, pause, within } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { ExpiringMap } from '../../core/util/expiring-map.js';
import { randomId } from '../../core/util/ids.js';
import { sizeOf, type JsonObject } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';

export interface ServerRequest {
  method: string;
  params?: JsonObject;
}

interface Question {
  request: ServerRequest;
  answer(response: unknown): void;
}

/** A tool call that is running on its server. It outlives each request of its caller. */
export class HeldCall {
  readonly id = randomId();
  readonly params: CallParams;
  readonly user: string | undefined;
  readonly accepts: NonNullable<CallOptions['accepts']>;
  /** Resolves when the call is over, however it ends. */
  readonly ended: Promise<void>;
  taskId: string | undefined;
  /** The `requestState` of this call's task, while that task waits for the user's input. */
  waitingTask: string | undefined;
  /** What the server has been seen to do with the call so far. */
  effect: CallEffect = 'not-sent';
  /** The server gave up on its latest elicitation or sampling request before it was answered. */
  hasMissedAnswer = false;

  readonly #controller = new AbortController();
  readonly #outcome: Promise<unknown>;
  readonly #questions = new Map<string, Question>();
  readonly #asked = new Emitter<void>();
  /** The options of the caller's latest request. */
  #caller: CallOptions;
  #isListening = false;
  #asks = 0;
  #silence: ReturnType<typeof setTimeout> | undefined;
  #isWatched = false;

  constructor(params: CallParams, options: CallOptions, run: (call: HeldCall) => Promise<unknown>) {
    this.params = params;
    this.user = options.user;
    this.accepts = options.accepts ?? [];
    this.#caller = options;
    this.#outcome = run(this);
    // The call may end while the user is still answering. Its outcome is kept for the caller's next
    // request.
    this.ended = this.#outcome.catch(() => {}).then(() => this.#closeQuestions());
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get isAsking(): boolean {
    return this.#questions.size > 0;
  }

  /** Cancels the call. Resolves when the server has been told, or could not be. */
  async end(reason?: unknown): Promise<CallEffect> {
    this.#controller.abort(reason);
    await within(DELIVERY_TIMEOUT_MS, this.ended);
    return this.effect;
  }

  progress(progress: Progress): void {
    this.#restartSilence();
    if (this.#isListening) this.#caller.onProgress?.(progress);
  }

  readonly onQueued = (isQueued: boolean): void => this.#caller.onQueued?.(isQueued);

  /** Times the call out if its server goes silent. The timer stops while input is awaited. */
  async whileWatched<T>(request: Promise<T>): Promise<T> {
    this.#isWatched = true;
    this.#restartSilence();
    return request.finally(() => {
      this.#isWatched = false;
      this.#restartSilence();
    });
  }

  /**
   * Passes on an elicitation or sampling request, and resolves with the answer. `withdrawn` aborts
   * if the server gives up. `maxBytes` caps all open requests, which stay in memory for long.
   */
  async ask(
    request: ServerRequest,
    withdrawn: AbortSignal | undefined,
    maxBytes: number,
  ): Promise<unknown> {
    const kind = INPUT_KINDS.get(request.method);
    if (!kind || !this.accepts.includes(kind)) void this.end(needsInput(this.params.server));
    if (sizeOf([request, ...this.#questions.values()]) > maxBytes) {
      const message = `The open questions of server ${quote(this.params.server)} are over the limit of ${maxBytes / MB} MB.`;
      void this.end(new McpUiError('limit-exceeded', message));
    }
    const key = String(++this.#asks);
    this.hasMissedAnswer = false;
    const answered = new Promise((answer) => this.#questions.set(key, { request, answer }));
    this.#restartSilence();
    this.#asked.emit();
    try {
      return await abortable(abortable(answered, withdrawn), this.signal);
    } catch (error) {
      this.hasMissedAnswer = !this.signal.aborted;
      this.#closeQuestions();
      if (kind === 'elicitation') return { action: 'cancel' };
      throw new Error('The call has ended.', { cause: error });
    } finally {
      this.#questions.delete(key);
      this.#restartSilence();
    }
  }

  answer(responses: JsonObject): void {
    for (const [key, question] of this.#questions) {
      if (!Object.hasOwn(responses, key)) continue;
      this.#questions.delete(key);
      question.answer(responses[key]);
    }
  }

  /** Waits for the tool's result, or for the server to ask for input. */
  async listen(options: CallOptions): Promise<{ result: unknown } | { inputRequests: JsonObject }> {
    const { signal, onCancel } = options;
    const stop = onAbort(signal, () => {
      const effect = this.end(signal?.reason);
      onCancel?.(effect);
    });
    this.#caller = options;
    this.#isListening = true;
    const ended = this.#outcome.then((result) => ({ result }));
    try {
      for (;;) {
        // `pause(0)` lets requests that the server sent together reach the caller together.
        const asked = Promise.resolve(this.#questions.size || this.#asked.next()).then(() =>
          pause(0),
        );
        const outcome = await abortable(Promise.race([ended, asked]), this.signal);
        if (outcome) return outcome;
        const open = [...this.#questions].map(([key, { request }]) => [key, request]);
        if (open.length) return { inputRequests: Object.fromEntries(open) as JsonObject };
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw requestError(error, this.effect);
    } finally {
      ended.catch(() => {});
      this.#isListening = false;
      stop();
    }
  }

  #closeQuestions(): void {
    if (!this.#isListening) this.#caller.onQuestionClosed?.();
  }

  #restartSilence(): void {
    clearTimeout(this.#silence);
    if (!this.#isWatched || this.#questions.size) return;
    this.#silence = setTimeout(() => {
      const message = `Server ${quote(this.params.server)} did not answer in time.`;
      void this.end(errorFor('timeout', message));
    }, CALL_SILENCE_TIMEOUT_MS);
  }
}

/** Tool calls that wait for input. Each `requestState` is unguessable, works once, and expires. */
export class HeldCalls {
  readonly #byState = new ExpiringMap<HeldCall>(
    (call) => void call.end(expired(call.params.server)),
  );

  /** The call's result, or `input_required` with the `requestState` that resumes the call. */
  async next(call: HeldCall, options: CallOptions): Promise<unknown> {
    const outcome = await call.listen(options);
    if ('result' in outcome) return outcome.result;
    const requestState = HELD_STATE + randomId();
    this.#byState.set(requestState, call, HELD_CALL_TTL_MS);
    return { resultType: 'input_required', ...outcome, requestState } satisfies InputRequired;
  }

  take({ server, name, requestState = '' }: CallParams, user: string | undefined): HeldCall {
    const call = this.#byState.get(requestState);
    const isOwner = call?.user === undefined || call.user === user;
    if (!call || !isOwner || call.params.server !== server || call.params.name !== name)
      throw expired(server);
    this.#byState.delete(requestState);
    return call;
  }
}
