// The handler's side of a tool call: running it, cancelling it, and tracking its elicitations.
import type { CallOptions, CallParams, McpAdapter } from '../../core/adapter.js';
import { KIT_STATE, expired, isInputRequired, isWithdrawal } from '../../core/call/input.js';
import { withdraw } from '../../core/call/withdraw.js';
import { refuseIfTooDeep } from '../../core/clean.js';
import { requestEffect } from '../../core/effect.js';
import type { CallEffect } from '../../core/errors.js';
import { DELIVERY_TIMEOUT_MS, HELD_CALL_TTL_MS } from '../../core/limits.js';
import type { CallStore } from '../../core/store/call-store.js';
import { pause } from '../../core/util/async.js';
import { ExpiringMap } from '../../core/util/expiring-map.js';
import { sha256 } from '../../core/util/ids.js';
import { asRecord, asString } from '../../core/util/json.js';
import {
  decodeError,
  encodeError,
  type CancelAnswer,
  type Outcome,
} from '../../core/wire/routes.js';
import { EVENT_STREAM } from '../../mcp/network/events.js';
import { CallLedger, type Listening } from './call-ledger.js';
import type { Identity, RequestContext } from './request-context.js';
import { errorResponse } from './request.js';

const OWNER_MARK = '#owner:';

interface CallDetails extends Pick<CallOptions, 'caller' | 'accepts'> {
  /** Identifies the call, so that a POST which a browser or proxy resends does not run twice. */
  callId?: string;
}

export type CallRequest = CallParams & CallDetails;

interface AllowedCall extends CallDetails {
  params: CallParams;
  adapter: McpAdapter;
  identity: Identity;
}

/** A tool call that is paused on its server until the user answers an elicitation. */
interface OpenQuestion {
  /** Ends the call as the user who made it. */
  withdraw(): Promise<CallEffect>;
  withdrawal?: Promise<CallEffect>;
  server: { hasStoppedWaiting: boolean };
}

/**
 * Appends a hash of the user to a `requestState`, so that any instance can refuse another user's
 * answer to an elicitation.
 */
const markedFor = async (user: string, state = ''): Promise<string> =>
  state + OWNER_MARK + (await sha256([user, state]));

function unmarked(state: string): string {
  const end = state.lastIndexOf(OWNER_MARK);
  return end < 0 ? state : state.slice(0, end);
}

export class CallRoutes {
  readonly #ledger: CallLedger;
  /** Open elicitations by `requestState`, which is unguessable and sent only to the caller. */
  readonly #questions = new ExpiringMap<OpenQuestion>();

  constructor(store: CallStore | undefined) {
    this.#ledger = new CallLedger(store);
  }

