// Calls on instances whose shared store loses its data, fills up or hangs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MemoryStore } from '../../../src/core/store/call-store.ts';
import { createHandler, redisStore } from '../../../src/entries/server.ts';
import { fakeAdapter } from '../support/fake-adapter.js';
import { deferred, settle } from '../support/until.js';

const resultOf = (chars) => ({ content: [{ type: 'text', text: 'x'.repeat(chars) }] });

/** Two instances on a mocked clock. `shared.hangs` names the methods that never answer. */
function setUp(t) {
  t.mock.timers.enable({ apis: ['Date', 'setTimeout', 'setInterval'], now: 1 });
  const shared = { asked: [], hangs: [], empty: () => (shared.data = new MemoryStore(1e7)) };
  shared.empty();
  const method =
    (name) =>
    async (...args) => {
      shared.asked.push(`${name} ${args[0].split(':')[2] ?? 'claim'}`);
      return shared.hangs.includes(name) ? new Promise(() => {}) : shared.data[name](...args);
    };
  const callStore = { add: method('add'), set: method('set'), get: method('get') };
  const runs = [];
  const logged = [];
  const callTool = (_, { signal }) => runs[runs.push({ signal, ...deferred() }) - 1].promise;
  const instance = () => {
    const handler = createHandler({
      adapter: fakeAdapter({ a: [] }, { callTool }),
      authorize: () => true,
      onError: ({ message }) => logged.push(message),
      callStore,
    });
    return async (signal) => {
      const request = new Request('http://127.0.0.1/tool-call', {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ server: 'a', name: 'pay', callId: 'a'.repeat(32) }),
        signal,
      });
      return (await handler(request)).json();
    };
  };
  async function pass(ms) {
    for (let passed = 0; passed < ms; passed += 250) {
      await settle();
      t.mock.timers.tick(250);
    }
    await settle();
  }
  return { shared, runs, logged, pass, first: instance(), second: instance() };
}

/** Like `until`, for a clock that stands still. */
async function soon(condition) {
  const deadline = performance.now() + 15_000;
  while (!condition()) {
    assert.ok(performance.now() < deadline, `Still false: ${condition}`);
    await settle();
  }
  return condition();
}

test('the instance that ran a call remembers it after the store has lost its data', async (t) => {
  const { shared, runs, first } = setUp(t);
  const answer = first();
  (await soon(() => runs[0])).resolve(resultOf(1));
  await answer;
  shared.empty();
  assert.deepEqual([await first(), runs.length], [resultOf(1), 1]);
});

test('a repeat that waits on another instance outlasts a store that loses its data', async (t) => {
  const { shared, runs, pass, first, second } = setUp(t);
  const answer = first();
  await soon(() => runs[0]);
  const repeat = second();
  await soon(() => shared.asked.includes('set wanted'));
  shared.empty();
  await pass(30_000);
  runs[0].resolve(resultOf(1));
  await pass(500);
  assert.deepEqual([await answer, await repeat, runs.length], [resultOf(1), resultOf(1), 1]);
});

test('a large result stays out of the store, and its call is still not run again', async (t) => {
  const { shared, runs, first, second } = setUp(t);
  const answer = first();
  (await soon(() => runs[0])).resolve(resultOf(70_000));
  await answer;
  await soon(() => shared.asked.includes('set claim'));
  assert.ok(!shared.asked.includes('set outcome'));
  assert.deepEqual(await first(), resultOf(70_000));
  assert.deepEqual([(await second()).error.reason, runs.length], ['interrupted', 1]);
});

test('a large result reaches a repeat that is waiting on another instance', async (t) => {
  const { shared, runs, pass, first, second } = setUp(t);
  void first();
  await soon(() => runs[0]);
  const repeat = second();
  await soon(() => shared.asked.includes('set wanted'));
  runs[0].resolve(resultOf(70_000));
  await pass(500);
  assert.deepEqual(await repeat, resultOf(70_000));
});

test('a call whose claim gets no answer fails after 10 s, and runs nothing', async (t) => {
  const { shared, runs, pass, first } = setUp(t);
  shared.hangs = ['add'];
  const answer = first();
  await soon(() => shared.asked.length);
  await pass(10_000);
  assert.deepEqual([(await answer).error.reason, runs.length], ['timeout', 0]);
});

for (const method of ['get', 'set'])
  test(`a repeat stops waiting when the store hangs on ${method}`, async (t) => {
    const { shared, runs, logged, pass, first, second } = setUp(t);
    const answer = first();
    await soon(() => runs[0]);
    shared.hangs = [method];
    const repeat = second();
    await soon(() => shared.asked.includes('get claim'));
    await pass(10_500);
    assert.equal((await repeat).error.reason, 'interrupted');
    assert.match(logged[0], /callStore did not answer within 10 s/);
    runs[0].resolve(resultOf(1));
    assert.deepEqual([await answer, runs.length], [resultOf(1), 1]);
  });

test('a call that nobody waits for is cancelled while the store hangs', async (t) => {
  const { shared, runs, pass, first } = setUp(t);
  const page = new AbortController();
  const answer = first(page.signal);
  await soon(() => runs[0]);
  shared.hangs = ['get', 'set'];
  page.abort();
  await answer;
  await pass(12_500);
  assert.equal(runs[0].signal.aborted, true);
});

test('redisStore says what is wrong with the function that it was given', async () => {
  assert.throws(() => redisStore({ sendCommand() {} }), /takes a function/);
  await assert.rejects(redisStore(async () => {}).add('key', 'value', 1), /type was undefined/);
  await assert.rejects(redisStore(async () => Buffer.from('a')).get('key'), /a string or null/);
});
