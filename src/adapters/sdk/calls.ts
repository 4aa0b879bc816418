// Sends a tool call, and makes its questions and tasks look the same for every server.
import type { CallOptions, CallParams } from '../../core/adapter.js';
import { KIT_STATE, WITHDRAWN, needsInput, type InputRequired } from '../../core/call/input.js';
import { errorFor, messageOf } from '../../core/errors.js';
import { asArray, asRecord, asString, type JsonObject } from '../../core/json.js';
import { declaredParams } from '../../core/operations.js';
import { collectPages } from '../../core/paging.js';
import { quote } from '../../core/text.js';
import { isModern, send, type SdkClient } from './client.js';
import { rpcCodeOf } from './failure.js';
import { headersFor } from './header-params.js';
import { HELD_STATE, HeldCall, HeldCalls, expired } from './held-call.js';
import { CALL_HEADER, QuestionRouter, UNROUTED } from './question-router.js';
import { lookUp } from './requests.js';
import type { ServerLink } from './server-link.js';
import { NO_TIMEOUT, TASK_STATE, TASK_TTL_MS, Task } from './tasks.js';
import { needsOf } from './tool-index.js';
import { capabilitiesOf, hasHandler } from './workarounds.js';

const HEADER_MISMATCH = -32020;
const MISSING_CAPABILITY = -32021;
/** An older server's way to say: have the user visit these URLs, then call again. */
const URL_REQUIRED = -32042;
const CALL_AGAIN_STATE = `${KIT_STATE}again`;
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
const NO_RESULT = { content: [] };
const INPUT_METHODS = ['elicitation/create', 'sampling/createMessage', 'roots/list'];

export class ToolCalls {
  readonly #held = new HeldCalls();

  async call(link: ServerLink, params: CallParams, options: CallOptions): Promise<unknown> {
    options.signal?.throwIfAborted();
    const { requestState = '', inputResponses = {}, ...first } = params;
    const isWithdrawn = Object.hasOwn(inputResponses, WITHDRAWN);
    const start = (sent: CallParams, run: (call: HeldCall) => Promise<unknown>): Promise<unknown> =>
      this.#held.next(new HeldCall(sent, options, run), options);

    if (requestState.startsWith(HELD_STATE)) {
      const call = this.#held.take(params, options.sender);
      if (isWithdrawn) call.end();
      else call.answer(inputResponses);
      return isWithdrawn ? NO_RESULT : this.#held.next(call, options);
    }
    if (requestState.startsWith(TASK_STATE)) {
      return start(first, async (call) => {
        const task = new Task(link, call, requestState.slice(TASK_STATE.length));
        return isWithdrawn
          ? task.cancel().then(() => NO_RESULT)
          : task.follow(undefined, inputResponses);
      });
    }
    if (isWithdrawn) return NO_RESULT;
    if (requestState !== CALL_AGAIN_STATE) {
      if (requestState.startsWith(KIT_STATE)) throw expired(link.id);
      return start(params, (call) => run(link, call));
    }
    if (Object.values(inputResponses).every((response) => asRecord(response).action === 'accept')) {
      return start(first, (call) => run(link, call));
    }
    throw errorFor(
      'declined',
      `Server ${quote(link.id)} needs you to visit its page first, so the tool did not run.`,
    );
  }
}

async function run(link: ServerLink, call: HeldCall): Promise<unknown> {
  let stopRouting: (() => void) | undefined;
  try {
    const kind = call.accepts.length ? 'call-that-may-ask' : 'call';
    const answer = await link.use(kind, call.signal, (client, signal) => {
      stopRouting?.();
      stopRouting = isModern(client) ? undefined : QuestionRouter.of(client).add(call);
      return sendCall(client, call, signal);
    });
    const result = await resultOf(link, call, answer);
    // A tool that lets the refusal of its question through has failed for that reason.
    const { isError, content } = asRecord(result);
    if (
      isError &&
      asArray(content).some((block) => asString(asRecord(block).text)?.includes(UNROUTED))
    )
      throw unrouted(link.id);
    return result;
  } finally {
    stopRouting?.();
  }
}

