// Runs in the browser, so it imports no code from `ai` and none from the catalog.
import type { CallToolResult, Progress } from '@modelcontextprotocol/client';
import type { ToolQuestion } from '../core/call/input.js';
import { McpUiError, errorFor, type CallEffect } from '../core/errors.js';
import { asRecord, asString, isRecord, type JsonObject } from '../core/json.js';
import { STALE_APPROVAL, unfinished } from './unfinished.js';
import { ourMetadata, type ToolOutput, type ToolPart } from './wire.js';

/** Every key is always there, so that assigning them all also clears those of an earlier state. */
export interface FrameProps {
  server: string | undefined;
  tool: string;
  toolTitle?: string | undefined;
  resourceUri: 'none' | undefined;
  toolInputPartial: JsonObject | undefined;
  toolInput: JsonObject | undefined;
  approvalId: string | undefined;
  toolProgress: Progress | undefined;
  toolQuestion?: ToolQuestion | undefined;
  toolResult: CallToolResult | undefined;
  toolError: string | Error | undefined;
  toolCancelled: string | undefined;
  toolEffect?: CallEffect | undefined;
}

/** One object, so that a render does not look like a new failure. */
const DENIED = /* @__PURE__ */ errorFor('declined', 'Running the tool was not approved.');
const STALE = /* @__PURE__ */ new McpUiError('unknown-tool', STALE_APPROVAL);

/**
 * The properties of `<mcp-app-frame>` for a part of a message, or `undefined` if the part is not a
 * call to a tool from `toTools`.
 *
 * The AI SDK leaves a part as it was when its stream ends early. Set `stopped` once the message
 * gets no more updates, and an unfinished call shows as cancelled.
 */
export function frameProps(
  part: { type: string },
  { stopped = false }: { stopped?: boolean } = {},
): FrameProps | undefined {
  const metadata = ourMetadata(asRecord(part).toolMetadata);
  if (!metadata) return undefined;
  const call = part as ToolPart;
  const { identity, args } = metadata.isDeferred
    ? deferredCall(call)
    : { identity: metadata, args: call.input };
  const isStreaming = call.state === 'input-streaming';
  const { result, title, progress, question }: ToolOutput = asRecord(call.output);
  const error = errorOf(call);
  const isUnfinished = !result && !error && call.state !== 'approval-requested';
  return {
    server: asString(identity.server),
    tool: asString(identity.name) || 'call_tool',
    toolTitle: asString(title ?? call.title),
    resourceUri: identity.hasApp ? undefined : 'none',
    toolInputPartial: isStreaming ? asRecord(args) : undefined,
    toolInput: isStreaming ? undefined : asRecord(args),
    approvalId: call.state === 'approval-requested' ? call.approval.id : undefined,
    toolProgress: progress,
    toolQuestion: question,
    toolResult: result,
    toolError: error,
    toolCancelled: undefined,
    toolEffect: undefined,
    ...(stopped && isUnfinished && unfinishedProps(call)),
  };
}

/** What changes on the card of a call that will get no result. */
export function unfinishedProps(part: ToolPart): Partial<FrameProps> {
  const { reason, effect } = unfinished(part);
  return {
    approvalId: undefined,
    toolProgress: undefined,
    toolQuestion: undefined,
    toolCancelled: reason,
    toolEffect: effect,
  };
}

function deferredCall({ state, input }: ToolPart): { identity: JsonObject; args: unknown } {
  const { name, arguments: args, resolved } = asRecord(input);
  // Until the input is complete, all of it is the model's own text, which must not choose an app.
  const isResolved = state !== 'input-streaming' && isRecord(resolved);
  return { identity: isResolved ? resolved : { name }, args };
}

function errorOf(part: ToolPart): string | Error | undefined {
  if (part.state === 'output-error') return part.errorText || 'The call failed.';
  if (part.approval?.approved === false) return DENIED;
  // The user has approved it, so the backend has refused it.
  if (part.state === 'output-denied') return part.approval ? STALE : DENIED;
  const { refusal }: ToolOutput = asRecord(part.output);
  return refusal && errorFor(refusal.reason, refusal.message, { signIn: refusal.signIn });
}
