// The AI SDK ends a request to ask for approval. The answer comes with a later request, in a
// transcript that may be outdated or another user's, so it is checked against the store.
import type { ModelMessage } from 'ai';
import type { CardEnding, Ticket } from '../../core/call/card.js';
import { outcomeOf, type Outcome } from '../../core/call/outcome.js';
import { withDeadlines } from '../../core/store/call-store.js';
import { APPROVAL_TTL_MS, OutcomeLog, UNASKED_TTL_MS } from '../../core/store/outcome-log.js';
import { sha256 } from '../../core/util/ids.js';
import { staleApproval, type CallSetting, type Gate } from '../gate.js';
import type { Plan } from '../toolbox.js';
import { ALWAYS, DECIDED_BEFORE, UNRECORDED } from './wire.js';

export interface GivenApproval {
  id: string;
  reason: string | undefined;
}

/** The user's answer to this tool call's approval request, if the last message holds one. */
export function approvalIn(messages: ModelMessage[], callId: string): GivenApproval | undefined {
  const last = messages.at(-1);
  if (last?.role !== 'tool') return undefined;
  const ids = messages
    .flatMap(({ role, content }) => (role === 'assistant' && Array.isArray(content) ? content : []))
    .flatMap((part) =>
      part.type === 'tool-approval-request' && part.toolCallId === callId ? [part.approvalId] : [],
    );
  const response = last.content
    .filter((part) => part.type === 'tool-approval-response')
    .find(({ approvalId }) => ids.includes(approvalId));
  return response && { id: response.approvalId, reason: response.reason };
}

export class Approvals {
  readonly #gate: Gate;

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  /** Records whose tool call this is. Any call may need it: `toolApproval` can ask about any. */
  async noteCall(plan: Plan, callId: string): Promise<void> {
    if (!this.#gate.hasScope || !plan.tool) return;
    const ttlMs = (await this.#gate.needsApproval(plan)) ? APPROVAL_TTL_MS : UNASKED_TTL_MS;
    await withDeadlines(this.#gate.store).set(await this.#keyOf(plan, callId), 'asked', ttlMs);
  }

  /** Whether `noteCall` recorded this exact tool call, for this user and server address. */
  async wasNoted(plan: Plan, callId: string): Promise<boolean> {
    return !!(await withDeadlines(this.#gate.store).get(await this.#keyOf(plan, callId)));
  }

  /** Uses up an approval without running the tool. An outcome that was stored earlier wins. */
  async close(ticket: Ticket, outcome: Outcome): Promise<Outcome> {
    const log = new OutcomeLog(this.#gate.store, ticket);
    const earlier = (await log.read()).outcome;
    if (earlier) return earlier;
    if (await log.claim({ outcome })) return outcome;
    return (await log.read()).outcome ?? 'may-have-run';
  }

  /** Runs an approved tool call. If another request decided it first, returns that outcome. */
  async runOnce(
    plan: Plan,
    { id, reason }: GivenApproval,
    call: CallSetting,
  ): Promise<CardEnding | Outcome> {
    const gate = this.#gate;
    const log = new OutcomeLog(gate.store, { id, callId: call.id });
    const earlier = (): Promise<Outcome> => log.ended(call.signal).catch(() => 'may-have-run');
    if (reason === DECIDED_BEFORE) return earlier();
    try {
      const isValid = !gate.hasScope || (await this.wasNoted(plan, call.id));
      const isFirst = await log.claim({
        outcome: isValid ? 'may-have-run' : 'withdrawn',
        isLive: isValid,
      });
      if (!isFirst) return await earlier();
      if (!isValid) return staleApproval();
    } catch (cause) {
      console.error(cause);
      return { error: { code: 'adapter-failed', reason: 'store-failed', message: UNRECORDED } };
    }
    log.hold('may-have-run').catch(console.error);
    if (reason === ALWAYS) await gate.remember(plan);
    const ending = await gate.run(plan, call);
    await log.end(outcomeOf(ending));
    return ending;
  }

  async #keyOf(plan: Plan, callId: string): Promise<string> {
    return `mcp-asked:${await sha256([await this.#gate.scopeOf(plan), callId])}`;
  }
}
