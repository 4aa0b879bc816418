import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { CallOptions, McpAdapter } from '../adapter.js';
import { callError } from '../effect.js';
import { errorFor } from '../errors.js';
import { plainCopy } from '../util/json.js';
import { quote } from '../util/text.js';
import { callThrough } from './call-through.js';
import { needsConsent, type ApprovalRequest, type Confirm } from './consent.js';
import type { InputHandlers } from './input.js';

/** A tool call that a frame sends: its own (`user`), or one that it passes on for its app. */
export interface SentCall {
  server: string;
  name: string;
  arguments: Record<string, unknown>;
  _meta?: Record<string, unknown>;
  caller: 'user' | 'app';
}

export interface CallObserver {
  onSend(call: SentCall): void;
  onResult(call: SentCall, result: CallToolResult): void;
}

export interface SendContext extends CallObserver {
  adapter: McpAdapter;
  tool: Tool;
  confirm: Confirm | undefined;
  inputs: InputHandlers;
  options: CallOptions & { signal: AbortSignal };
  approve(request: ApprovalRequest, signal: AbortSignal): Promise<boolean>;
}

/** Every call of a frame or its app goes through here, so that none can skip the user's consent. */
export async function callWithConsent(
  call: SentCall,
  context: SendContext,
): Promise<CallToolResult> {
  const { adapter, inputs, options } = context;
  const { signal } = options;
  const { caller, ...params } = call;
  try {
    const isApproved =
      !needsConsent(context.confirm, context.tool) ||
      (await context.approve({ kind: 'tool', ...call }, signal));
    if (!isApproved) throw errorFor('declined', `Running ${quote(call.name)} was not approved.`);
  } catch (error) {
    throw signal.aborted ? error : callError(error, 'not-sent');
  }
  signal.throwIfAborted();
  context.onSend(plainCopy(call));
  const result = await callThrough(adapter, params, { ...options, ...inputs, caller });
  context.onResult(call, result);
  return result;
}
