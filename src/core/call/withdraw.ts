import type { CallOptions, CallParams, McpAdapter } from '../adapter.js';
import { isEffect } from '../effect.js';
import type { CallEffect } from '../errors.js';
import { asRecord, asString } from '../util/json.js';
import { KIT_STATE, WITHDRAWN, type InputRequired } from './input.js';

/**
 * Ends a tool call whose `input_required` will get no answer, and resolves with its effect. The
 * arguments are left out: after a change of user, this request has the new user's credentials.
 */
export async function withdraw(
  adapter: McpAdapter,
  { server, name }: CallParams,
  asked: InputRequired,
  { caller, sender, user }: CallOptions,
): Promise<CallEffect> {
  const requestState = asString(asked.requestState);
  // With the server's own `requestState` (protocol 2026-07-28), no request is open to cancel, and
  // another would run the tool again. A server that asked for no input is still working.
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
