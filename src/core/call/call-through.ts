import type { CallToolResult } from '@modelcontextprotocol/client';
import type { CallOptions, CallParams, InputKind, McpAdapter } from '../adapter.js';
import { AdapterCache } from '../cache/adapter-cache.js';
import { cleanResult, expectResult } from '../clean.js';
import { callEffect, callError, requestEffect } from '../effect.js';
import type { CallEffect } from '../errors.js';
import { abortable, within } from '../util/async.js';
import { onDemand } from '../util/on-demand.js';
import { isInputRequired, type InputHandlers, type InputRequired } from './input.js';
import type { Continuation } from './rounds.js';
import { withdraw } from './withdraw.js';

const loadRounds = onDemand('answerRounds', () => import('./rounds.js'));

/** How long an error is held back for the server to confirm that the tool has stopped. */
const WITHDRAWAL_WAIT_MS = 1_500;

/**
 * Runs one tool call to its result, answering elicitation and sampling requests on the way. That
 * can take several requests, so only this function knows whether the tool ran (its `effect`). An
 * error carries the effect, and after an abort `onCancel` gets it.
 */
export async function callThrough(
  adapter: McpAdapter,
  params: CallParams,
  { onElicit, onElicitAgain, onSample, onCancel, ...given }: CallOptions & InputHandlers,
): Promise<CallToolResult> {
  const inputs = { onElicit, onElicitAgain, onSample };
  const accepts: InputKind[] = [];
  if (onElicit) accepts.push('elicitation');
  if (onSample) accepts.push('sampling');
  const options = accepts.length ? { ...given, accepts } : given;
  const { server } = params;
  const { signal = new AbortController().signal } = options;
  let asked: InputRequired | undefined;
  /** Aborts when the server stops waiting for an answer to its latest `input_required`. */
  let closing = new AbortController();
  /** The effect of the latest request. It is `not-sent` while the server awaits an answer. */
  let request: CallEffect | Promise<CallEffect> = 'not-sent';

  async function send(continuation?: Continuation): Promise<unknown> {
    signal.throwIfAborted();
    const closed = (closing = new AbortController());
    // If this request is never sent, keep the previous one's effect: that one may have arrived.
    const before = request;
    const withEarlier = (effect: CallEffect): CallEffect | Promise<CallEffect> =>
      effect === 'not-sent' ? before : effect;
    request = 'may-have-run';
    try {
      const pending = adapter.callTool(
        { ...params, ...continuation },
        {
          ...options,
          onCancel: (effect) => (request = effect.then(withEarlier)),
          onQuestionClosed: () => closed.abort(),
        },
      );
      const cache = AdapterCache.of(adapter);
      const result: unknown = await cache.clearIfRefused(abortable(pending, signal), server);
      if (isInputRequired(result)) [asked, request] = [result, 'not-sent'];
      return result;
    } catch (error) {
      if (!signal.aborted) request = withEarlier(requestEffect(error));
      throw error;
    }
  }

  /** Withdraws any open request for input, and resolves with the effect of the whole call. */
  async function stop(): Promise<CallEffect> {
    const latest = await request;
    if (!asked || latest === 'ended' || latest === 'cancelled') return latest;
    const effect = callEffect(await withdraw(adapter, params, asked, options), true);
    // If an answer may have arrived, the tool may have resumed. Only `cancelled` rules that out.
    return latest === 'not-sent' || effect === 'cancelled' ? effect : 'may-have-run';
  }

  try {
    let result = await send();
    if (isInputRequired(result)) {
      const answerRounds = await abortable(loadRounds(), signal);
      const closed = (): AbortSignal => closing.signal;
      result = await answerRounds(result, { server, signal, send, closed, inputs });
    }
    return cleanResult(expectResult(result));
  } catch (error) {
    const stopped = stop();
    const effect = signal.aborted ? undefined : await within(WITHDRAWAL_WAIT_MS, stopped);
    if (!signal.aborted) throw callError(error, effect ?? 'may-have-run');
    onCancel?.(stopped);
    throw signal.reason;
  }
}
