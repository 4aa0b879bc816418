// In a file of its own, because mock timers also fire those of any `fetch` in the same process.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { keepOpen } from '../../../src/core/util/backoff.ts';
import { settle } from '../support/until.js';

test('pauses between attempts double up to a ceiling, and end on abort', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  t.mock.method(Math, 'random', () => 0.5);
  const controller = new AbortController();
  const times = [];
  const done = keepOpen(controller.signal, async () => {
    times.push(Date.now());
    throw new Error('down');
  });
  while (times.length < 10) {
    await settle();
    t.mock.timers.runAll();
  }
  controller.abort();
  await done;
  const pauses = times.slice(1, 10).map((time, i) => time - times[i]);
  assert.deepEqual(pauses, [250, 500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
});
