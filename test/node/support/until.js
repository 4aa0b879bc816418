import { setTimeout as delay } from 'node:timers/promises';

const GIVE_UP_MS = 15_000;

/** Resolves with the first truthy value of `condition`. */
export async function until(condition) {
  const deadline = performance.now() + GIVE_UP_MS;
  while (performance.now() < deadline) {
    const value = await condition();
    if (value) return value;
    await delay(5);
  }
  throw new Error(`Still false: ${condition}`);
}

/** Lets everything run that waits for no timer and no socket. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}