  /** Runs an authorized call. The answer is an event stream if the request accepts one, or else JSON. */
  async serve(context: RequestContext, given: CallRequest): Promise<Response> {
    const { caller, accepts, callId, ...params } = given;
    const [adapter, identity] = [await context.adapter(), await context.identity()];
    const call = { caller, accepts, callId, params, adapter, identity };
    const { signal, headers } = context.request;

    if (!headers.get('accept')?.includes(EVENT_STREAM)) {
      const outcome = await this.#run(context, call, { signal });
      return 'error' in outcome ? errorResponse(outcome) : Response.json(outcome.result);
    }
    return context.stream(async (send, gone) => {
      // A browser may resend a POST until the response has begun, so send the headers first.
      await pause(0);
      if (gone.aborted) return;
      const outcome = await this.#run(context, call, {
        signal: gone,
        onProgress: (progress) => send('progress', progress),
      });
      if ('error' in outcome) send('error', outcome);
      else send('result', outcome.result);
    });
  }

  /** Whether a refused request's tool ran: it may be a proxy's resend of an allowed request. */
  async effectOfRefused(callId: string | undefined): Promise<CallEffect> {
    return callId && (await this.#ledger.mayKnow(callId)) ? 'may-have-run' : 'not-sent';
  }

  async cancel(context: RequestContext, callId: string): Promise<CancelAnswer> {
    const outcome = await this.#ledger.cancel(callId, (await context.identity()).sender);
    if (!outcome) return { isUnknown: true };
    if ('error' in outcome) return { effect: requestEffect(decodeError(outcome)) };
    if (!isInputRequired(outcome.result)) return { effect: 'ended' };
    // The server sent an elicitation just as the page cancelled, so nobody will answer it.
    return { effect: await this.#withdraw(outcome.result.requestState) };
  }

  /**
   * Ends a call whose elicitation the page has given up on. It returns nothing for any other request,
   * or if this instance does not hold the call.
   */
  withdraw(params: CallParams): Promise<object> | undefined {
    if (!isWithdrawal(params)) return undefined;
    return this.#withdraw(params.requestState)?.then((effect) => ({ content: [], effect }));
  }

  isClosed(state: string): boolean {
    return !!this.#questions.get(unmarked(state))?.server.hasStoppedWaiting;
  }

  #withdraw(given = ''): Promise<CallEffect> | undefined {
    const state = unmarked(given);
    const question = this.#questions.get(state);
    if (!question) return undefined;
    // Keep the entry briefly, so that a page which lost this response can ask again.
    this.#questions.set(state, question, DELIVERY_TIMEOUT_MS);
    return (question.withdrawal ??= question.withdraw());
  }

  #run(context: RequestContext, call: AllowedCall, listening: Listening): Promise<Outcome> {
    const { callId, params, identity } = call;
    const work = (options: Listening): Promise<Outcome> =>
      context.outcomeOf(this.#send(call, context.ownerOf(identity), options), options.signal);
    if (!callId) return work(listening);
    return this.#ledger
      .once({ callId, params, ...identity }, work, listening, (error) => context.log(error))
      .catch((error: unknown) => encodeError(context.report(error, listening.signal)));
  }

  async #send(
    call: AllowedCall,
    owner: string | undefined,
    listening: Listening,
  ): Promise<unknown> {
    const { adapter, caller, accepts, identity } = call;
    const params = await paramsOwnedBy(owner, call.params);
    const server = { hasStoppedWaiting: false };
    const onQuestionClosed = (): void => void (server.hasStoppedWaiting = true);
    const options = { ...listening, ...identity, caller, accepts, onQuestionClosed };
    const answered = params.requestState ?? '';
    const result: unknown = await adapter.callTool(params, options).catch((error: unknown) => {
      if (requestEffect(error) !== 'not-sent') this.#questions.delete(answered);
      throw error;
    });
    this.#questions.delete(answered);
    if (!isInputRequired(result)) return refuseIfTooDeep(result);

    const state = asString(result.requestState);
    if (state?.startsWith(KIT_STATE)) {
      const end = withdrawerOf(call, state);
      this.#questions.set(state, { server, withdraw: end }, HELD_CALL_TTL_MS);
    }
    const requestState = owner === undefined ? state : await markedFor(owner, state);
    return refuseIfTooDeep({ ...asRecord(result), requestState });
  }
}

/** Strips the user hash from `requestState`. Throws if the state belongs to another user. */
async function paramsOwnedBy(user: string | undefined, params: CallParams): Promise<CallParams> {
  const { server, requestState: given } = params;
  if (given === undefined || (user === undefined && !given.includes(OWNER_MARK))) return params;
  const state = unmarked(given);
  if (user === undefined || given !== (await markedFor(user, state))) throw expired(server);
  return { ...params, requestState: state || undefined };
}

/** A function of its own, so that the closure does not keep the call's arguments in memory. */
function withdrawerOf(
  { adapter, caller, identity, params: { server, name } }: AllowedCall,
  requestState: string,
): () => Promise<CallEffect> {
  const asked = { resultType: 'input_required', requestState } as const;
  return () => withdraw(adapter, { server, name }, asked, { caller, ...identity });
}
