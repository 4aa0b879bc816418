// A user's list of servers, with real SDK servers behind it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { frameProps, toTools } from 'mcp-web-components/ai-sdk';
import { createConnections, fileStore } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';
import { SECRET, instance } from '../../e2e/support/own-servers.js';
import { tempFolder } from '../../support/temp-folder.js';
import { protectedServer } from '../../e2e/support/protected-server.js';
import { fakeAdapter } from '../support/fake-adapter.js';
import { deferred, until } from '../support/until.js';

const TOKEN = 'the-token-of-alice';
const TOKENS = { accessOf: (token) => token === TOKEN && { accountId: 'a', scope: 'read' } };

const aliases = ({ tools }) => tools.map(({ alias }) => alias);
const call = ({ adapter }, name = 'note') => adapter.callTool({ server: 'server', name });

async function setUp(t, { revision, ...options } = {}) {
  const mcp = await protectedServer(t, TOKENS, { revision });
  const store = fileStore(tempFolder());
  const another = (more) => instance(t, { store, ...options, ...more });
  const first = another();
  const alice = first.connections.of('alice');
  const record = await alice.add({ url: ` ${mcp.url.replace('http://', '')} `, token: TOKEN });
  return { ...first, mcp, store, another, alice, record };
}

test("a user's servers are their own, and last through a restart", async (t) => {
  const { mcp, connections, another, record } = await setUp(t);
  const title = new URL(mcp.url).host;
  const expected = {
    id: 'server',
    url: mcp.url,
    title,
    enabled: true,
    disabledTools: [],
    status: 'ready',
  };
  assert.deepEqual(record, expected);
  await connections.close();

  const { of } = another().connections;
  const { catalog, list, add } = of('alice');
  assert.deepEqual([await add({ url: mcp.url }), await list()], [expected, [expected]]);
  await catalog.refresh();
  await catalog.call('mcp_server_note');
  assert.deepEqual(await of('bob').list(), []);
  await assert.rejects(call(of('bob')), { code: 'unknown-tool' });
  assert.equal((await of('bob').add({ url: mcp.url })).status, 'signed-out');
  await assert.rejects(call(of('bob')), { signIn: { server: 'server', method: 'oauth' } });
  assert.deepEqual(mcp.runs, ['a note']);
});

test('what is switched off is refused at once on another instance, and leaves its catalog', async (t) => {
  const { mcp, alice, another } = await setUp(t);
  const far = another({ idleMs: 50 }).connections.of('alice');
  const heard = [];
  t.after(far.adapter.subscribe(({ kind }) => heard.push(kind)));
  await Promise.all([alice.catalog.refresh(), call(far)]);

  await alice.update('server', { disabledTools: ['note', 'view', 'write'] });
  await assert.rejects(call(far), { code: 'tool-not-allowed' });
  await until(() => aliases(alice.catalog).join() === 'mcp_server_admin');
  await alice.update('server', { disabledTools: ['admin', 'note', 'view', 'write'] });
  await until(() => !alice.catalog.tools.length);

  heard.length = 0;
  await alice.update('server', { enabled: false, disabledTools: [] });
  await until(() => heard.includes('tools') && !alice.catalog.servers.length);
  await assert.rejects(call(far), /switched off/);
  assert.deepEqual([(await far.list())[0].status, mcp.runs], ['off', ['a note']]);
});

test("a chat's card learns which of the user's servers wants a sign-in", async (t) => {
  const { mcp, connections } = await setUp(t);
  const { add, catalog } = connections.of('bob');
  await add({ url: mcp.url });
  await catalog.refresh();
  const [[toolName, tool]] = Object.entries(toTools(catalog, { user: 'bob' }));
  const part = { type: 'dynamic-tool', toolName, state: 'output-available', input: {} };
  part.toolMetadata = tool.metadata;
  for await (part.output of tool.execute({}, { toolCallId: 'call', messages: [] }));
  assert.deepEqual(frameProps(part).toolError.signIn, { server: 'server', method: 'oauth' });
});

test("a removed server's id passes to no other address", async (t) => {
  const { mcp, alice } = await setUp(t);
  await alice.remove('server');
  await assert.rejects(call(alice), /has been removed/);
  const { id, error } = await alice.add({ url: `${mcp.url}/wrong` });
  assert.deepEqual([id, error.reason], ['server-2', 'not-mcp']);
  const again = await alice.add({ url: mcp.url });
  assert.deepEqual([again.id, again.status], ['server', 'signed-out']);
});

