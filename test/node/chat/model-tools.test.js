// The gate, through the entry for any model loop.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { forModel, modelTools } from '../../../src/entries/chat.ts';
import { ToolCatalog } from '../../../src/entries/index.ts';
import { createHandler, memoryStore } from '../../../src/entries/server.ts';
import { form } from '../support/asking.js';
import { mockClock } from '../support/clock.js';
import { fakeAdapter, harmless, tool } from '../support/fake-adapter.js';
import { serveProduct } from '../support/product.js';
import { deferred, until } from '../support/until.js';

const ALLOW = { action: 'accept' };
const ALWAYS = { action: 'accept', content: { always: true } };

async function setUp(t, tools, { overrides, builtins, ...options } = {}) {
  const [adapter, store] = [fakeAdapter({ main: tools }, overrides), memoryStore()];
  const catalog = new ToolCatalog(adapter, { builtins });
  t.after(() => catalog.close());
  await catalog.refresh();
  const userOf = ({ headers }) => headers.get('user');
  const authorize = () => true;
  const handler = createHandler({ adapter, callStore: store, userOf, authorize, onError() {} });
  async function post(route, body, user = 'alice') {
    const headers = { user, 'content-type': 'application/json' };
    const init = { method: 'POST', headers, body: JSON.stringify(body) };
    return (await handler(new Request(`http://127.0.0.1/${route}`, init))).json();
  }
  const made = modelTools(catalog, { user: 'alice', store, ...options });
  return { adapter, catalog, store, post, tools: made, start: (...call) => start(made, ...call) };
}

function start(tools, name, args, signal) {
  const cards = [];
  const onCard = (card) => void cards.push(card);
  const ended = tools.run({ id: 'call', name, arguments: args }, { signal, onCard });
  const has = (key) => until(() => cards.at(-1)?.[key]);
  return { cards, ended, has, asks: async () => !!(await until(() => cards[0])).approval };
}

test("who is asked follows MCP's defaults, the host's rule, and a built-in's mark", async (t) => {
  const hinted = (name, annotations) => tool(name, '', { annotations });
  const tools = [
    tool('unmarked'),
    hinted('writes', { readOnlyHint: false }),
    hinted('sloppy', { readOnlyHint: 'true', destructiveHint: 0 }),
    hinted('reads', { readOnlyHint: true }),
    hinted('adds', { destructiveHint: false }),
    tool('trusted'),
    harmless('watched'),
  ];
  const builtins = [
    { name: 'own', execute() {} },
    { name: 'marked', annotations: { destructiveHint: true }, execute() {} },
  ];
  const approval = ({ name }) => ({ trusted: false, watched: true })[name];
  const { start, catalog } = await setUp(t, tools, { builtins, approval });
  const stop = new AbortController();
  const asked = [];
  for (const { alias, name } of catalog.tools)
    if (await start(alias, {}, stop.signal).asks()) asked.push(name);
  stop.abort();
  assert.deepEqual(asked, ['marked', 'sloppy', 'unmarked', 'watched', 'writes']);
});

test('with nobody to ask, a call that needs approval does not run', async (t) => {
  const { adapter, catalog, tools, store } = await setUp(t, [tool('wipe')]);
  const call = { id: 'call', name: 'mcp_wipe' };
  for (const card of [
    await tools.run(call),
    await start(modelTools(catalog), 'mcp_wipe').ended,
    await start(modelTools(catalog, { store, user: '' }), 'mcp_wipe').ended,
  ])
    assert.match(forModel(card).text, /nobody can be asked.*The tool did not run/);
  assert.deepEqual(adapter.calls, []);
});

