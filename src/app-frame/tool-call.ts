import type { CallToolResult, Progress, Tool } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../core/adapter.js';
import { abortable } from '../core/async.js';
import { cleanResult } from '../core/clean.js';
import { McpUiError } from '../core/errors.js';
import { plainCopy } from '../core/json.js';
import { quote } from '../core/text.js';
import { needsConsent } from './consent.js';
import { McpToolCallEvent, McpToolResultEvent, type SentCall } from './events.js';
import type { ApprovalRequest, Confirm } from './types.js';

export interface CallContext {
  adapter: McpAdapter;
  tool: Tool;
  confirm: Confirm | undefined;
  signal: AbortSignal;
  ask(request: ApprovalRequest): Promise<boolean>;
  emit(event: Event): void;
  onProgress(progress: Progress): void;
  /** Runs ahead of the event, whose listeners may look for the result on the element. */
  onResult?(result: CallToolResult): void;
}

/** The one way from a frame to a tool, for the person and the app alike: ask, call, report. */
export async function sendCall(call: SentCall, context: CallContext): Promise<CallToolResult> {
  const { signal, onProgress } = context;
  const { caller, ...params } = call;
  if (
    needsConsent(context.confirm, context.tool) &&
    !(await context.ask({ kind: 'tool', ...call }))
  ) {
    throw new McpUiError('denied', `Running ${quote(call.name)} was not approved.`);
  }
  signal.throwIfAborted();
  context.emit(new McpToolCallEvent(plainCopy(call)));
  signal.throwIfAborted();
  const pending = context.adapter.callTool(params, { signal, caller, onProgress });
  const result = cleanResult(await abortable(pending, signal));
  context.onResult?.(result);
  context.emit(new McpToolResultEvent(call, result));
  return result;
}
