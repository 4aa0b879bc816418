import { isRefusal } from '../errors.js';
import { pause } from './async.js';

const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 30_000;
/** An attempt that lasted this long was healthy, so the delay starts again from the shortest. */
const HEALTHY_MS = 10_000;

/**
 * Runs `attempt` again each time it ends, with growing, jittered pauses, until aborted. It rejects
 * if access is denied, since no retry would get past that.
 */
export async function keepOpen(
  signal: AbortSignal,
  attempt: () => Promise<unknown>,
): Promise<void> {
  let delay = FIRST_DELAY_MS;
  while (!signal.aborted) {
    const started = Date.now();
    await attempt().catch((error: unknown) => {
      // Other errors are ignored here, since the next list request or tool call reports them.
      if (isRefusal(error)) throw error;
    });
    if (Date.now() - started > HEALTHY_MS) delay = FIRST_DELAY_MS;
    await pause(delay * (0.75 + Math.random() / 2), signal);
    delay = Math.min(delay * 2, MAX_DELAY_MS);
  }
}
