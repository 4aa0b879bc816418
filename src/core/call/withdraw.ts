import type { CallOptions, CallParams, McpAdapter } from '../adapter.js';
import { isEffect } from '../effect.js';
import type { CallEffect } from '../errors.js';
import { asRecord, asString } from '../json.js';
import { KIT_STATE, WITHDRAWN, type InputRequired } from './input.js';

/**
 * Ends a call that has asked for input and will get none. It resolves with what became of the tool.
 * The arguments stay behind, since after a change of user the request carries the next one's login.
 */
export async function withdraw(
  adapter: McpAdapter,
  { server, name }: CallParams,
  asked: InputRequired,
  { caller, sender, user }: CallOptions,
): Promise<CallEffect> {
  const requestState = asString(asked.requestState);
  // A server that keeps its own state is not waiting, and another call would run its tool again.
  // If it asked nothing and only said to come back later, it is still at work.
  if (!requestState?.startsWith(KIT_STATE))
    return Object.keys(asRecord(asked.inputRequests)).length ? 'ended' : 'may-have-run';
  try {
    const withdrawal = { server, name, requestState, inputResponses: { [WITHDRAWN]: {} } };
    const { effect } = asRecord(await adapter.callTool(withdrawal, { caller, sender, user }));
    return isEffect(effect) ? effect : 'may-have-run';
  } catch {
    return 'may-have-run';
  }
}