async function resultOf(link: ServerLink, call: HeldCall, answer: unknown): Promise<unknown> {
  const { resultType, taskId, task, content } = asRecord(answer);
  if (resultType === 'task' && typeof taskId === 'string')
    return new Task(link, call, taskId).follow(asRecord(answer));
  const olderId = asArray(content).length ? undefined : asString(asRecord(task).taskId);
  return olderId === undefined ? answer : new Task(link, call, olderId).followOlder(asRecord(task));
}

const unrouted = (server: string, cause?: unknown): Error =>
  errorFor(
    'needs-input',
    `Server ${quote(server)} asked a question that was refused. ${UNROUTED} The tool may have run in part. Retry when the other calls have ended.`,
    { cause },
  );

async function sendCall(client: SdkClient, call: HeldCall, signal: AbortSignal): Promise<unknown> {
  const { server, name, requestState, inputResponses } = call.params;
  // To an older server this would be a new call, and the tool would run a second time.
  if (!isModern(client) && (requestState ?? inputResponses) !== undefined) throw expired(server);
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
    return await sendOnce(client, call, signal).catch(async (error: unknown) => {
      if (rpcCodeOf(error) !== HEADER_MISMATCH || !isModern(client)) throw error;
      // The server refused the call unrun, because the tool's headers were unknown or have changed.
      await listTools();
      return sendOnce(client, call, signal);
    });
  } catch (error) {
    return questionsIn(error, call);
  }
}

function sendOnce(client: SdkClient, call: HeldCall, signal: AbortSignal): Promise<unknown> {
  const params = declaredParams('callTool', call.params);
  const { headerParams, needsTask } = needsOf(client, call.params.name) ?? {};
  // If the page has handlers of its own, the SDK puts a newer server's questions to those.
  const isOurs = isModern(client) && !INPUT_METHODS.some((method) => hasHandler(client, method));
  if (isModern(client)) client.acceptResultType('tools/call', 'task');
  if (isOurs)
    params._meta = { ...asRecord(params._meta), [CAPABILITIES_KEY]: capabilitiesFor(client, call) };
  if (needsTask) params.task = { ttl: TASK_TTL_MS };
  const marked = QuestionRouter.of(client).knowsOrigins ? { [CALL_HEADER]: call.id } : undefined;
  return call.whileWatched(
    send(client, 'tools/call', params, {
      signal,
      headers: headerParams ? headersFor(headerParams, params.arguments) : marked,
      allowInputRequired: isOurs && call.accepts.length > 0,
      // Progress is always asked for, since it is what keeps a long call from timing out.
      onprogress: (progress) => call.progress(progress),
      // The SDK's own timeout would go on running while the user is being asked.
      timeout: NO_TIMEOUT,
    }),
  );
}

/** A newer server is told with each call what this caller can answer. */
function capabilitiesFor(client: SdkClient, { accepts }: HeldCall): JsonObject {
  const { elicitation, sampling = {}, ...others } = capabilitiesOf(client);
  return {
    ...others,
    ...(accepts.includes('elicitation') && { elicitation }),
    ...(accepts.includes('sampling') && { sampling }),
  };
}

/** The questions that an error stands for. Any other error is thrown again. */
function questionsIn(error: unknown, { params: { server }, accepts }: HeldCall): InputRequired {
  const { code, data } = asRecord(error);
  const urls = code === URL_REQUIRED ? asArray(asRecord(data).elicitations) : [];
  if (urls.length && accepts.includes('elicitation')) {
    const requests = urls.map((params) => ({ method: 'elicitation/create', params }));
    return {
      resultType: 'input_required',
      inputRequests: Object.fromEntries(requests.entries()),
      requestState: CALL_AGAIN_STATE,
    };
  }
  if (urls.length || code === MISSING_CAPABILITY || code === 'CAPABILITY_NOT_SUPPORTED')
    throw needsInput(server, error);
  throw messageOf(error).includes(UNROUTED) ? unrouted(server, error) : error;
}
