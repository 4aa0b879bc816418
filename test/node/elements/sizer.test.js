import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Sizer } from '../../../src/browser/app-frame/app/sizer.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const FRAME_MS = 16;

/** Runs a sizer on a pretend clock, against an app that sees each resize `lag` frames late. */
function simulate({ cap, lag, frames, measure }) {
  let frame = 0;
  const due = new Set();
  const at = (when, run) => {
    const task = { when, run };
    due.add(task);
    return () => due.delete(task);
  };
  const clock = {
    now: () => frame * FRAME_MS,
    nextFrame: (run) => at(frame + 1, run),
    after: (ms, run) => at(frame + ms / FRAME_MS, run),
  };
  const writes = [];
  const sizer = new Sizer(cap, clock, (height) => writes.push({ frame, height }));
  const heights = [];
  for (; frame < frames; frame++) {
    for (const task of [...due]) if (task.when <= frame && due.delete(task)) task.run();
    heights.push(sizer.height);
    for (const report of [measure(heights[Math.max(0, frame - lag)], frame)].flat())
      sizer.report(report);
  }
  return { writes, height: sizer.height };
}

const lag = fc.integer({ min: 0, max: 8 });
const cap = fc.integer({ min: 50, max: 4096 });

test('whatever is reported: within the cap, and one write per frame at most', () => {
  const report = fc.oneof(
    fc.double(),
    fc.integer({ min: -10, max: 5000 }),
    fc.anything({ maxDepth: 0 }),
  );
  fc.assert(
    fc.property(cap, fc.array(report, { minLength: 1 }), (limit, reports) => {
      const { writes } = simulate({
        cap: limit,
        lag: 0,
        frames: 100,
        // Several in each frame, and at last one that is sure to move the height.
        measure: (_, frame) => (frame < 50 ? reports : 20),
      });
      assert.equal(writes.at(-1).height, 20);
      assert.ok(
        writes.every(({ height }) => Number.isInteger(height) && height >= 1 && height <= limit),
      );
      assert.equal(new Set(writes.map(({ frame }) => frame)).size, writes.length);
    }),
    SEEDED,
  );
});

test('an app that echoes its viewport comes to rest within a few writes', () => {
  fc.assert(
    fc.property(
      lag,
      fc.constantFrom(0.8, 0.9, 1, 1.1),
      fc.integer({ min: -10, max: 80 }),
      (delay, share, extra) => {
        const { writes } = simulate({
          cap: 4096,
          lag: delay,
          frames: 600,
          measure: (viewport) => viewport * share + extra,
        });
        if (Math.ceil(200 * share + extra) !== 200) assert.ok(writes.length);
        assert.ok(writes.length <= 5, JSON.stringify(writes));
      },
    ),
    SEEDED,
  );
});

test('an app that grows at any pace ends at its true height', () => {
  const pace = fc.record({
    every: fc.integer({ min: 1, max: 40 }),
    by: fc.integer({ min: -9, max: 60 }),
    steps: fc.integer({ min: 1, max: 30 }),
  });
  fc.assert(
    fc.property(cap, lag, pace, (limit, delay, { every, by, steps }) => {
      const measure = (_, frame) => 300 + by * Math.min(steps, Math.floor(frame / every));
      const { height } = simulate({ cap: limit, lag: delay, frames: every * steps + 60, measure });
      assert.equal(height, Math.min(limit, 300 + by * steps));
    }),
    SEEDED,
  );
});

test('an echoing app whose content comes and goes does not drift', () => {
  const measure = (viewport, frame) => viewport + 20 + (Math.floor(frame / 100) % 2) * 30;
  const after = (frames) => simulate({ cap: 4096, lag: 2, frames, measure }).height;
  assert.deepEqual([after(190) - after(90), after(2090) - after(90)], [30, 0]);
});

test('an app that stops echoing gets its true height', () => {
  const measure = (viewport, frame) => (frame < 100 ? viewport + 20 : 555);
  assert.equal(simulate({ cap: 4096, lag: 2, frames: 200, measure }).height, 555);
});
