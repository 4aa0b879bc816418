// Sends a tool call. Whichever protocol revision the server speaks, its elicitations and tasks reach
// the caller as `input_required` results.
import type { CallOptions, CallParams } from '../../core/adapter.js';
import {
  HELD_STATE,
  KIT_STATE,
  expired,
  isContinuation,
  isInputRequired,
  isWithdrawal,
  needsInput,
  stoppedWaiting,
  type InputRequired,
} from '../../core/call/input.js';
import { requestEffect } from '../../core/effect.js';
import { errorFor, messageOf, type CallEffect } from '../../core/errors.js';
import { DELIVERY_TIMEOUT_MS, HELD_CALL_TTL_MS } from '../../core/limits.js';
import { declaredParams } from '../../core/operations.js';
import { collectPages } from '../../core/paging.js';
import { onAbort, pause, within } from '../../core/util/async.js';
import { ExpiringMap } from '../../core/util/expiring-map.js';
import { asArray, asRecord, asString, type JsonObject } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { isModern, send, type SdkClient } from './client.js';
import { Deliveries } from './deliveries.js';
import { failureOf, rpcCodeOf } from './failure.js';
import { headersFor } from './header-params.js';
import { HeldCall, HeldCalls } from './held-call.js';
import { CALL_HEADER, QuestionRouter, UNROUTED } from './question-router.js';
import { lookUp } from './requests.js';
import type { ServerLink } from './server-link.js';
import { NO_TIMEOUT, TASK_STATE, TASK_TTL_MS, Task, leaseOn, type Lease } from './tasks.js';
import { needsOf } from './tool-index.js';
import { capabilitiesOf, hasHandler } from './workarounds.js';

const HEADER_MISMATCH = -32020;
const MISSING_CAPABILITY = -32021;
/** Error code of 2025-11-25 for URL elicitation: the user must visit URLs, then call again. */
const URL_REQUIRED = -32042;
const CALL_AGAIN_STATE = `${KIT_STATE}again`;
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';
/** How long to delay a cancel when the server is probably about to respond. */
const CANCEL_DELAY_MS = 1_000;
const INPUT_METHODS = ['elicitation/create', 'sampling/createMessage', 'roots/list'];

const withdrawn = (effect: CallEffect): JsonObject => ({ content: [], effect });

interface WaitingTask {
  user: string | undefined;
  lease: Lease | undefined;
}

export class ToolCalls {
  readonly #held = new HeldCalls();
  /** The tasks that wait for the user's input, by `requestState`. */
  readonly #waitingTasks = new ExpiringMap<WaitingTask>(({ lease }) => lease?.release());
  readonly #cancelling = new Set<Promise<void>>();

