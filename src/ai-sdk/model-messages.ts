// A stored transcript outlives its tools, and holds calls that never ended. Left as it is, one such
// part fails every later turn. Here each call gets a result that is true, or is left for its approval to run.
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
import { sentenceFor } from '../core/effect.js';
import { asArray, asRecord, sameJson, type JsonObject } from '../core/json.js';
import { contextMessages } from './app-messages.js';
import { modelOutput } from './model-output.js';
import { wellFormed, wellFormedJson } from '../chat/provider-text.js';
import { STALE_APPROVAL, unfinishedText } from './unfinished.js';
import { lastStepOf, ourMetadata, type ToolPart } from './wire.js';

const MAX_NAME_CHARS = 64;

export interface ToModelMessagesOptions {
  /** The tools of this request: those of `toTools`, and any of your own. */
  tools: ToolSet;
  /** What `handlers.updateModelContext` got last from each app. */
  contexts?: Parameters<typeof contextMessages>[0];
  /** The `experimental_toolApprovalSecret` of this request, if it has one. */
  secret?: string | Uint8Array;
}

/** A chat's messages for `streamText`, whatever state its calls are in and whichever tools exist now. */
export async function toModelMessages(
  messages: readonly unknown[],
  { tools, contexts, secret }: ToModelMessagesOptions,
): Promise<ModelMessage[]> {
  if (!Array.isArray(messages)) throw new TypeError('toModelMessages needs an array of messages.');
  const transcript = new Transcript(tools, lastStepOf(messages), secret != null);
  const settled = await Promise.all(
    messages.map((message) => transcript.settle(asRecord(message))),
  );
  const valid = await validateUIMessages<UIMessage>({ messages: settled, tools });
  const history = await convertToModelMessages(valid, {
    tools: { ...tools, ...transcript.readers },
    ignoreIncompleteToolCalls: true,
  });
  // Not at the end, where the AI SDK looks for the user's approvals.
  const lastTurn = history.map(({ role }) => role).lastIndexOf('user');
  history.splice(Math.max(lastTurn, 0), 0, ...contextMessages(contexts));
  return history;
}

const identityKey = ({ server, name, isDeferred }: JsonObject): string =>
  JSON.stringify([server, name, isDeferred]);

class Transcript {
  /** For each name that our results go by, a tool that keeps their `_meta` from the model. */
  readonly readers: ToolSet = {};

  readonly #tools: Map<string, Tool>;
  readonly #namesByIdentity = new Map<string, string>();
  readonly #lastStep: Set<unknown>;
  readonly #needsSignature: boolean;

  constructor(tools: ToolSet, lastStep: unknown[], needsSignature: boolean) {
    this.#tools = new Map(Object.entries(tools));
    this.#lastStep = new Set(lastStep);
    this.#needsSignature = needsSignature;
    for (const [name, { metadata }] of this.#tools) {
      const identity = ourMetadata(metadata);
      if (identity) this.#namesByIdentity.set(identityKey(identity), name);
    }
  }

  async settle(message: JsonObject): Promise<JsonObject> {
    const parts = asArray(message.parts).map((part) =>
      isCall(part) ? this.#settleCall(part) : part,
    );
    return { ...message, parts: await Promise.all(parts) };
  }

  async #settleCall(part: ToolPart): Promise<ToolPart> {
    const identity = ourMetadata(part.toolMetadata);
    if (part.state === 'approval-responded' && this.#lastStep.has(part))
      return this.#answered(part, identity);
    const hasOutput = part.state === 'output-available' && !part.preliminary;
    if (part.providerExecuted || (!identity && (hasOutput || part.state === 'output-error')))
      return part;

    // The AI SDK does not check a dynamic part against today's tools.
    const call = {
      type: 'dynamic-tool',
      toolName: identity ? this.#nameToday(part, identity) : getToolName(part),
      toolCallId: part.toolCallId,
      input: part.state === 'input-streaming' ? {} : wellFormedJson(asRecord(part.input)),
      callProviderMetadata: part.callProviderMetadata,
    } as const;
    if (!hasOutput)
      return { ...call, state: 'output-error', errorText: wellFormed(failureText(part)) };
    this.readers[call.toolName] = READER;
    return { ...call, state: 'output-available', output: part.output };
  }

  /** An approval runs only what its card showed. Any other is denied, which the card hears too. */
  async #answered(
    part: ToolPart & { state: 'approval-responded' },
    identity: JsonObject | undefined,
  ): Promise<ToolPart> {
    const toolName = getToolName(part);
    const isStale =
      part.approval.approved && !part.providerExecuted && !(await this.#canRun(part, identity));
    const approval = isStale
      ? { ...part.approval, approved: false, reason: STALE_APPROVAL }
      : part.approval;
    return { ...part, type: 'dynamic-tool', toolName, approval } as DynamicToolUIPart;
  }

  async #canRun(part: ToolPart, identity: JsonObject | undefined): Promise<boolean> {
    // It was asked for before there was a secret. The AI SDK would fail the whole turn for it.
    if (this.#needsSignature && !part.approval?.signature) return false;
    const name = getToolName(part);
    const tool = this.#tools.get(name);
    if (!tool || !identity) return !!tool && !ourMetadata(tool.metadata);
    if (this.#namesByIdentity.get(identityKey(identity)) !== name) return false;
    // The input of `call_tool` names its tool, and reads differently if that name now leads elsewhere.
    const read = await asSchema(tool.inputSchema).validate?.(part.input);
    return !!read?.success && sameJson(read.value, part.input);
  }

  /** The model must not take an old call for one to the tool that has its name now. */
  #nameToday(part: ToolPart, identity: JsonObject): string {
    const name = getToolName(part);
    const former = this.#tools.has(name) ? `former_${name}`.slice(0, MAX_NAME_CHARS) : name;
    return this.#namesByIdentity.get(identityKey(identity)) ?? former;
  }
}

const READER = { toModelOutput: ({ output }) => modelOutput(output) } as Tool;

/** The messages come from a browser, and are validated only after this. */
const isCall = (part: unknown): part is ToolPart =>
  typeof asRecord(part).type === 'string' && isToolUIPart(part as ToolPart);

function failureText(part: ToolPart): string {
  if (part.state === 'output-error') return String(part.errorText || 'The call failed.');
  if (part.approval?.approved === false)
    return [`The user did not approve this call. ${sentenceFor('not-sent')}`, part.approval.reason]
      .join(' ')
      .trim();
  return part.state === 'output-denied' ? STALE_APPROVAL : unfinishedText(part);
}
