// A stored transcript can hold calls to removed tools, and calls that never ended. Either fails
// every later turn, so each gets a truthful result here, unless it was just approved to run.
import {
  asSchema,
  convertToModelMessages,
  getToolName,
  isToolUIPart,
  validateUIMessages,
  type DynamicToolUIPart,
  type ModelMessage,
  type Tool,
  type ToolSet,
  type UIMessage,
} from 'ai';
import type { Card } from '../../core/call/card.js';
import { STALE_APPROVAL, endingFor, outcomeOf, type Outcome } from '../../core/call/outcome.js';
import { sentenceFor } from '../../core/effect.js';
import { asArray, asRecord, sameJson, type JsonObject } from '../../core/util/json.js';
import { forModel, modelResult } from '../for-model.js';
import { wellFormedJson } from '../provider-text.js';
import { RequestBudget, newestFirst } from '../request-budget.js';
import { fitAppParts, fitContexts, type AppContexts } from './app-messages.js';
import { modelOutput, type ModelOutput } from './model-output.js';
import {
  cardOf,
  endedAs,
  hasEnded,
  holdsApprovalsBack,
  isUnconfirmed,
  unfinished,
} from './part-card.js';
import { ownerOf, type SdkTools } from './to-tools.js';
import { DECIDED_BEFORE, lastStepOf, ourMetadata, stepsOf, type ToolPart } from './wire.js';

const MAX_NAME_CHARS = 64;
/** The history's share of a request's size limit. The rest is for new tool results. */
const HISTORY_SHARE = 2 / 3;

export interface ToModelMessagesOptions {
  /** The tools of this request: those of `toTools`, and any of your own. */
  tools: ToolSet;
  /** What `handlers.updateModelContext` got last from each app. */
  contexts?: AppContexts;
  /** The `experimental_toolApprovalSecret` of this request, if it has one. */
  secret?: string | Uint8Array;
}

/**
 * A chat's messages for `streamText`, even if some call removed tools or never got a result.
 *
 * @example
 * streamText({ model, tools, messages: await toModelMessages(messages, { tools }) });
 */
export async function toModelMessages(
  messages: readonly unknown[],
  { tools, contexts, secret }: ToModelMessagesOptions,
): Promise<ModelMessage[]> {
  if (!Array.isArray(messages)) throw new TypeError('toModelMessages needs an array of messages.');
  const transcript = new Transcript(tools, messages, secret != null);
  await transcript.decideApprovals();
  const budget = new RequestBudget(HISTORY_SHARE);
  const context = fitContexts(contexts, budget);
  const settled = newestFirst(messages, (message) => transcript.settle(asRecord(message), budget));
  const valid = await validateUIMessages<UIMessage>({ messages: settled, tools });
  const history = await convertToModelMessages(valid, {
    tools: { ...tools, ...transcript.readers },
    ignoreIncompleteToolCalls: true,
  });
  // App context goes before the last user message: the AI SDK looks for approvals at the end.
  const lastTurn = history.map(({ role }) => role).lastIndexOf('user');
  history.splice(Math.max(lastTurn, 0), 0, ...context);
  return history;
}

const identityKey = ({ server, name, isDeferred }: JsonObject): string =>
  JSON.stringify([server, name, isDeferred]);

class Transcript {
  /** Stub tools, by name, that make `convertToModelMessages` keep our outputs unchanged. */
  readonly readers: ToolSet = {};

  readonly #tools: Map<string, Tool>;
  readonly #owner: SdkTools | undefined;
  readonly #namesByIdentity = new Map<string, string>();
  readonly #lastStep: Set<unknown>;
  readonly #needsSignature: boolean;
  /** Each tool call: a card if it has ended, or a part if the AI SDK is to act on its approval. */
  readonly #calls = new Map<ToolPart, Card | ToolPart>();

  constructor(tools: ToolSet, messages: readonly unknown[], needsSignature: boolean) {
    this.#tools = new Map(Object.entries(tools));
    this.#owner = ownerOf(tools);
    this.#lastStep = new Set(lastStepOf(messages));
    this.#needsSignature = needsSignature;
    for (const [name, { metadata }] of this.#tools) {
      const identity = ourMetadata(metadata);
      if (identity) this.#namesByIdentity.set(identityKey(identity), name);
    }
    for (const step of messages.flatMap(stepsOf)) {
      const wasHeldBack = holdsApprovalsBack(step);
      for (const part of step.filter(isCall)) {
        const card = cardOf(part);
        this.#calls.set(part, hasEnded(card) ? card : endedAs(card, unfinished(part, wasHeldBack)));
      }
    }
  }

  /** Passes the last step's approval answers to the AI SDK, and closes all other open ones. */
  async decideApprovals(): Promise<void> {
    const open = [...this.#calls].filter(([part]) => part.approval && isUnconfirmed(part));
    const decide = async ([part, card]: (typeof open)[number]): Promise<unknown> =>
      this.#calls.set(
        part,
        part.state === 'approval-responded' && this.#lastStep.has(part)
          ? await this.#answered(part, card as Card)
          : await this.#closed(part, card as Card),
      );
    await Promise.all(open.map(decide));
  }