test('a call goes through approval, a question and progress, and each card is plain JSON', async (t) => {
  const finish = deferred();
  async function callTool({ inputResponses }, { onProgress }) {
    if (!inputResponses)
      return { resultType: 'input_required', inputRequests: { who: form('Who pays?') } };
    onProgress({ progress: 1 });
    return finish.promise;
  }
  const { start, post } = await setUp(t, [tool('pay')], { overrides: { callTool } });
  const { cards, ended, has } = start('mcp_pay', '{"sum": 5}');
  const { id } = await has('approval');
  assert.equal((await post('answer', { id, answer: ALLOW }, 'bob')).error.reason, 'expired');
  await post('answer', { id, answer: ALLOW });
  await post('answer', { id, answer: { action: 'decline' } });
  await post('answer', { id: (await has('question')).id, answer: { ...ALLOW, content: {} } });
  await has('progress');
  assert.deepEqual(await post('outcome', { id, callId: id }), {
    outcome: 'may-have-run',
    isLive: true,
  });
  const result = { content: [{ type: 'text', text: 'Paid' }] };
  finish.resolve(result);

  const subject = { server: 'main', tool: 'pay', hasApp: false, input: { sum: 5 } };
  assert.deepEqual(await ended, { version: 1, id: 'call', ...subject, result });
  assert.equal(cards.at(-1), await ended);
  assert.deepEqual(JSON.parse(JSON.stringify(cards)), cards);
  assert.equal((await post('outcome', { id, callId: id })).outcome, 'done');
  const [first, ...middle] = forModel(cards.slice(0, -1));
  assert.match(first.text, /not approved.*did not run/);
  for (const { text, isError } of middle) assert.ok(isError && /may have run/.test(text));
});

test('a stop is a card that says whether the tool ran', async (t) => {
  const started = deferred();
  const overrides = { callTool: () => (started.resolve(), deferred().promise) };
  const { start, post } = await setUp(t, [tool('wipe'), harmless('look')], { overrides });
  const stop = new AbortController();
  const [waiting, running] = ['mcp_wipe', 'mcp_look'].map((name) => start(name, {}, stop.signal));
  const { id } = await waiting.has('approval');
  await started.promise;
  stop.abort();
  assert.equal((await waiting.ended).stopped.effect, 'not-sent');
  assert.equal((await post('answer', { id, answer: ALLOW })).error.reason, 'expired');
  assert.equal((await running.ended).stopped.effect, 'may-have-run');
  assert.equal((await start('mcp_look', {}, stop.signal).ended).stopped.effect, 'not-sent');
});

test('the tool does not start before its card is stored', async (t) => {
  t.mock.method(console, 'error', () => {});
  const { adapter, tools } = await setUp(t, [harmless('look')]);
  const onCard = () => Promise.reject(new Error('The database at 10.0.0.1 is down'));
  const { error } = await tools.run({ id: 'call', name: 'mcp_look' }, { onCard });
  assert.deepEqual([adapter.calls, error.effect], [[], 'not-sent']);
  assert.doesNotMatch(error.message, /database/);
});

test('an approval runs nothing if its tool has gone meanwhile, or cannot be recorded', async (t) => {
  t.mock.method(console, 'error', () => {});
  const { adapter, catalog, store, start, post } = await setUp(t, [tool('wipe'), tool('drop')]);
  const [wipe, drop] = [start('mcp_wipe'), start('mcp_drop')];
  adapter.servers.main = [tool('drop')];
  await Promise.all([wipe.has('approval'), drop.has('approval')]);
  await catalog.refresh();
  await post('answer', { id: (await wipe.has('approval')).id, answer: ALLOW });
  assert.match((await wipe.ended).error.message, /gone or changed.*did not run/);
  await post('answer', { id: (await drop.has('approval')).id, answer: ALLOW });
  store.set = () => Promise.reject(new Error('The store is down'));
  assert.equal((await drop.ended).error.effect, 'not-sent');
  assert.deepEqual(adapter.calls, []);
});

test('a call that the model got wrong asks nobody, runs nothing, and says how to mend it', async (t) => {
  const inputSchema = { type: 'object', required: ['path'] };
  const { adapter, start } = await setUp(t, [tool('wipe', '', { inputSchema })], {
    deferred: true,
  });
  const deep = `{"path":${'['.repeat(9000)}${']'.repeat(9000)}}`;
  for (const [name, args, advice] of [
    ['mcp_wype', {}, /Did you mean mcp_wipe/],
    ['mcp_wipe', '{"path": ', /not usable JSON/],
    ['mcp_wipe', deep, /nested too deeply|not usable JSON/],
    ['call_tool', { name: 'mcp_wipe' }, /Missing required arguments: "path"/],
    ['call_tool', { name: 'mcp_wipe', arguments: { path: '/' }, dry_run: true }, /"dry_run":true/],
  ]) {
    const { text, isError } = forModel(await start(name, args).ended);
    assert.ok(isError);
    assert.match(text, advice);
  }
  assert.deepEqual(adapter.calls, []);
});

