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
/** As the `reason` of an approval: another request decided it, so only report that outcome. */
export const DECIDED_BEFORE = 'Decided before';
/** As the `errorText` of a part: the user cancelled their approval before it was sent. */
export const TAKEN_BACK = 'The user cancelled this call. The tool did not run.';
/** As the `errorText` of a part: the store failed, so a run by another tab is not ruled out. */
export const UNRECORDED = 'The approval could not be recorded, so this request ran nothing.';

export type ToolPart = ToolUIPart | DynamicToolUIPart;

/** Which tool a card shows. A tool from the catalog's `builtins` has no server. */
export type PartIdentity = { server?: string; name: string; hasApp: boolean };

export type ServerFacts = { serverTitle?: string; canRemember?: boolean };

/** Metadata is per tool, so with `call_tool` (`isDeferred`) the real tool is in the input. */
export type PartMetadata = (
  (PartIdentity & ServerFacts) | { isDeferred: true; servers?: Record<string, ServerFacts> }
) & {
  /** The backend has a store, so a frame can ask it how this part's tool call ended. */
  hasStore?: boolean;
};

/** Never add a field: the AI SDK parses a stored input again, and refuses it if it differs. */
export interface DeferredInput extends JsonObject {
  name: string;
  arguments?: unknown;
  /** Written by the backend, never by the model. It is absent if `name` leads to no tool. */
  resolved?: PartIdentity;
}

/** A tool call that is still running has no `result`, `refusal`, `stopped` or `outcome`. */
export interface ToolOutput extends Omit<CardActivity, 'approval'> {
  result?: CallToolResult;
  /** A failure that signing in can fix. If thrown, the AI SDK would keep only its text. */
  refusal?: Omit<NonNullable<CardEnding['error']>, 'code'>;
  stopped?: CardEnding['stopped'];
  /** Set when another request, such as another tab's, decided this tool call's approval first. */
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

/** The parts of the last message's last step. The AI SDK acts on approvals only from there. */
export const lastStepOf = (messages: readonly unknown[]): unknown[] =>
  stepsOf(messages.at(-1)).at(-1)!;
