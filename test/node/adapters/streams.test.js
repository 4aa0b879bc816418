// The streams between a page and the handler: lists, notices and silence.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { ToolCatalog, withPolicy } from '../../../src/entries/index.ts';
import { fakeAdapter, textOf, tool } from '../support/fake-adapter.js';
import { listen, listenFetch } from '../support/http.js';
import { deferred, until } from '../support/until.js';

const never = () => new Promise(() => {});

/** Holds the servers back until the notices are open, after which no list needs checking. */
const noticesFirst = (upstream) => async (route) =>
  void (route === 'servers' && (await until(() => upstream.listeners.size)));

async function setUp(t, upstream, { before, fetch, wrap = (adapter) => adapter, ...options } = {}) {
  const handler = createHandler({
    adapter: upstream,
    authorize: () => true,
    onError() {},
    ...options,
  });
  const routes = [];
  const http = await listenFetch(t, async (request) => {
    const route = new URL(request.url).pathname.slice(1);
    routes.push(route);
    return (await before?.(route)) ?? handler(request);
  });
  const catalog = new ToolCatalog(wrap(fetchAdapter(http.url, { fetch })));
  t.after(() => catalog.close());
  const names = () => catalog.tools.map(({ name }) => name);
  return { http, catalog, names, count: (route) => routes.filter((each) => each === route).length };
}

for (const [idLength, query] of [
  [1, 'by name'],
  [60, 'as "all"'],
]) {
  test(`300 servers, asked for ${query}, list through one request while five hang`, async (t) => {
    const ids = Array.from({ length: 300 }, (_, i) => String(i).padStart(idLength, 's'));
    const upstream = fakeAdapter(
      Object.fromEntries(ids.map((id, i) => [id, i < 5 ? never : [tool('x')]])),
    );
    const { catalog, count } = await setUp(t, upstream, { before: noticesFirst(upstream) });
    void catalog.refresh();
    await until(() => catalog.tools.length === 295);
    assert.deepEqual([count('lists'), count('tools'), upstream.lists.length], [1, 0, 300]);
  });
}

test('the combined request asks authorize for each list, and follows pages', async (t) => {
  const listTools = async ({ cursor }) =>
    cursor ? { tools: [tool('two')] } : { tools: [tool('one')], nextCursor: '2' };
  const asked = [];
  const authorize = (_, { type, server }) =>
    type !== 'tools' || (asked.push(server), server === 'a');
  const upstream = fakeAdapter({ a: [], b: [] }, { listTools });
  const { catalog, names, count } = await setUp(t, upstream, {
    authorize,
    before: noticesFirst(upstream),
  });
  await catalog.refresh();
  assert.deepEqual([names(), asked, count('tools')], [['one', 'two'], ['a', 'b'], 0]);
  assert.equal(catalog.servers[1].error.reason, 'forbidden');
});

test('the adapter is told whose servers and lists are asked for', async (t) => {
  const listTools = async ({ server }, { user }) => ({ tools: [tool(`${server}-of-${user}`)] });
  const listServers = async ({ user }) => (user === 'ada' ? [{ id: 'a' }, { id: 'b' }] : []);
  const upstream = fakeAdapter({}, { listServers, listTools });
  const { catalog, names, count } = await setUp(t, upstream, { userOf: () => 'ada' });
  await catalog.refresh();
  assert.deepEqual([names(), count('tools')], [['a-of-ada', 'b-of-ada'], 0]);
});

test('a backend without that route is asked server by server', async (t) => {
  const before = (route) => (route === 'lists' ? new Response(null, { status: 404 }) : undefined);
  const { catalog, names, count } = await setUp(
    t,
    fakeAdapter({ a: [tool('x')], b: [tool('y')] }),
    { before },
  );
  await catalog.refresh();
  assert.deepEqual([names(), count('tools')], [['x', 'y'], 2]);
});

test('a policy in the page holds for the lists of a combined request', async (t) => {
  const upstream = fakeAdapter({ a: [tool('x'), tool('hidden')], b: [tool('y')] });
  const wrap = (adapter) => withPolicy(adapter, { servers: { a: { disabledTools: ['hidden'] } } });
  const { catalog, names, count } = await setUp(t, upstream, { wrap });
  await catalog.refresh();
  assert.deepEqual([names(), count('tools')], [['x', 'y'], 0]);
});

