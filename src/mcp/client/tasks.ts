// Polls an MCP task (a tool call that runs in the background) to its end, in either protocol
// revision. A failed poll is retried. The tool call that began the task never is.
import { retryUntilDelivered } from '../../core/call/deliver.js';
import { INPUT_KINDS, KIT_STATE, needsInput, type InputRequired } from '../../core/call/input.js';
import {
  INTERNAL_ERROR,
  type McpUiError,
  errorFor,
  isRefusal,
  isUiError,
  toUiError,
} from '../../core/errors.js';
import { abortable, childOf, pause } from '../../core/util/async.js';
import { asRecord, asString, type JsonObject } from '../../core/util/json.js';
import { oneLine, quote } from '../../core/util/text.js';
import { isClosed, send, type SdkClient } from './client.js';
import { isSessionLost, type OwnedConnection } from './connection.js';
import { failureOf, serverSays } from './failure.js';
import type { HeldCall } from './held-call.js';
import type { ServerLink } from './server-link.js';

/** This `requestState` prefix is followed by the task id, so any backend instance can resume. */
export const TASK_STATE = `${KIT_STATE}task:`;
export const TASK_TTL_MS = 3_600_000;
/** The longest time that a timer can wait. */
export const NO_TIMEOUT = 2 ** 31 - 1;

const POLL_MS = { min: 100, usual: 1_000, max: 300_000 };
const MAX_RETRY_DELAY_MS = 10_000;
const POLL_TIMEOUT_MS = 15_000;
const GIVE_UP_MS = 120_000;
const FINAL_STATUSES: unknown[] = ['completed', 'failed', 'cancelled'];
const STATUSES = ['working', 'input_required', ...FINAL_STATUSES];

const isTransient = (error: unknown): boolean =>
  isUiError(error) &&
  error.code === 'adapter-failed' &&
  (error.rpcCode ?? INTERNAL_ERROR) === INTERNAL_ERROR;

/** Keeps a connection open until it is released, even if its user signs out. */
export interface Lease {
  client: SdkClient;
  release(): void;
}

export function leaseOn(client: SdkClient, owned: OwnedConnection | undefined): Lease {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  void owned?.track(released);
  return { client, release };
}

/** Follows one task until it ends, or until it has to return to the caller for input. */
export class Task {
  readonly #link: ServerLink;
  readonly #call: HeldCall;
  readonly #taskId: string;
  readonly #lease: Lease | undefined;
  #polls = 0;
  #intervalMs = POLL_MS.usual;

  /** `lease` is the connection that began the task, if this instance of a backend has it. */
  constructor(link: ServerLink, call: HeldCall, taskId: string, lease: Lease | undefined) {
    this.#link = link;
    this.#call = call;
    this.#taskId = call.taskId = taskId;
    this.#lease = lease;
    call.effect = 'may-have-run';
  }

  async cancel(): Promise<void> {
    const refusal = await this.#deliver('tasks/cancel').then(() => undefined, toUiError);
    if (refusal && refusal.rpcCode === undefined) return;
    // The task may already have ended. A 2025-11-25 server then refuses the cancel, but a
    // 2026-07-28 one accepts it, so ask for the task's status.
    const { status } = asRecord(await this.#deliver('tasks/get').catch(() => undefined));
    if (status === 'completed' || status === 'failed') this.#call.effect = 'ended';
    else if (!refusal || status === 'cancelled') this.#call.effect = 'cancelled';
  }

  #deliver(method: string): Promise<unknown> {
    const request = (client: SdkClient, signal: AbortSignal): Promise<unknown> =>
      send(client, method, { taskId: this.#taskId }, { signal });
    // After a sign-out, only the connection that began the task still has the user's token.
    let first = this.#lease?.client;
    const attempt = async (signal: AbortSignal): Promise<unknown> => {
      if (first && !isClosed(first)) {
        try {
          return await request(first, signal);
        } catch (error) {
          const failure = failureOf(this.#link.id, error, false, first);
          if (!isRefusal(failure) && !isSessionLost(error, first)) throw failure;
          first = undefined;
        }
      }
      return this.#link.use('read', signal, request);
    };
    return retryUntilDelivered(attempt, (error) => !isTransient(error));
  }

  /** Protocol 2025-11-25: `tasks/result` blocks until the end, and carries any elicitation. */
  followLegacy(created: JsonObject): Promise<unknown> {
    return this.#cancelOnFailure(async () => {
      const polling = childOf(this.#call.signal);
      let task = this.#report(created);
      const pollWhile = async (goesOn: (status: unknown) => boolean): Promise<void> => {
        while (goesOn(task.status)) task = await this.#poll(polling.signal);
      };
      try {
        await pollWhile((status) => status === 'working');
        if (task.status === 'cancelled') throw this.#ended(task);
        // From here, polls only report progress, so a failed one is ignored.
        pollWhile((status) => status === 'working' || status === 'input_required').catch(() => {});
        const result = await this.#call.whileWatched(
          this.#request(
            'tasks/result',
            {},
            this.#call.signal,
            (error) => isTransient(error) && (error as McpUiError).rpcCode === undefined,
          ),
        );
        this.#call.effect = 'ended';
        return result;
      } catch (error) {
        throw task.status === 'failed' && task.statusMessage ? this.#ended(task, error) : error;
      } finally {
        polling.abort();
        polling.release();
      }
    });
  }