test('too many tools, or too large ones, become the three meta tools', async (t) => {
  const many = (count, text) => Array.from({ length: count }, (_, i) => tool(`t${i}`, text));
  const countFor = async (...setting) => (await setUp(t, ...setting)).tools.definitions.length;
  assert.equal(await countFor(many(120)), 120);
  assert.equal(await countFor(many(150)), 3);
  assert.equal(await countFor(many(10, 'x'.repeat(50_000))), 3);
  assert.equal(await countFor(many(150), { deferred: false }), 150);
  const { start } = await setUp(t, many(150));
  assert.match(forModel(await start('search_tools', { query: 't42' }).ended).text, /mcp_t42/);
});

test('a server that hangs costs one turn its wait, and is back once it answers', async (t) => {
  const clock = mockClock(t);
  const servers = { good: [tool('a')], hung: () => deferred().promise };
  const catalog = new ToolCatalog(fakeAdapter(servers), { timeoutMs: 10_000 });
  t.after(() => catalog.close());
  async function turn() {
    const startedAt = Date.now();
    await clock.run(catalog.refresh());
    return [Date.now() - startedAt, modelTools(catalog).definitions.length];
  }
  assert.deepEqual([await turn(), await turn(), await turn()].flat(), [10_000, 1, 0, 1, 0, 1]);
  servers.hung = [tool('b')];
  await clock.pass(10_000);
  await turn();
  assert.deepEqual(await turn(), [0, 2]);
});

test('"Always allow" lasts for that user, server and tool, until the panel undoes it', async (t) => {
  const { addUser, catalogOf, store, instances } = await serveProduct(t);
  const [alice] = await Promise.all([addUser('alice'), addUser('bob')]);
  const stop = new AbortController();
  t.after(() => stop.abort());
  async function call(user, name, options) {
    const tools = modelTools(await catalogOf(user, 1), { user, store, ...options });
    return start(tools, `mcp_server_${name}`, {}, stop.signal);
  }
  const panel = instances[0].as('alice');
  const first = await call('alice', 'wipe');
  const { id, canRemember } = await first.has('approval');
  await panel('answer', { id, answer: ALWAYS });
  assert.deepEqual([canRemember, (await first.ended).serverTitle], [true, 'The shop']);
  assert.ok((await (await call('alice', 'wipe')).ended).result);
  assert.equal(alice.log.length, 2);

  assert.ok(await (await call('alice', 'slow')).asks());
  assert.ok(await (await call('bob', 'wipe')).asks());
  const strict = await call('alice', 'wipe', { approval: () => true });
  assert.equal((await strict.has('approval')).canRemember, false);

  assert.deepEqual((await panel('connections')).servers[0].alwaysAllowed, ['wipe']);
  await panel('connection-update', { server: 'server', askAgain: ['wipe'] });
  assert.ok(await (await call('alice', 'wipe')).asks());
});

test("an approval still counts after the user's connections have closed for being idle", async (t) => {
  const { addUser, catalogOf, store, instances } = await serveProduct(t);
  const { log } = await addUser('alice');
  const tools = modelTools(await catalogOf('alice'), { user: 'alice', store });
  const { has, ended } = start(tools, 'mcp_server_wipe');
  const { id } = await has('approval');
  await instances[0].connections.close();
  await instances[1].as('alice')('answer', { id, answer: ALLOW });
  assert.deepEqual([forModel(await ended).text, log.length], ['Ran wipe', 1]);
});

test('a store that is down stops no harmless call, and its card names no entry there', async (t) => {
  t.mock.method(console, 'error', () => {});
  const { store, start } = await setUp(t, [harmless('look')]);
  store.set = () => Promise.reject(new Error('The store is down'));
  const { cards, ended } = start('mcp_look');
  assert.ok((await ended).result);
  // A frame would take the missing entry for a call that has stopped.
  assert.equal(cards[0].ticket, undefined);
});

test('a tool that loses its hint while its card is being stored does not run unasked', async (t) => {
  const { adapter, catalog, tools } = await setUp(t, [harmless('look')]);
  function onCard() {
    adapter.servers.main = [tool('look')];
    return catalog.refresh();
  }
  const card = await tools.run({ id: 'call', name: 'mcp_look' }, { onCard });
  assert.deepEqual([adapter.calls, card.error?.effect], [[], 'not-sent']);
});
