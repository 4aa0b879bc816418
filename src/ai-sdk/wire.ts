// What `toTools` writes into a message's tool part, and `frameProps` reads from it. Chats store
// their parts, so a later release must still read these shapes.
import type { CallToolResult, Progress } from '@modelcontextprotocol/client';
import type { DynamicToolUIPart, ToolUIPart } from 'ai';
import type { ToolQuestion } from '../core/call/input.js';
import type { SignInTarget } from '../core/errors.js';
import { asArray, asRecord, isRecord, type JsonObject } from '../core/json.js';

/** The key in a part's `toolMetadata` that marks the part as ours. */
export const METADATA_KEY = 'mcp-web-components';

export type ToolPart = ToolUIPart | DynamicToolUIPart;

/** Which tool a card shows. A built-in tool has no server. */
export type ToolIdentity = { server?: string; name: string; hasApp: boolean };

/** All calls of `call_tool` share its metadata, so each names its real tool in its input. */
export type PartMetadata = ToolIdentity | { isDeferred: true };

/** The AI SDK reads a stored input again and compares the two, so this can never gain a field. */
export interface DeferredInput {
  name: string;
  arguments?: unknown;
  /** Written by the backend, never by the model. It is absent if `name` leads to no tool. */
  resolved?: ToolIdentity;
}

/** A call that is still running has neither `result` nor `refusal`. */
export interface ToolOutput {
  result?: CallToolResult;
  /** A sign-in can mend this failure. It is an output, because the AI SDK keeps only an error's text. */
  refusal?: { reason: 'signed-out' | 'forbidden'; message: string; signIn?: SignInTarget };
  /** For `call_tool`, the title of the real tool. */
  title?: string;
  progress?: Progress;
  question?: ToolQuestion;
}

/** Our entry in a part's `toolMetadata`, or in a tool's `metadata`. */
export function ourMetadata(metadata: unknown): JsonObject | undefined {
  const ours = asRecord(metadata)[METADATA_KEY];
  return isRecord(ours) ? ours : undefined;
}

/** The parts that the next request can go on with. The AI SDK takes an approval from no other. */
export function lastStepOf(messages: readonly unknown[]): unknown[] {
  const parts = asArray(asRecord(messages.at(-1)).parts);
  return parts.slice(parts.map((part) => asRecord(part).type).lastIndexOf('step-start') + 1);
}
