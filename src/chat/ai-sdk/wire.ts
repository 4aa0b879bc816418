// What `toTools` writes into a message's tool part, and `cardOf` reads from it. Chats store their
// parts, so a later release must still read these shapes.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { DynamicToolUIPart, ToolUIPart } from 'ai';
import type { CardActivity, CardEnding } from '../../core/call/card.js';
import type { Outcome } from '../../core/call/outcome.js';
import { asArray, asRecord, isRecord, type JsonObject } from '../../core/util/json.js';

/** The key in a part's `toolMetadata` that marks the part as ours. */
export const METADATA_KEY = 'mcp-web-components';

/** As the `reason` of an approval: the user chose "Always allow". */
export const ALWAYS = 'Always allow';
/** As the `reason` of an approval: it is passed on only to fetch what another request made of it. */
export const DECIDED_BEFORE = 'Decided before';
/** As the `errorText` of a part: the user took their approval back before it had left the page. */
export const TAKEN_BACK = 'The user cancelled this call. The tool did not run.';
/** As the `errorText` of a part: the store failed, so it could not say if another tab was first. */
export const UNRECORDED = 'The approval could not be recorded, so this request ran nothing.';

export type ToolPart = ToolUIPart | DynamicToolUIPart;

/** Which tool a card shows. A built-in tool has no server. */
export type PartIdentity = { server?: string; name: string; hasApp: boolean };

export type ServerFacts = { serverTitle?: string; canRemember?: boolean };

/** All calls of `call_tool` share its metadata, so each names its real tool in its input. */
export type PartMetadata = (
  (PartIdentity & ServerFacts) | { isDeferred: true; servers?: Record<string, ServerFacts> }
) & {
  /** The handler can tell what has become of this part's approval. */
  hasStore?: boolean;
};

/** The AI SDK reads a stored input again and compares the two, so this can never gain a field. */
export interface DeferredInput extends JsonObject {
  name: string;
  arguments?: unknown;
  /** Written by the backend, never by the model. It is absent if `name` leads to no tool. */
  resolved?: PartIdentity;
}

/** A call that is still running has none of the first four. */
export interface ToolOutput extends Omit<CardActivity, 'approval'> {
  result?: CallToolResult;
  /** A sign-in can mend this failure. It is an output, because the AI SDK keeps only an error's text. */
  refusal?: Omit<NonNullable<CardEnding['error']>, 'code'>;
  stopped?: CardEnding['stopped'];
  /** Another request has decided this call's approval. */
  outcome?: Outcome;
  /** For `call_tool`, the title of the real tool. */
  title?: string;
}

/** Our entry in a part's `toolMetadata`, or in a tool's `metadata`. */
export function ourMetadata(metadata: unknown): JsonObject | undefined {
  const ours = asRecord(metadata)[METADATA_KEY];
  return isRecord(ours) ? ours : undefined;
}

/** A message's parts, split where each step of the model starts. There is at least one step. */
export function stepsOf(message: unknown): unknown[][] {
  const steps: unknown[][] = [[]];
  for (const part of asArray(asRecord(message).parts)) {
    if (asRecord(part).type === 'step-start') steps.push([]);
    else steps.at(-1)!.push(part);
  }
  return steps;
}

/** The parts that the next request can go on with. The AI SDK takes an approval from no other. */
export const lastStepOf = (messages: readonly unknown[]): unknown[] =>
  stepsOf(messages.at(-1)).at(-1)!;
