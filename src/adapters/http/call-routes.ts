// The handler's side of a tool call: running it, cancelling it, and keeping its open questions.
import type { CallParams, McpAdapter } from '../../core/adapter.js';
import type { Ticket } from '../../core/call/card.js';
import {
  KIT_STATE,
  expired,
  isContinuation,
  isInputRequired,
  isWithdrawal,
} from '../../core/call/input.js';
import type { OutcomeReport } from '../../core/call/outcome.js';
import { withdraw } from '../../core/call/withdraw.js';
import { refuseIfTooDeep } from '../../core/clean.js';
import { requestEffect } from '../../core/effect.js';
import type { CallEffect } from '../../core/errors.js';
import { ExpiringMap } from '../../core/expiring-map.js';
import { sha256 } from '../../core/ids.js';
import { asRecord, asString } from '../../core/json.js';
import { DELIVERY_TIMEOUT_MS, HELD_CALL_TTL_MS } from '../../core/limits.js';
import { CallLedger, type Listening } from './call-ledger.js';
import type { CallStore } from './call-store.js';
import { OutcomeLog } from './outcome-log.js';
import { giveAnswer } from './question-box.js';
import type { OperationRequest } from './request.js';
import type { Identity, RequestContext } from './request-context.js';
import { decodeError, encodeError, withSentence, type CancelAnswer, type Outcome } from './wire.js';

const OWNER_MARK = '#owner:';

interface AllowedCall extends Omit<OperationRequest, 'params'> {
  params: CallParams;
  adapter: McpAdapter;
  identity: Identity;
}

/** A call that waits on its server for an answer. */
interface OpenQuestion {
  /** Ends the call as the user who made it. */
  withdraw(): Promise<CallEffect>;
  withdrawal?: Promise<CallEffect>;
  server: { hasStoppedWaiting: boolean };
}

/** The mark travels with the state, so any instance can tell whose question an answer is for. */
const markedFor = async (user: string, state = ''): Promise<string> =>
  state + OWNER_MARK + (await sha256([user, state]));

function unmarked(state: string): string {
  const end = state.lastIndexOf(OWNER_MARK);
  return end < 0 ? state : state.slice(0, end);
}

export class CallRoutes {
  readonly #store: CallStore | undefined;
  readonly #ledger: CallLedger;
  /** By the adapter's state. Nobody can guess one, and only its call's page has been told it. */
  readonly #questions = new ExpiringMap<OpenQuestion>();

  /** `store` is shared with a chat's loop. Only handlers read `ledgerStore`, so it can be sealed. */
  constructor(store: CallStore | undefined, ledgerStore: CallStore | undefined) {
    this.#store = store;
    this.#ledger = new CallLedger(ledgerStore);
  }

  async run(context: RequestContext, call: AllowedCall, listening: Listening): Promise<Outcome> {
    const { callId, params, identity } = call;
    const work = (options: Listening): Promise<Outcome> =>
      context.outcomeOf(this.#send(call, context.ownerOf(identity), options), options.signal);
    const outcome = callId
      ? await this.#ledger
          .once({ callId, params, ...identity }, work, listening, (error) => context.log(error))
          .catch((error: unknown) => encodeError(context.report(error, listening.signal)))
      : await work(listening);
    return 'error' in outcome ? withSentence(outcome, isContinuation(params)) : outcome;
  }

  /** What a refused request has done. It may be a proxy's repeat of one that was allowed. */
  async effectOfRefused(callId: string | undefined): Promise<CallEffect> {
    return callId && (await this.#ledger.mayKnow(callId)) ? 'may-have-run' : 'not-sent';
  }

  /** `authorize` allowed the call when it began, and only its sender can end it. */
  async cancel(context: RequestContext, callId: string): Promise<CancelAnswer> {
    const outcome = await this.#ledger.cancel(callId, (await context.identity()).sender);
    if (!outcome) return { isUnknown: true };
    if ('error' in outcome) return { effect: requestEffect(decodeError(outcome)) };
    if (!isInputRequired(outcome.result)) return { effect: 'ended' };
    // The server asked just as the page cancelled, so nobody will answer.
    return { effect: await this.#withdraw(outcome.result.requestState) };
  }

  /** Returns nothing unless this is a withdrawal, of a question that this instance has passed on. */
  withdraw(params: CallParams): Promise<CallEffect> | undefined {
    return isWithdrawal(params) ? this.#withdraw(params.requestState) : undefined;
  }

  /** Takes the answer to a question that was asked in a chat. */
  async answer(context: RequestContext, given: { id: string; answer: unknown }): Promise<void> {
    const refusal = await context.refusalOf({ type: 'answer' });
    if (refusal) throw refusal;
    await giveAnswer(this.#store, { ...given, user: (await context.identity()).user });
  }

  /** How a chat's call has ended. Only those who have its card know its ticket. */
  async outcome(context: RequestContext, ticket: Ticket): Promise<OutcomeReport> {
    const refusal = await context.refusalOf({ type: 'answer' });
    if (refusal) throw refusal;
    return this.#store ? new OutcomeLog(this.#store, ticket).read() : {};
  }

  isClosed(state: string): boolean {
    return !!this.#questions.get(unmarked(state))?.server.hasStoppedWaiting;
  }

  #withdraw(given = ''): Promise<CallEffect> | undefined {
    const state = unmarked(given);
    const question = this.#questions.get(state);
    if (!question) return undefined;
    // It is kept a little longer, for a page that asks again because it has missed the answer.
    this.#questions.set(state, question, DELIVERY_TIMEOUT_MS);
    return (question.withdrawal ??= question.withdraw());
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

/** The parameters without their owner's mark. It throws if they answer another user's question. */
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
