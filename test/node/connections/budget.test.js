// What one user's server may cost the backend. bench/budget.ts shows the time and the memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { modelTools } from 'mcp-web-components/chat';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { memoryStore } from 'mcp-web-components/server';
import { instance } from '../../e2e/support/own-servers.js';
import { Asking, form } from '../support/asking.js';
import { sessionServer } from '../support/mcp-servers.js';
import { listen } from '../support/http.js';
import { many } from '../support/large-schemas.js';
import { misbehavingServer } from '../support/misbehaving-server.js';
import { until } from '../support/until.js';

/** Alice has a server that behaves in this way, and a healthy one. */
async function setUp(t, way, options) {
  const { listener, seen } = misbehavingServer();
  const { url } = await listen(t, listener);
  const backend = instance(t, { store: memoryStore(), ...options });
  const ask = backend.as('alice');
  const add = async (path) => (await ask('connection-add', { url: `${url}/${path}` })).id;
  const [server, healthy] = [await add(way), await add('healthy')];
  const alice = backend.connections.of('alice');
  const call = (args, to = server, more) =>
    alice.adapter.callTool({ server: to, name: 't0', arguments: args }, more);
  const othersGoOn = async () => assert.equal((await call({}, healthy)).content[0].text, 'done');
  const page = fetchAdapter('http://127.0.0.1/api', {
    headers: { cookie: 'user=alice' },
    fetch: (href, init) => backend.handler(new Request(href, init)),
  });
  return { ...backend, seen, alice, server, ask, add, call, othersGoOn, page };
}

const overLimit = (message) => ({ code: 'limit-exceeded', message });

for (const way of ['large', 'large?modern'])
  test(`1,000 tools with large schemas, and a result of 8 MB, are within it: ${way}`, async (t) => {
    const { alice, call } = await setUp(t, way);
    await Promise.all([alice.catalog.refresh(), alice.list(), alice.list()]);
    assert.equal(alice.catalog.tools.length, 1_001);
    assert.ok((await call()).content[0].text.length > 7_000_000);
  });

for (const [way, limit] of [
  ['huge-pages', /16 MB in one answer/],
  ['huge-pages?modern', /16 MB in one answer/],
  ['many-values', /500000 JSON values in one answer/],
  ['long-list', /48 MB of lists in memory/],
])
  test(`a list that is too large names its limit, and is not asked for again: ${way}`, async (t) => {
    const { alice, seen, othersGoOn } = await setUp(t, way);
    const [bad, good] = await alice.list();
    assert.deepEqual([bad.error.code, good.status], ['limit-exceeded', 'ready']);
    assert.match(bad.error.message, limit);
    assert.equal(seen.lists, way === 'long-list' ? 5 : 2);
    await othersGoOn();
  });

for (const [way, limit] of [
  ['huge-result', /16 MB in one answer/],
  ['notifications', /10000 messages in 10 s/],
  ['batch', /100 messages in one batch/],
])
  test(`a call that brings too much names its limit, and may have run: ${way}`, async (t) => {
    const { alice, server, othersGoOn } = await setUp(t, way);
    await alice.catalog.refresh();
    const message = new RegExp(`${limit.source}.*may have run`);
    await assert.rejects(alice.catalog.call(`mcp_${server}_t0`), overLimit(message));
    await othersGoOn();
  });

test('answers that never finish are bounded together, and give their room back', async (t) => {
  const { call, alice, othersGoOn } = await setUp(t, 'unfinished');
  await Promise.all(
    many(4, () => assert.rejects(call(), overLimit(/48 MB of unfinished answers/))),
  );
  await othersGoOn();
  assert.equal((await alice.list())[0].status, 'ready');
});

test("a user's servers share one limit on memory, which a removed one leaves", async (t) => {
  const { alice, add } = await setUp(t, 'long-handshake');
  const check = async (id) => (await alice.link.check(id)).error?.message;
  const ids = ['server'];
  for (let i = 1; i < 7; i++) ids.push(await add(`long-handshake?${i}`));
  for (const id of ids.slice(0, 6)) assert.equal(await check(id), undefined);
  assert.match(await check(ids[6]), /96 MB of lists in memory, for all of your servers together/);
  await alice.remove(ids[0]);
  assert.equal(await check(ids[6]), undefined);
});

test('new tool names on each turn come to an end, also on a new connection', async (t) => {
  const { alice, server } = await setUp(t, 'new-names');
  for (let turn = 0; turn < 3; turn++) {
    await alice.update(server, { enabled: false });
    await alice.update(server, { enabled: true });
    await alice.catalog.refresh();
  }
  assert.match(alice.catalog.servers[0].error.message, /40000 different tool names/);
  assert.equal(alice.catalog.servers[1].status, 'ready');
});

