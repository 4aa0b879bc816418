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

/** How long the report of a failure may wait for the server to confirm that the tool has stopped. */
const WITHDRAWAL_WAIT_MS = 1_500;

/**
 * Takes one call to its result, for a frame or a catalog, and answers its questions on the way. It
 * alone sees all of the call's requests, so it alone knows the call's effect. A failure carries the
 * effect, and after an abort it goes to `onCancel`.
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
  /** The server's latest request for input. */
  let asked: InputRequired | undefined;
  /** Aborts when the server stops waiting for that input. */
  let closing = new AbortController();
  /** What became of the latest request. An answer that is still to be given is `not-sent`. */
  let request: CallEffect | Promise<CallEffect> = 'not-sent';

  async function send(continuation?: Continuation): Promise<unknown> {
    signal.throwIfAborted();
    const closed = (closing = new AbortController());
    // If this attempt is not sent, the effect stays that of the one before, which may have arrived.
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

  /** Ends whatever still waits on the server. */
  async function stop(): Promise<CallEffect> {
    const latest = await request;
    if (!asked || latest === 'ended' || latest === 'cancelled') return latest;
    const effect = callEffect(await withdraw(adapter, params, asked, options), true);
    // An answer that may have arrived may have set the tool going again, so only a cancel settles it.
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