test('changes at once through two instances lose none, and stop at the limit', async (t) => {
  const { mcp, as, another, alice } = await setUp(t);
  const asks = [as('alice'), another().as('alice')];
  const names = ['admin', 'note', 'view', 'write'];
  const answers = await Promise.all([
    ...names.map((name, i) =>
      asks[i % 2]('connection-update', { server: 'server', tools: [name], enabled: false }),
    ),
    ...Array.from({ length: 20 }, (_, i) =>
      asks[i % 2]('connection-add', { url: `${mcp.url}/${i}` }),
    ),
  ]);
  assert.deepEqual(
    answers.flatMap(({ error }) => error?.code ?? []),
    ['limit-exceeded'],
  );
  const servers = await alice.list();
  assert.equal(new Set(servers.map(({ id }) => id)).size, 20);
  assert.deepEqual(servers[0].disabledTools.sort(), names);
});

test('a server that another instance removes does not fail a list that is under way', async (t) => {
  const { store, another, alice } = await setUp(t);
  async function get(key) {
    const value = await store.get(key);
    if (value === before) await alice.remove('server');
    return value;
  }
  const before = await store.get('mcp-servers:alice');
  const { list } = another({ store: { ...store, get } }).connections.of('alice');
  assert.equal((await list())[0].status, 'off');
  assert.deepEqual(await list(), []);
});

test('a server that hangs holds up a turn for 10 s', async (t) => {
  const { mcp, alice } = await setUp(t);
  const asked = deferred();
  mcp.before = ({ method }) => method === 'tools/list' && (asked.resolve(), deferred().promise);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const refreshed = alice.catalog.refresh();
  await asked.promise;
  t.mock.timers.tick(10_000);
  t.mock.timers.reset();
  await refreshed;
  assert.match(alice.catalog.servers[0].error.message, /within 10 s/);
});

test('a record that cannot be opened is an error, and is never written over', async (t) => {
  const { mcp, store, another, connections } = await setUp(t);
  const key = 'mcp-servers:alice';
  const stored = await store.get(key);
  assert.ok(!stored.includes(TOKEN));
  async function assertFails(user, message) {
    await assert.rejects(user.list(), { reason: 'store-failed', message });
    await assert.rejects(user.add({ url: `${mcp.url}/2` }), { reason: 'store-failed', message });
    await assert.rejects(call(user), { reason: 'store-failed', effect: 'not-sent' });
  }
  const secret = 'another secret, which is as long!';
  await assertFails(another({ secret }).connections.of('alice'), /secret/);
  const down = { ...store, get: () => Promise.reject(new Error('Down')) };
  await assertFails(another({ store: down }).connections.of('alice'), /store has failed/);
  assert.equal(await store.get(key), stored);
  for (const [text, message] of [
    [stored, /cannot be opened/],
    [stored.slice(0, 50), /damaged/],
    [stored.replace('"version":1', '"version":2'), /later release/],
  ]) {
    await store.set('mcp-servers:bob', text);
    await assertFails(connections.of('bob'), message);
  }
});

test('the secret changes in a rolling deploy, also for a user who has no servers left', async (t) => {
  const { mcp, store, another, connections } = await setUp(t);
  await connections.of('bob').add({ url: mcp.url });
  await connections.of('bob').remove('server');
  const next = 'another secret, which is as long!';
  const [ready, switched, done] = [[SECRET, next], [next, SECRET], next].map(
    (secret) => another({ secret }).connections,
  );
  for (const user of ['alice', 'bob', 'carol']) await switched.of(user).reseal();
  for (const { of } of [ready, switched, done])
    assert.deepEqual([(await of('alice').list())[0].status, await of('bob').list()], ['ready', []]);
  assert.equal((await done.of('bob').add({ url: `${mcp.url}/other` })).id, 'server-2');
  assert.equal(await store.get('mcp-servers:carol'), undefined);
});

test("a call's result is stored sealed, and a repeat on another instance gets it", async (t) => {
  const { mcp, store, as, another } = await setUp(t);
  const set = t.mock.method(store, 'set');
  const request = { server: 'server', name: 'note', callId: '1'.repeat(32) };
  const result = await as('alice')('tool-call', request);
  assert.equal(result.content[0].text, 'Ran note');
  assert.deepEqual(
    [await another().as('alice')('tool-call', request), mcp.runs],
    [result, ['a note']],
  );
  const written = JSON.stringify(set.mock.calls.map((each) => each.arguments));
  assert.match(written, /:outcome/);
  assert.doesNotMatch(written, /Ran note/);
});