  /** Resolves when the calls that are being cancelled have ended. */
  async afterCancels(): Promise<void> {
    // A call with an open elicitation starts its cancel a moment after its signal aborts.
    await pause(0);
    await Promise.all(this.#cancelling);
  }

  async call(link: ServerLink, params: CallParams, options: CallOptions): Promise<unknown> {
    if (options.signal?.aborted) options.onCancel?.(Promise.resolve('not-sent'));
    options.signal?.throwIfAborted();
    const { requestState = '', inputResponses = {}, ...first } = params;
    const isWithdrawn = isWithdrawal(params);
    const start = (
      sent: CallParams,
      run: (call: HeldCall) => Promise<unknown>,
    ): Promise<unknown> => {
      const call = new HeldCall(sent, options, run);
      if (isWithdrawn) this.#noteCancel(call);
      else onAbort(call.signal, () => this.#noteCancel(call));
      return this.#held.next(call, options);
    };

    if (requestState.startsWith(HELD_STATE)) {
      const call = this.#held.take(params, options.user);
      if (isWithdrawn) return withdrawn(await call.end());
      call.answer(inputResponses);
      return this.#held.next(call, options);
    }
    if (requestState.startsWith(TASK_STATE)) {
      const { user = options.user, lease } = this.#waitingTasks.get(requestState) ?? {};
      if (user !== options.user) throw expired(link.id);
      this.#waitingTasks.delete(requestState);
      return start(first, async (call) => {
        const task = new Task(link, call, requestState.slice(TASK_STATE.length), lease);
        const work = isWithdrawn
          ? task.cancel().then(() => withdrawn(call.effect))
          : task.follow(undefined, inputResponses);
        return work.finally(() => this.#keepOrRelease(lease, call));
      });
    }
    if (isWithdrawn) return withdrawn('ended');
    if (requestState !== CALL_AGAIN_STATE) {
      if (requestState.startsWith(KIT_STATE)) throw expired(link.id);
      return start(params, (call) => this.#run(link, call));
    }
    if (Object.values(inputResponses).every((response) => asRecord(response).action === 'accept')) {
      return start(first, (call) => this.#run(link, call));
    }
    throw errorFor('declined', `Server ${quote(link.id)} needs you to visit its page first.`, {
      effect: 'ended',
    });
  }

  #noteCancel({ ended }: HeldCall): void {
    this.#cancelling.add(ended);
    void ended.then(() => this.#cancelling.delete(ended));
  }

  async #run(link: ServerLink, call: HeldCall): Promise<unknown> {
    let stopRouting: (() => void) | undefined;
    let lease: Lease | undefined;
    try {
      const kind = call.accepts.length ? 'call-that-may-ask' : 'call';
      const answer = await link.use(
        kind,
        call.signal,
        (client, signal, owned) => {
          stopRouting?.();
          lease?.release();
          lease = leaseOn(client, owned);
          stopRouting = isModern(client)
            ? undefined
            : QuestionRouter.of(client).add({
                call,
                user: link.userOf(call),
                onLostAnswer: (error) => void call.end(failureOf(link.id, error, true, client)),
                onBlocked: () => void owned?.retire(),
              });
          return requestTool(link, client, call, signal);
        },
        call.onQueued,
      );
      return explained(await resultOf(link, call, answer, lease), call);
    } finally {
      stopRouting?.();
      this.#keepOrRelease(lease, call);
    }
  }

  /** A task that waits for input keeps its connection open, in case it must be cancelled. */
  #keepOrRelease(lease: Lease | undefined, { waitingTask, user }: HeldCall): void {
    if (waitingTask) this.#waitingTasks.set(waitingTask, { user, lease }, HELD_CALL_TTL_MS);
    else lease?.release();
  }
}

async function resultOf(
  link: ServerLink,
  call: HeldCall,
  answer: unknown,
  lease: Lease | undefined,
): Promise<unknown> {
  const { resultType, taskId, task, content } = asRecord(answer);
  if (resultType === 'task' && typeof taskId === 'string')
    return new Task(link, call, taskId, lease).follow(asRecord(answer));
  const legacyId = asArray(content).length ? undefined : asString(asRecord(task).taskId);
  if (legacyId === undefined) return answer;
  return new Task(link, call, legacyId, lease).followLegacy(asRecord(task));
}

/** Tools seldom mention that their elicitation was refused or timed out, so this adds that. */
function explained(result: unknown, { params: { server }, hasMissedAnswer }: HeldCall): unknown {
  const { isError, content } = asRecord(result);
  const blocks = asArray(content);
  if (isError && blocks.some((block) => asString(asRecord(block).text)?.includes(UNROUTED)))
    throw unrouted(server);
  if (!hasMissedAnswer || isInputRequired(result)) return result;
  const missed = stoppedWaiting(server, result);
  if (isError) throw missed;
  return { ...asRecord(result), content: [...blocks, { type: 'text', text: missed.message }] };
}

const unrouted = (server: string, cause?: unknown): Error =>
  errorFor(
    'needs-input',
    `Server ${quote(server)} asked a question that was refused. ${UNROUTED} Retry. If it recurs, the host's log says what to change.`,
    { cause },
  );

async function requestTool(
  link: ServerLink,
  client: SdkClient,
  call: HeldCall,
  signal: AbortSignal,
): Promise<unknown> {
  const { server, name } = call.params;
  // A server before 2026-07-28 would take a call with `inputResponses` for a new one, and run the
  // tool again.
  if (!isModern(client) && isContinuation(call.params)) throw expired(server);
  const listTools = (): Promise<unknown> =>
    collectPages(
      server,
      'tools',
      (cursor) => lookUp(client, 'listTools', cursor, signal),
      (tool) => [String(asRecord(tool).name), tool],
      signal,
    );
  const mayNeedTask =
    !isModern(client) && client.getServerCapabilities()?.tasks?.requests?.tools?.call;
  if (mayNeedTask && !needsOf(client, name)) await listTools();

  try {
    return await sendOnce(link, client, call, signal).catch(async (error: unknown) => {
      if (rpcCodeOf(error) !== HEADER_MISMATCH || !isModern(client)) throw error;
      // Missing or outdated `Mcp-Param-*` headers: the tool did not run, so relist and retry.
      await listTools();
      return sendOnce(link, client, call, signal);
    });
  } catch (error) {
    return questionsIn(error, call);
  }
}

async function sendOnce(
  link: ServerLink,
  client: SdkClient,
  call: HeldCall,
  signal: AbortSignal,
): Promise<unknown> {
  signal.throwIfAborted();
  const params = declaredParams('callTool', call.params);
  const { headerParams, needsTask } = needsOf(client, call.params.name) ?? {};
  // If the host has set request handlers on its client, SDK 2.6 answers `input_required` through
  // those.
  const kitAnswersQuestions =
    isModern(client) && !INPUT_METHODS.some((method) => hasHandler(client, method));
  if (isModern(client)) client.acceptResultType('tools/call', 'task');
  if (kitAnswersQuestions)
    params._meta = { ...asRecord(params._meta), [CAPABILITIES_KEY]: capabilitiesFor(client, call) };
  if (needsTask) params.task = { ttl: TASK_TTL_MS };
  const marked = QuestionRouter.of(client).knowsOrigins ? { [CALL_HEADER]: call.id } : undefined;
  const deliveries = client.transport && Deliveries.of(client.transport);
  const request = new AbortController();
  let hasProgress = false;
  call.effect = 'may-have-run';
  const answer = send(client, 'tools/call', params, {
    signal: request.signal,
    headers: headerParams ? headersFor(headerParams, params.arguments) : marked,
    allowInputRequired: kitAnswersQuestions && call.accepts.length > 0,
    // Always ask for progress: each notification restarts the timeout of a long tool call.
    onprogress(progress) {
      hasProgress = true;
      call.progress(progress);
    },
    // The timeout of SDK 1.32 and 2.6 keeps running while the user answers an elicitation, so
    // `HeldCall` has its own.
    timeout: NO_TIMEOUT,
  });

  /** How long to delay a cancel. The SDKs drop a response after one, and these cases need it. */
  function waitBeforeCancelMs(): number {
    if (!call.signal.aborted) return 0;
    // Only the response has the task's id, which `tasks/cancel` needs.
    if (needsTask) return DELIVERY_TIMEOUT_MS / 2;
    const mayBeTask = !hasProgress && client.getServerCapabilities()?.extensions?.[TASKS_EXTENSION];
    // A tool usually ends once its elicitation is dismissed. Without a response to prove that, it
    // could still send another, so other users' elicitations here would have to be refused.
    return mayBeTask || (call.isAsking && !link.isUsersOwn) ? CANCEL_DELAY_MS : 0;
  }

  async function cancel(): Promise<void> {
    const waitMs = waitBeforeCancelMs();
    if (waitMs && (await within(waitMs, Promise.allSettled([answer])))) return;
    const isHeard = deliveries?.cancel(request, signal.reason);
    request.abort(signal.reason);
    if ((await isHeard) && !needsTask) call.effect = 'cancelled';
  }

  let cancelling: Promise<void> | undefined;
  const stopWatching = onAbort(signal, () => (cancelling = cancel()));
  try {
    const result = await call.whileWatched(answer);
    call.effect = 'ended';
    return result;
  } catch (error) {
    const effect = requestEffect(failureOf(link.id, error, true, client));
    // The refused request may be SDK 2.6's own follow-up to an `input_required`, in which case the
    // tool has already begun.
    const mayHaveBegun = effect === 'not-sent' && isModern(client) && !kitAnswersQuestions;
    if (!request.signal.aborted && !mayHaveBegun) call.effect = effect;
    throw error;
  } finally {
    stopWatching();
    await cancelling;
  }
}

/** Since 2026-07-28 each request declares capabilities. Keeps those this caller can answer. */
function capabilitiesFor(client: SdkClient, { accepts }: HeldCall): JsonObject {
  const { elicitation, sampling = {}, ...others } = capabilitiesOf(client);
  return {
    ...others,
    ...(accepts.includes('elicitation') && { elicitation }),
    ...(accepts.includes('sampling') && { sampling }),
  };
}

/** Turns a URL elicitation error into `input_required`. Any other error is thrown again. */
function questionsIn(error: unknown, call: HeldCall): InputRequired {
  const { server } = call.params;
  const { code, data } = asRecord(error);
  const urls = code === URL_REQUIRED ? asArray(asRecord(data).elicitations) : [];
  if (urls.length && call.accepts.includes('elicitation')) {
    const requests = urls.map((params) => ({ method: 'elicitation/create', params }));
    return {
      resultType: 'input_required',
      inputRequests: Object.fromEntries(requests.entries()),
      requestState: CALL_AGAIN_STATE,
    };
  }
  if (urls.length || code === MISSING_CAPABILITY || code === 'CAPABILITY_NOT_SUPPORTED')
    throw needsInput(server, error);
  if (call.hasMissedAnswer && call.effect === 'ended') throw stoppedWaiting(server, error);
  throw messageOf(error).includes(UNROUTED) ? unrouted(server, error) : error;
}