  settle(message: JsonObject, budget: RequestBudget): JsonObject {
    const parts = asArray(message.parts);
    if (message.role === 'user') return { ...message, parts: fitAppParts(parts, budget) };
    const settle = (part: unknown): unknown => (isCall(part) ? this.#settle(part, budget) : part);
    return { ...message, parts: newestFirst(parts, settle) };
  }

  #settle(part: ToolPart, budget: RequestBudget): ToolPart {
    const card = this.#calls.get(part)!;
    if ('state' in card) return card;
    const identity = ourMetadata(part.toolMetadata);
    const hasOutput = part.state === 'output-available' && !part.preliminary;
    if (part.providerExecuted || (!identity && (hasOutput || part.state === 'output-error')))
      return part;

    // The AI SDK does not validate a `dynamic-tool` part, so its tool may have changed or gone.
    const call = {
      type: 'dynamic-tool',
      toolName: identity ? this.#nameToday(part, identity) : getToolName(part),
      toolCallId: part.toolCallId,
      input: part.state === 'input-streaming' ? {} : wellFormedJson(asRecord(part.input)),
      callProviderMetadata: part.callProviderMetadata,
    } as const;
    const told = modelResult(card, budget);
    const why = part.approval?.approved === false ? (part.approval.reason ?? '') : '';
    if (told.isError)
      return { ...call, state: 'output-error', errorText: `${told.text} ${why}`.trim() };
    this.readers[call.toolName] = READER;
    return { ...call, state: 'output-available', output: modelOutput(told) };
  }

  /** Denies an approval whose tool has changed since the user saw it, and the card shows that. */
  async #answered(part: ToolPart & { state: 'approval-responded' }, card: Card): Promise<ToolPart> {
    const passOn = (answer?: { approved: boolean; reason: string }): DynamicToolUIPart => ({
      ...part,
      type: 'dynamic-tool',
      toolName: getToolName(part),
      approval: { ...part.approval, ...answer },
    });
    const canRun = await this.#canRun(part, ourMetadata(part.toolMetadata));
    const { approved } = part.approval;
    if (part.providerExecuted || (approved && canRun)) return passOn();
    const outcome = await this.#close(part, approved ? 'withdrawn' : 'denied');
    const reason = `${STALE_APPROVAL} ${sentenceFor('not-sent')}`;
    if (outcome === 'denied' || outcome === 'withdrawn')
      return passOn(approved ? { approved: false, reason } : undefined);
    // Another tab approved first. Only a tool output can report that, so `execute` is called, and
    // `DECIDED_BEFORE` keeps it from running the tool.
    return canRun
      ? passOn({ approved: true, reason: DECIDED_BEFORE })
      : passOn({ approved: false, reason: forModel(endedAs(card, endingFor(outcome))).text });
  }

  /** Closes an approval that the chat has moved past. Another tab may have granted it already. */
  async #closed(part: ToolPart, card: Card): Promise<Card> {
    const seen = outcomeOf(card);
    const wasOnlySent = part.state === 'approval-responded' && seen === 'may-have-run';
    // If the store has the tool call but no outcome for it, the approval never arrived.
    const isKnown = wasOnlySent && (await this.#wasNoted(part));
    const outcome = await this.#close(part, isKnown || seen === 'not-sent' ? 'withdrawn' : seen);
    const isAsSeen = outcome === seen || (outcome === 'withdrawn' && seen === 'not-sent');
    return isAsSeen ? card : endedAs(card, endingFor(outcome));
  }

  /** If the store fails, the turn goes on with what the transcript says. */
  async #close(part: ToolPart, outcome: Outcome): Promise<Outcome> {
    if (!this.#owner || !ourMetadata(part.toolMetadata)) return outcome;
    const ticket = { id: part.approval!.id, callId: part.toolCallId };
    return this.#owner.approvals.close(ticket, outcome).catch((error: unknown) => {
      console.error(error);
      return outcome;
    });
  }

  async #wasNoted(part: ToolPart): Promise<boolean> {
    const owner = this.#owner;
    const plan = owner?.plan(getToolName(part), part.input);
    return !!plan && owner!.approvals.wasNoted(plan, part.toolCallId).catch(() => false);
  }

  async #canRun(part: ToolPart, identity: JsonObject | undefined): Promise<boolean> {
    // An approval from before the secret was set is unsigned. The AI SDK would fail the turn.
    if (this.#needsSignature && !part.approval?.signature) return false;
    const name = getToolName(part);
    const tool = this.#tools.get(name);
    if (!tool || !identity) return !!tool && !ourMetadata(tool.metadata);
    if (this.#namesByIdentity.get(identityKey(identity)) !== name) return false;
    // `call_tool` input parses to a different value if its `name` now resolves to another tool.
    const read = await asSchema(tool.inputSchema).validate?.(part.input);
    return !!read?.success && sameJson(read.value, part.input);
  }

  /** The tool's current name. If it is gone and another has its name, it gets `former_`. */
  #nameToday(part: ToolPart, identity: JsonObject): string {
    const name = getToolName(part);
    const former = this.#tools.has(name) ? `former_${name}`.slice(0, MAX_NAME_CHARS) : name;
    return this.#namesByIdentity.get(identityKey(identity)) ?? former;
  }
}

const READER = { toModelOutput: ({ output }) => output as ModelOutput } as Tool;

/** The messages come from a browser, and are validated only after this. */
const isCall = (part: unknown): part is ToolPart =>
  typeof asRecord(part).type === 'string' && isToolUIPart(part as ToolPart);
