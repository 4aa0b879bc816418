import { isRefusal } from '../errors.js';
import { pause } from './async.js';

const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 30_000;
/** A stream that lasted this long was healthy, so the next failure starts a new series. */
const HEALTHY_MS = 10_000;

/**
 * Runs `attempt` again each time it ends, with growing, jittered pauses, until aborted. It rejects
 * on a refusal, which no later attempt would get past.
 */
export async function keepOpen(
  signal: AbortSignal,
  attempt: () => Promise<unknown>,
): Promise<void> {
  let delay = FIRST_DELAY_MS;
  while (!signal.aborted) {
    const started = Date.now();
    await attempt().catch((error: unknown) => {
      // Any other fault shows on the next list or call.
      if (isRefusal(error)) throw error;
    });
    if (Date.now() - started > HEALTHY_MS) delay = FIRST_DELAY_MS;
    await pause(delay * (0.75 + Math.random() / 2), signal);
    delay = Math.min(delay * 2, MAX_DELAY_MS);
  }
}
