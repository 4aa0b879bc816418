import type { CallOptions, CallParams, McpAdapter } from '../adapter.js';
import { isEffect } from '../effect.js';
import type { CallEffect } from '../errors.js';
import { asRecord, asString } from '../util/json.js';
import { KIT_STATE, WITHDRAWN, type InputRequired } from './input.js';

/**
 * Ends a call that has asked for input and will get none. It resolves with what became of the tool.
 * The arguments are not sent, because after a change of user this request has the next user's login.
 */
export async function withdraw(
  adapter: McpAdapter,
  { server, name }: CallParams,
  asked: InputRequired,
  { caller, sender, user }: CallOptions,
): Promise<CallEffect> {
  const requestState = asString(asked.requestState);
  // A `requestState` of the server's own (protocol 2026-07-28) means that it holds no open request,
  // and another call would run its tool again. If it asked nothing, it is still at work.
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
