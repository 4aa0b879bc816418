import { createHash } from 'node:crypto';
import { install } from '@sinonjs/fake-timers';
import { settle } from './until.js';

/** A mocked clock for code that uses no sockets. It jumps from timer to timer. */
export function mockClock(t) {
  const clock = install({
    now: Date.now(),
    shouldClearNativeTimers: true,
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'],
  });
  t.after(() => clock.uninstall());
  // The real one runs on another thread, and the clock would not wait for it.
  const { digest } = crypto.subtle;
  crypto.subtle.digest = async (_, bytes) => createHash('sha256').update(bytes).digest();
  t.after(() => (crypto.subtle.digest = digest));

  /** Resolves like `work`, or rejects if that takes longer than `limitMs`. */
  async function run(work, limitMs = 15 * 60_000) {
    let isSettled = false;
    const hang = setTimeout(() => (isSettled = 'late'), limitMs);
    Promise.allSettled([work]).then(() => (isSettled = true));
    for (await settle(); !isSettled; await settle()) clock.next();
    clearTimeout(hang);
    if (isSettled === 'late') throw new Error(`It hangs: no outcome after ${limitMs / 1000} s.`);
    return work;
  }
  return {
    run,
    pass: (ms) => run(new Promise((resolve) => setTimeout(resolve, ms)), ms + 1),
    dropTimers: () => clock.reset(),
  };
}