test("a page's own listTools is not bypassed by a combined request", async (t) => {
  const wrap = (adapter) => ({ ...adapter, listTools: async () => ({ tools: [tool('own')] }) });
  const { catalog, names } = await setUp(t, fakeAdapter({ a: [tool('x')], b: [] }), { wrap });
  await catalog.refresh();
  assert.deepEqual(names(), ['own', 'own']);
});

test('a tool that changes before the notices have opened is found by one more list', async (t) => {
  const gate = deferred();
  const upstream = fakeAdapter({ a: [tool('old')] });
  const before = (route) => (route === 'events' ? gate.promise : undefined);
  const { catalog, names } = await setUp(t, upstream, { before });
  await catalog.refresh();
  upstream.servers.a = [tool('new')];
  gate.resolve();
  await until(() => names()[0] === 'new');
  assert.deepEqual(upstream.lists, ['a', 'a']);
});

test('a server that joins before the notices have opened is found, also if it is the first', async (t) => {
  const gate = deferred();
  const upstream = fakeAdapter({});
  const before = (route) => (route === 'events' ? gate.promise : undefined);
  const { catalog, names } = await setUp(t, upstream, { before });
  await catalog.refresh();
  upstream.servers.b = [tool('y')];
  gate.resolve();
  await until(() => names()[0] === 'y');
  assert.deepEqual(upstream.lists, ['b']);
});

for (const [when, listsEach] of [
  ['before the servers are listed', 1],
  ['while the tools are listed', 2],
]) {
  test(`a cold catalog lists the servers twice if the notices open ${when}`, async (t) => {
    let serverLists = 0;
    const opened = deferred();
    const noteOpening = (url, init) =>
      fetch(url, init).finally(() => String(url).includes('/events') && opened.resolve());
    const tools = async () => (await opened.promise, [tool('x')]);
    const upstream = fakeAdapter(
      { a: tools, b: tools },
      { listServers: async () => (serverLists++, [{ id: 'a' }, { id: 'b' }]) },
    );
    const listsFirst = async (route) =>
      void (route === 'events' && (await until(() => upstream.lists.length)));
    const before = listsEach === 1 ? noticesFirst(upstream) : listsFirst;
    const { catalog } = await setUp(t, upstream, { before, fetch: noteOpening });
    await catalog.refresh();
    await until(() => upstream.lists.length === 2 * listsEach);
    assert.deepEqual([serverLists, catalog.tools.length], [2, 2]);
  });
}

test('a sign-out ends the stream, clears the list, and is not retried until the user asks', async (t) => {
  const warn = t.mock.method(console, 'warn', () => {});
  let verdict = true;
  const upstream = fakeAdapter({ a: [tool('x')] });
  const { catalog, names, count, http } = await setUp(t, upstream, { authorize: () => verdict });
  await catalog.refresh();
  verdict = 'signed-out';
  upstream.notify('a');
  await until(() => catalog.error);
  assert.deepEqual(
    [catalog.error.code, catalog.error.reason, catalog.servers],
    ['denied', 'signed-out', []],
  );
  assert.equal((await fetch(`${http.url}/servers`)).status, 401);
  assert.equal(warn.mock.callCount(), 1);
  assert.ok(count('events') <= 4);

  verdict = true;
  await catalog.refresh();
  upstream.servers.a = [tool('later')];
  await until(() => upstream.listeners.size);
  upstream.notify('a');
  await until(() => names()[0] === 'later');
});

test('a call whose heartbeats stop is interrupted, and one that has them goes on', async (t) => {
  const silent = await listen(t, (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': heartbeat 100\n\n'),
  );
  const end = deferred();
  const { catalog } = await setUp(t, fakeAdapter({}, { callTool: () => end.promise }), {
    heartbeatMs: 50,
  });
  const call = (adapter) => adapter.callTool({ server: 'a', name: 'x' });
  const healthy = call(catalog.adapter);
  for (let i = 0; i < 2; i++) {
    await assert.rejects(call(fetchAdapter(silent.url)), {
      reason: 'interrupted',
      message: /went silent/,
      effect: 'may-have-run',
    });
  }
  end.resolve({ content: [{ type: 'text', text: 'done' }] });
  assert.equal(textOf(await healthy), 'done');
});
