import { expect } from '@open-wc/testing';
import fc from 'fast-check';
import {
  appServer,
  inState,
  memoryAdapter,
  mountFrame,
  textResult,
  toldApp,
} from './support/apps.js';
import { $$, box, until } from './support/page.js';

/** Counts what is started and not stopped on the page's own long-lived objects. */
function trackResources() {
  const live = new Set();
  const originals = [];
  const wrap = (owner, name, observe) => {
    const original = owner[name];
    originals.push(() => (owner[name] = original));
    owner[name] = function (...args) {
      return observe.call(this, (...given) => original.apply(this, given), ...args);
    };
  };
  // The kit is the only script that this page loads from /fixtures.
  const fromKit = () => /\/fixtures\//.test(new Error().stack.split('\n').slice(1, 6).join());
  const forget = (matches) => live.forEach((item) => matches(item) && live.delete(item));

  for (const owner of [window, document, MediaQueryList.prototype]) {
    wrap(owner, 'addEventListener', (add, type, listener, options) => {
      const item = { type, listener };
      if (fromKit()) live.add(item);
      options?.signal?.addEventListener('abort', () => live.delete(item));
      return add(type, listener, options);
    });
    wrap(owner, 'removeEventListener', (remove, type, listener) => {
      forget((item) => item.listener === listener && item.type === type);
      return remove(type, listener);
    });
  }
  for (const [start, stop] of [
    ['setTimeout', 'clearTimeout'],
    ['setInterval', 'clearInterval'],
    ['requestAnimationFrame', 'cancelAnimationFrame'],
  ]) {
    wrap(window, start, (begin, run, ms) => {
      const item = { type: start };
      if (fromKit()) live.add(item);
      return (item.id = begin(() => (start !== 'setInterval' && live.delete(item), run()), ms));
    });
    wrap(
      window,
      stop,
      (end, id) => (forget((item) => item.type === start && item.id === id), end(id)),
    );
  }
  wrap(MutationObserver.prototype, 'observe', function (observe, ...args) {
    if (fromKit()) live.add(this);
    return observe(...args);
  });
  wrap(MutationObserver.prototype, 'disconnect', function (disconnect) {
    live.delete(this);
    return disconnect();
  });
  return { live, restore: () => originals.forEach((restore) => restore()) };
}

it('leaves no listener, timer or frame after 200 mounts and removals', async function () {
  this.timeout(240_000);
  const adapter = memoryAdapter();
  // The kit's first use adds one listener for the whole page, which watches for Back.
  (await inState(mountFrame({ adapter }), 'ready')).remove();
  const { live, restore } = trackResources();
  try {
    const moments = [
      (frame) => frame.updateComplete,
      (frame) => until(() => frame.shadowRoot.querySelector('iframe')),
      (frame) => until(() => frame.seen.traffic.length),
      (frame) => inState(frame, 'ready'),
    ];
    let peak = 0;
    for (let cycle = 0; cycle < 200; cycle++) {
      const frame = mountFrame({ adapter, toolResult: textResult('x') });
      await moments[cycle % moments.length](frame);
      peak = Math.max(peak, live.size);
      frame.remove();
      expect([$$(frame, 'iframe'), frame.seen.error]).to.eql([[], []]);
    }
    await new Promise((resolve) => setTimeout(resolve));
    expect(peak, 'the tracker sees a live frame').to.be.above(2);
    expect([[...live].map(({ type }) => type), adapter.listeners.size]).to.eql([[], 0]);
  } finally {
    restore();
  }
});

it('shows the same call whatever the order of properties, attaching and detaching', async function () {
  this.timeout(120_000);
  const toolResult = textResult('stored');
  const steps = {
    adapter: (frame) => (frame.adapter = frame.source),
    server: (frame) => (frame.server = 'b'),
    tool: (frame) => (frame.tool = 'view'),
    input: (frame) => (frame.toolInput = { n: 1 }),
    sameInput: (frame) => (frame.toolInput = { n: 1 }),
    result: (frame) => (frame.toolResult = structuredClone(toolResult)),
    theme: (frame) => (frame.theme = 'dark'),
    detach: (frame) => frame.remove(),
    attach: (frame) => document.body.append(frame),
    move: (frame) => box().append(frame),
  };
  const waits = [
    () => {},
    () => Promise.resolve(),
    (frame) => until(() => frame.state !== 'loading'),
  ];
  const names = Object.keys(steps);
  const order = fc.shuffledSubarray(names, { minLength: names.length });
  const pauses = fc.array(fc.nat(waits.length - 1), {
    minLength: names.length,
    maxLength: names.length,
  });
  await fc.assert(
    fc.asyncProperty(order, pauses, async (sequence, chosen) => {
      const source = memoryAdapter({ a: appServer(), b: appServer() });
      const frame = mountFrame({ adapter: undefined, tool: undefined, source });
      for (const [i, name] of sequence.entries()) {
        steps[name](frame);
        await waits[chosen[i]](frame);
      }
      if (!frame.isConnected) document.body.append(frame);
      await frame.updateComplete;
      await inState(frame, 'ready');
      expect((await toldApp(frame)).map(({ params }) => params)).to.eql([
        { arguments: { n: 1 } },
        toolResult,
      ]);
      expect([$$(frame, 'iframe').length, source.calls.length]).to.eql([1, 0]);
      frame.remove();
      expect(source.listeners.size).to.equal(0);
    }),
    { seed: 20261225, numRuns: 20, endOnFailure: true },
  );
});