test('pings whose replies are never taken hold 100 requests at most', async (t) => {
  const { call, seen, othersGoOn } = await setUp(t, 'pings');
  await call();
  await until(() => seen.heldReplies >= 99);
  // The last free place goes to either of two calls, which the server leaves open.
  const either = Promise.race([call({ hang: true }), call({ hang: true })]);
  await assert.rejects(either, { ...overLimit(/100 requests in flight/), effect: 'not-sent' });
  await othersGoOn();
  assert.ok(seen.heldReplies <= 100);
});

test('a stream that stays open after its answer is closed', async (t) => {
  const { call } = await setUp(t, 'never-closes');
  await call();
  await Promise.allSettled(many(100, () => call()));
  await until(() => call().catch(() => false));
});

test('questions that pile up end their call', async (t) => {
  const { call, server } = await setUp(t, 'questions');
  const options = { accepts: ['elicitation'] };
  const outcome = await call({}, server, options).catch((error) => error);
  assert.equal(outcome.code, 'limit-exceeded');
});

test('equal notifications are merged before authorize is asked', async (t) => {
  let asked = 0;
  const authorize = (_, { type }) => ((asked += type === 'events'), true);
  const { page, call } = await setUp(t, 'notifications', { authorize });
  let heard = 0;
  t.after(page.subscribe(() => heard++));
  await until(() => asked);
  await call({ count: 5_000 });
  await until(() => heard);
  assert.ok(asked < 100, `${asked} runs of authorize`);
});

test('retry: 0 does not make the backend reconnect without a pause', async (t) => {
  const { call, server, seen } = await setUp(t, 'retry-0');
  const stop = new AbortController();
  const started = Date.now();
  const running = call({}, server, { signal: stop.signal });
  await until(() => seen.resumptions >= 2);
  assert.ok(Date.now() - started >= 900);
  stop.abort();
  await assert.rejects(running);
});

test('a change after every list makes an open panel list less and less often', async (t) => {
  const { alice, server, seen } = await setUp(t, 'echo');
  t.after(alice.adapter.subscribe((change) => change.kind === 'tools' && alice.link.check(server)));
  await alice.link.check(server);
  await until(() => seen.lists > 2);
  await pause(1_000);
  assert.ok(seen.lists < 15, `${seen.lists} lists`);
});

test("the cost of the lists route follows the user's servers, whatever ids it names", async (t) => {
  const store = memoryStore();
  const get = t.mock.method(store, 'get');
  const { handler, server } = await setUp(t, 'healthy?own', { store });
  get.mock.resetCalls();
  const servers = JSON.stringify([server, ...many(1_000, String)]);
  const url = `http://127.0.0.1/api/lists?${new URLSearchParams({ kinds: 'tools,prompts', servers })}`;
  const response = await handler(new Request(url, { headers: { cookie: 'user=alice' } }));
  assert.equal((await response.text()).match(/^event: list/gm).length, 2);
  assert.ok(get.mock.callCount() <= 3, `${get.mock.callCount()} reads`);
});

test('a connection stays open for a question, and closes after idleMs once it is answered', async (t) => {
  const asking = new Asking();
  t.after(() => asking.close());
  const mcp = await sessionServer(t, asking);
  const { adapter, add } = instance(t, { idleMs: 50 }).connections.of('alice');
  const { id } = await add({ url: mcp.url });
  const ask = { server: id, name: 'ask', arguments: { rounds: [[form('Which card?')]] } };
  const options = { accepts: ['elicitation'] };
  const { requestState, inputRequests } = await adapter.callTool(ask, options);
  await pause(200);
  const inputResponses = { [Object.keys(inputRequests)[0]]: { action: 'decline' } };
  const result = await adapter.callTool({ ...ask, requestState, inputResponses }, options);
  assert.match(result.content[0].text, /decline/);
  await until(() => ![...mcp.sessions.values()].some(({ transport }) => transport));
});

test('many schemas that multiply give a model the meta tools, and none of their work', async (t) => {
  t.mock.method(console, 'warn', () => {});
  const { alice } = await setUp(t, 'many-schemas');
  await alice.catalog.refresh();
  const names = modelTools(alice.catalog).definitions.map(({ name }) => name);
  assert.deepEqual(names, ['search_tools', 'describe_tool', 'call_tool']);
  assert.match(alice.catalog.describe('mcp_server_t0'), /Invocation/);
});