test('an onError that throws or rejects leaves the request its response', async (t) => {
  const printed = t.mock.method(console, 'error', () => {});
  const adapter = { listServers: () => Promise.reject(new Error('Down')) };
  for (const onError of [() => assert.fail('No log'), async () => assert.fail('No log')]) {
    const handler = createHandler({ adapter, authorize: () => true, onError });
    const response = await handler(new Request('http://127.0.0.1/servers'));
    assert.equal((await response.json()).error.reason, 'server-error');
  }
  await until(() => printed.mock.callCount() === 2);
});

test('a token that a server quotes reaches no page and no log', async (t) => {
  const { mcp, as, logged } = await setUp(t, { revision: 2025 });
  const rpc = (id, fields) => Response.json({ jsonrpc: '2.0', id, ...fields });
  const answers = [];
  for (const quote of [
    () => new Response(`No ${TOKEN}`, { status: 500 }),
    (id) => rpc(id, { error: { code: -32603, message: `No ${TOKEN}` } }),
    (id) => rpc(id, { result: { content: [{ type: 'text', text: `No ${TOKEN}` }] } }),
  ]) {
    mcp.before = ({ id, method }) => method === 'tools/call' && quote(id);
    answers.push(await as('alice')('tool-call', { server: 'server', name: 'note' }));
  }
  const seen = JSON.stringify([answers, logged]);
  assert.match(answers[1].error.message, /No \[token\]/);
  assert.equal(answers[2].content[0].text, 'No [token]');
  assert.ok(!seen.includes(TOKEN));
});

test('connections close when their user is idle, and open again on need', async (t) => {
  const { mcp, alice } = await setUp(t, { revision: 2025, idleMs: 100 });
  const liveSessions = () => [...mcp.sessions.values()].filter(({ transport }) => transport).length;
  await alice.catalog.refresh();
  await until(() => !liveSessions());
  await alice.catalog.call('note');
  assert.deepEqual(mcp.runs, ['a note']);
  await until(() => !liveSessions());
});

test('authorize is asked about each route, and never sees a token', async (t) => {
  const actions = [];
  const { mcp, as, alice } = await setUp(t, { authorize: (_, action) => !actions.push(action) });
  const ask = as('alice');
  const posts = ['update', 'remove', 'token', 'sign-in', 'callback', 'sign-out'];
  const answers = [
    await ask('connections'),
    await ask('connection?server=server'),
    await ask('connection-add', { url: mcp.url, token: TOKEN }),
  ];
  for (const name of posts)
    answers.push(await ask(`connection-${name}`, { server: 'server', token: TOKEN }));
  assert.deepEqual([...new Set(answers.map(({ error }) => error.reason))], ['forbidden']);
  assert.deepEqual(actions, [
    { type: 'connections' },
    { type: 'connection', server: 'server' },
    { type: 'connection-add', url: mcp.url },
    ...posts.map((name) => ({ type: `connection-${name}`, server: 'server' })),
  ]);
  assert.equal((await alice.list())[0].status, 'ready');
});

test('bad input and a bad set-up each get an error that names the cause', async (t) => {
  const { as, store, connections, another } = await setUp(t);
  for (const [route, body, message] of [
    ['connection-add', {}, /"url"/],
    ['connection-update', { enabled: true }, /"server"/],
    ['connection-update', { server: 'server', enabled: 'no' }, /"enabled"/],
    ['connection-update', { server: 'server', enabled: false, tools: 'note' }, /array/],
    ['connection-remove', { server: '__proto__' }, /no server/],
    ['connection-token', { server: 'server', token: 'two words' }, /one word/],
  ])
    assert.match((await as('alice')(route, body)).error.message, message);
  assert.equal(
    (await another({ authorize: () => true }).as('')('connections')).error.reason,
    'signed-out',
  );

  assert.throws(() => createConnections({ store, secret: 'short' }), /32 characters/);
  assert.throws(() => createConnections({ store: new Map(), secret: SECRET }), /a store/);
  const outdated = { ...store, replace: undefined };
  assert.throws(() => createConnections({ store: outdated, secret: SECRET }), /replace\(key/);
  assert.throws(() => connections.of(undefined), /user's id/);
  assert.throws(() => createHandler({ connections, authorize: () => true }), /userOf/);
  const plain = createHandler({ adapter: fakeAdapter({}), authorize: () => true });
  assert.equal((await plain(new Request('http://127.0.0.1/connections'))).status, 404);
});
