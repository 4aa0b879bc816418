// Runs a model's tool calls without the AI SDK. `run` waits for approvals and elicitation answers.
import type { Card, CardEnding } from '../core/call/card.js';
import { endingFor, outcomeOf } from '../core/call/outcome.js';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import { errorFor, toPublicError, toUiError } from '../core/errors.js';
import { APPROVAL_TTL_MS, OutcomeLog, UNASKED_TTL_MS } from '../core/store/outcome-log.js';
import { awaitAnswer } from '../core/store/question-box.js';
import { randomId } from '../core/util/ids.js';
import { CardFeed, type CardListener } from './card-feed.js';
import { Gate, notRun, staleApproval, type GateOptions } from './gate.js';
import type { Plan, ToolDefinition } from './toolbox.js';

const NOBODY_TO_ASK =
  "This tool needs the user's approval, and nobody can be asked. Give modelTools a user and a store, and give run an onCard.";

export type ModelToolsOptions = GateOptions;

export interface ModelCall {
  id: string;
  name: string;
  /** An object, or the JSON text that the model wrote. */
  arguments?: unknown;
}

export interface RunOptions {
  signal?: AbortSignal;
  /** Gets each state of the card. The tool starts only after a promise from it has resolved. */
  onCard?: CardListener;
}

export interface ModelTools {
  readonly definitions: ToolDefinition[];
  /** Gets approval if needed, and runs the tool. A failure, denial or stop also gives a card. */
  run(call: ModelCall, options?: RunOptions): Promise<Card>;
}

/**
 * The tools that the catalog has now, for any model loop.
 *
 * @example
 * await catalog.refresh();
 * const tools = modelTools(catalog, { user, store }); // tools.definitions go to the provider
 * const card = await tools.run({ id, name, arguments: json }, { signal, onCard: sendToPage });
 */
export function modelTools(catalog: ToolCatalog, options: ModelToolsOptions = {}): ModelTools {
  const gate = new Gate(catalog, options);
  return {
    definitions: gate.toolbox.offered.map(({ definition }) => definition),
    run: (call, runOptions = {}) => new CallRun(gate, call, runOptions).toEnd(),
  };
}

class CallRun {
  readonly #gate: Gate;
  readonly #call: ModelCall;
  readonly #signal: AbortSignal | undefined;
  readonly #plan: Plan;
  readonly #feed: CardFeed;
  readonly #ticket = randomId();
  /** Set if a frame shows the card, and can send the user's answers here through the handler. */
  readonly #inbox: Gate['inbox'];
  #log: OutcomeLog | undefined;

  constructor(gate: Gate, call: ModelCall, { signal, onCard }: RunOptions) {
    this.#gate = gate;
    this.#call = call;
    this.#signal = signal;
    this.#plan = gate.toolbox.plan(call.name, call.arguments);
    this.#feed = new CardFeed(call.id, this.#plan.subject, onCard);
    this.#inbox = onCard && gate.inbox;
  }

  async toEnd(): Promise<Card> {
    const ending = (await this.#prepare().catch(this.#failedToStart)) ?? (await this.#run());
    // Send the final card first, or a frame could read the store's outcome, which has no result.
    const card = await this.#feed.end(ending);
    await this.#log?.end(outcomeOf(ending));
    return card;
  }

  async #prepare(): Promise<CardEnding | undefined> {
    const [gate, inbox, plan, id] = [this.#gate, this.#inbox, this.#plan, this.#ticket];
    const needsApproval = await gate.needsApproval(plan);
    const ttlMs = needsApproval ? APPROVAL_TTL_MS : UNASKED_TTL_MS;
    this.#log = inbox && new OutcomeLog(inbox.store, { id, callId: id }, ttlMs);
    if (!needsApproval) {
      // Store the ticket before sending it: a frame shows an unknown ticket's call as stopped.
      const ticket = await this.#log?.hold('may-have-run').then(() => id, console.error);
      const planNow = await this.#showStart(ticket ?? undefined);
      return (await gate.needsApproval(planNow)) ? staleApproval() : undefined;
    }

    if (!inbox) return notRun(errorFor('needs-input', NOBODY_TO_ASK));
    const scope = await gate.scopeOf(plan);
    const approval = { id, canRemember: gate.canRemember(plan.tool) };
    await this.#log!.hold('withdrawn');
    const { action, content } = await awaitAnswer(inbox.store, {
      id,
      user: inbox.user,
      signal: this.#signal ?? new AbortController().signal,
      show: () => this.#feed.update({ ticket: id, approval }),
    });
    if (action !== 'accept') return endingFor('denied');
    // Record this before the tool runs, so that after a crash the card does not say "did not run".
    await this.#log!.hold('may-have-run');
    const planNow = await this.#showStart(id);
    if (!planNow.tool || (await gate.scopeOf(planNow)) !== scope) return staleApproval();
    if (content?.always === true) await gate.remember(plan);
    return undefined;
  }

  /** Shows the call as started, and plans it again: the server's tools may have changed. */
  async #showStart(ticket: string | undefined): Promise<Plan> {
    await this.#feed.show({ ticket, approval: undefined });
    return this.#gate.toolbox.plan(this.#call.name, this.#call.arguments);
  }

  #run(): Promise<CardEnding> {
    return this.#gate.run(this.#plan, {
      id: this.#call.id,
      signal: this.#signal,
      report: this.#feed.isHeard ? (change): void => this.#feed.update(change) : undefined,
    });
  }

  readonly #failedToStart = (error: unknown): CardEnding => {
    if (this.#signal?.aborted) return endingFor('withdrawn');
    if (toUiError(error).reason !== 'expired') console.error(error);
    return notRun(toPublicError(error));
  };
}
