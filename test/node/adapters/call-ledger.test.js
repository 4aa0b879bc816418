// A call that a browser or a proxy repeats runs once.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MemoryStore } from '../../../src/core/store/call-store.ts';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { fakeAdapter } from '../support/fake-adapter.js';
import { deferred, until } from '../support/until.js';

const ID = 'a'.repeat(32);
const RESULT = { content: [{ type: 'text', text: 'paid' }] };

function setUp(options) {
  const runs = [];
  const callTool = (_, { signal }) => runs[runs.push({ signal, ...deferred() }) - 1].promise;
  const adapter = fakeAdapter({ a: [] }, { callTool });
  const instance = () =>
    createHandler({ adapter, authorize: () => true, onError() {}, ...options });
  return { runs, instance, handler: instance() };
}

const post = async (handler, { route = 'tool-call', headers, signal, ...body } = {}) => {
  const request = new Request(`http://127.0.0.1/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ server: 'a', name: 'pay', callId: ID, ...body }),
    signal,
  });
  return (await handler(request)).json();
};

test('a repeat joins the run, during it and after it', async () => {
  const { runs, handler } = setUp();
  const answers = [post(handler), post(handler)];
  (await until(() => runs[0])).resolve(RESULT);
  assert.deepEqual(
    [...(await Promise.all(answers)), await post(handler)],
    [RESULT, RESULT, RESULT],
  );
  assert.equal(runs.length, 1);
});

test('a run outlives its connection for a repeat, and ends without one', async () => {
  const { runs, handler } = setUp();
  const cut = new AbortController();
  const first = ['b', 'c'].map((letter) =>
    post(handler, { callId: letter.repeat(32), signal: cut.signal }),
  );
  await until(() => runs.length === 2);
  cut.abort();
  await Promise.all(first);
  const repeat = post(handler, { callId: 'b'.repeat(32) });
  await until(() => runs.some(({ signal }) => signal.aborted));
  runs.find(({ signal }) => !signal.aborted).resolve(RESULT);
  assert.deepEqual(await repeat, RESULT);
  assert.equal((await post(handler, { callId: 'c'.repeat(32) })).error.reason, 'interrupted');
  assert.equal(runs.length, 2);
});

test('the same id from another user, or for other arguments, gets no result and runs nothing', async () => {
  const { runs, handler } = setUp();
  const headers = { cookie: 'user=a' };
  const strangers = () =>
    Promise.all([
      post(handler, { headers: { cookie: 'user=b' } }),
      post(handler, { headers: { ...headers, 'x-api-key': 'b' } }),
      post(handler, { headers, arguments: { amount: 2 } }),
    ]);
  const first = post(handler, { headers });
  await until(() => runs[0]);
  const during = await strangers();
  await post(handler, { route: 'cancel', headers: { cookie: 'user=b' } });
  assert.equal(runs[0].signal.aborted, false);
  runs[0].resolve(RESULT);
  assert.deepEqual(await first, RESULT);
  for (const { error } of [...during, ...(await strangers())])
    assert.match(error.message, /not run again/);
  assert.equal(runs.length, 1);
});

test('with userOf, users have ids of their own, whatever their headers', async () => {
  const { runs, handler } = setUp({ userOf: ({ headers }) => headers.get('cookie').split(';')[0] });
  const answers = ['user=a; n=1', 'user=a; n=2'].map((cookie) =>
    post(handler, { headers: { cookie } }),
  );
  (await until(() => runs[0])).resolve(RESULT);
  assert.deepEqual(await Promise.all(answers), [RESULT, RESULT]);
  const other = post(handler, { headers: { cookie: 'user=b' } });
  (await until(() => runs[1])).resolve({ content: [] });
  assert.deepEqual(await other, { content: [] });
});

test('instances that share a store share the run, and keep it alive for each other', async () => {
  const store = new MemoryStore(1e6);
  let checks = 0;
  const callStore = {
    add: async (...args) => store.add(...args),
    set: async (...args) => store.set(...args),
    get: async (key) => ((checks += key.endsWith(':wanted')), store.get(key)),
  };
  const { runs, instance } = setUp({ callStore });
  const cut = new AbortController();
  const first = post(instance(), { signal: cut.signal });
  await until(() => runs[0]);
  cut.abort();
  await first;
  const repeat = post(instance());
  await until(() => checks);
  assert.equal(runs[0].signal.aborted, false);
  runs[0].resolve(RESULT);
  assert.deepEqual([await repeat, runs.length], [RESULT, 1]);
});

test('a store that is down runs nothing, and one that fails later costs no result', async () => {
  const fail = () => Promise.reject(new Error('redis://secret is down'));
  const logged = [];
  const onError = ({ message }) => logged.push(message);
  const down = setUp({ callStore: { add: fail }, onError });
  assert.doesNotMatch((await post(down.handler)).error.message, /secret/);
  assert.equal(down.runs.length, 0);

  const late = setUp({ callStore: { add: () => true, set: fail }, onError });
  const answer = post(late.handler);
  (await until(() => late.runs[0])).resolve(RESULT);
  assert.deepEqual(await answer, RESULT);
  await until(() => logged.length === 2);
});

test('the memory store is bounded in size and time', (t) => {
  t.mock.timers.enable({ apis: ['Date'] });
  const store = new MemoryStore(10);
  for (const key of 'abc') assert.equal(store.add(key, '1234', 100), true);
  store.set('huge', 'x'.repeat(10), 100);
  assert.deepEqual(
    ['a', 'b', 'c', 'huge'].map((key) => store.get(key)),
    [undefined, '1234', '1234', undefined],
  );
  assert.equal(store.add('b', 'again', 100), false);
  t.mock.timers.tick(100);
  assert.equal(store.add('b', 'again', 100), true);
});

test('each call of a page has a new id, and a cancelled one is ended by name', async () => {
  const { runs, handler } = setUp();
  const sent = [];
  const adapter = fetchAdapter('http://127.0.0.1', {
    fetch(url, init) {
      sent.push({ route: url.split('/').at(-1), ...JSON.parse(init.body) });
      // Like a proxy that keeps its own connection to the handler open.
      const answer = handler(new Request(url, { ...init, signal: undefined }));
      return url.endsWith('cancel')
        ? answer
        : new Promise((_, reject) => (init.signal.onabort = reject));
    },
  });
  for (const index of [0, 1]) {
    const user = new AbortController();
    const call = adapter.callTool({ server: 'a', name: 'pay' }, { signal: user.signal });
    await until(() => runs[index]);
    user.abort();
    await assert.rejects(call, { name: 'AbortError' });
    await until(() => runs[index].signal.aborted);
  }
  assert.deepEqual(
    sent.map(({ route }) => route),
    ['tool-call', 'cancel', 'tool-call', 'cancel'],
  );
  assert.notEqual(sent[0].callId, sent[2].callId);
});

for (const [name, refuse] of [
  ['refuses', () => 'signed-out'],
  ['throws on', () => assert.fail('The session store is down.')],
])
  test(`if authorize ${name} a repeat, the tool may have run`, async () => {
    for (const callStore of [undefined, new MemoryStore(10_000)]) {
      const authorize = ({ headers }) => headers.has('cookie') || refuse();
      const userOf = ({ headers }) => headers.get('cookie') ?? undefined;
      const { runs, handler, instance } = setUp({ authorize, userOf, callStore });
      const effectOf = async (body) =>
        (await post(callStore ? instance() : handler, body)).error.effect;
      const first = post(handler, { headers: { cookie: 'alice' } });
      await until(() => runs[0]);
      assert.equal(await effectOf(), 'may-have-run');
      runs[0].resolve(RESULT);
      await first;
      assert.equal(await effectOf(), 'may-have-run');
      assert.equal(await effectOf({ callId: 'b'.repeat(32) }), 'not-sent');
    }
  });