  /** Protocol 2026-07-28: resolves with the task's result, or with `input_required`. */
  follow(created: JsonObject | undefined, inputResponses: JsonObject = {}): Promise<unknown> {
    const { signal, accepts } = this.#call;
    return this.#cancelOnFailure(async () => {
      if (created) this.#report(created);
      else await this.#answer(inputResponses);
      // The first poll goes out at once, unless the server has just said that the task is working.
      for (let waits = created?.status === 'working'; ; waits = true) {
        const task = await this.#poll(signal, waits);
        if (task.status === 'completed') return task.result;
        if (task.status === 'failed' || task.status === 'cancelled') throw this.#ended(task);
        // A poll may still list the input requests that have just been answered.
        const open = Object.entries(asRecord(task.inputRequests)).filter(
          ([key]) => !Object.hasOwn(inputResponses, key),
        );
        if (task.status !== 'input_required' || !open.length) continue;
        const kinds = open.map(([, request]) => INPUT_KINDS.get(asRecord(request).method));
        if (!kinds.every((kind) => kind && accepts.includes(kind))) throw needsInput(this.#link.id);
        const requestState = (this.#call.waitingTask = TASK_STATE + this.#taskId);
        return {
          resultType: 'input_required',
          inputRequests: Object.fromEntries(open),
          requestState,
        } satisfies InputRequired;
      }
    });
  }

  async #answer(inputResponses: JsonObject): Promise<void> {
    try {
      await this.#request('tasks/update', { inputResponses }, this.#call.signal);
    } catch (error) {
      // The task still waits, so the user can sign in and send the answer again.
      if (isRefusal(error)) {
        this.#call.effect = 'not-sent';
        this.#call.waitingTask = TASK_STATE + this.#taskId;
      }
      throw error;
    }
  }

  /** Cancels the task if polling fails or is aborted, so that it does not run on unobserved. */
  async #cancelOnFailure(follow: () => Promise<unknown>): Promise<unknown> {
    const call = this.#call;
    try {
      call.signal.throwIfAborted();
      return await abortable(follow(), call.signal);
    } catch (error) {
      if (call.effect !== 'may-have-run') throw error;
      // Fail the caller's request now, so that it does not wait for `tasks/cancel`.
      void call.end(error);
      await this.cancel();
      throw error;
    }
  }

  #report(task: JsonObject): JsonObject {
    const { status, statusMessage, pollIntervalMs, pollInterval } = task;
    const asked = Number(pollIntervalMs ?? pollInterval ?? this.#intervalMs) || 0;
    this.#intervalMs = Math.min(Math.max(asked, POLL_MS.min), POLL_MS.max);
    if (FINAL_STATUSES.includes(status)) this.#call.effect = 'ended';
    // Only `working` counts as progress. Progress restarts the timeout, which must still fire if an
    // announced elicitation never arrives.
    else if (status === 'working')
      this.#call.progress({ progress: ++this.#polls, message: asString(statusMessage) });
    return task;
  }

  async #poll(signal: AbortSignal, waits = true): Promise<JsonObject> {
    if (waits) await pause(this.#intervalMs, signal);
    const task = asRecord(await this.#request('tasks/get', {}, signal));
    if (STATUSES.includes(task.status)) return this.#report(task);
    throw errorFor(
      'not-mcp',
      `Server ${quote(this.#link.id)} reported a task with no known status.`,
    );
  }

  async #request(
    method: string,
    params: JsonObject,
    signal: AbortSignal,
    isWorthRepeating = isTransient,
  ): Promise<unknown> {
    const waits = method === 'tasks/result';
    let failingSince: number | undefined;
    for (let delay = this.#intervalMs; ; delay *= 2) {
      const sentAt = Date.now();
      try {
        return await this.#link.use(waits ? 'wait' : 'read', signal, (client, inFlight) =>
          send(
            client,
            method,
            { taskId: this.#taskId, ...params },
            { signal: inFlight, timeout: waits ? NO_TIMEOUT : POLL_TIMEOUT_MS },
          ),
        );
      } catch (error) {
        signal.throwIfAborted();
        // Proxies cut long requests. That is no sign of a failing server, so restart the clock.
        if (Date.now() - sentAt > 2 * POLL_TIMEOUT_MS) failingSince = undefined;
        failingSince ??= Date.now();
        if (!isWorthRepeating(error) || Date.now() - failingSince > GIVE_UP_MS)
          throw lost(error as McpUiError);
        const message = `Server ${quote(this.#link.id)} is not answering. Trying again…`;
        this.#call.progress({ progress: ++this.#polls, message });
      }
      await pause(Math.min(delay, MAX_RETRY_DELAY_MS), signal);
    }
  }

  #ended({ status, statusMessage, error }: JsonObject, cause?: unknown): McpUiError {
    const { code, message = statusMessage } = asRecord(error);
    const rpcCode = typeof code === 'number' ? code : undefined;
    const text = oneLine(asString(message) ?? '', 500);
    const why = text ? serverSays(text, rpcCode, this.#link.isUsersOwn) : '.';
    const what = status === 'cancelled' ? 'stopped the task' : 'reported that the task failed';
    return errorFor('server-error', `Server ${quote(this.#link.id)} ${what}${why}`, {
      cause: cause ?? error,
      rpcCode,
    });
  }
}

/** Reports a failed poll as `interrupted`: `rate-limited` would imply the tool never ran. */
const lost = (cause: McpUiError): McpUiError =>
  cause.code === 'adapter-failed' && cause.rpcCode === undefined
    ? errorFor('interrupted', cause.message, { cause })
    : cause;
