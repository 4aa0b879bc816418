// A cancellation, or an elicitation answer in protocol 2025-11-25 or before, does no harm if it
// arrives twice. If it is lost, the tool runs on or waits for ever. So both are retried.
import { isRefusal } from '../errors.js';
import { DELIVERY_TIMEOUT_MS } from '../limits.js';
import { pause, withTimeout } from '../util/async.js';

const ATTEMPT_TIMEOUT_MS = 3_000;
const FIRST_DELAY_MS = 200;
const MAX_DELAY_MS = 2_000;

/** Rejects with the last failure when time is up, and at once with one that `isFinal`. */
export async function retryUntilDelivered<T>(
  send: (signal: AbortSignal) => Promise<T>,
  isFinal: (error: unknown) => boolean = isRefusal,
): Promise<T> {
  const giveUpAt = Date.now() + DELIVERY_TIMEOUT_MS;
  for (let delay = FIRST_DELAY_MS; ; delay = Math.min(delay * 2, MAX_DELAY_MS)) {
    try {
      return await withTimeout(ATTEMPT_TIMEOUT_MS, 'The server', undefined, send);
    } catch (error) {
      if (isFinal(error) || Date.now() + delay >= giveUpAt) throw error;
    }
    await pause(delay);
  }
}
