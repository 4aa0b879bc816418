import { pause } from './async.js';

const SLICE_MS = 10;
/** Reading the clock takes longer than a small step. */
const STEPS_BETWEEN_CHECKS = 200;

/**
 * For long work on a page. Awaited between steps, the returned function lets the browser handle
 * input and paint once the work has run for a while. Quick work is never held up.
 */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await pause(0);
    since = performance.now();
  };
}

/** Runs a generator to its end, pausing as `pacer` does. `undefined` after `maxSteps`. */
export async function runPaced<T>(
  steps: Generator<void, T>,
  maxSteps = Infinity,
): Promise<T | undefined> {
  const pace = pacer();
  for (let count = 1; count <= maxSteps; count++) {
    const step = steps.next();
    if (step.done) return step.value;
    if (count % STEPS_BETWEEN_CHECKS === 0) await pace();
  }
  return undefined;
}
