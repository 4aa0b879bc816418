// What a user pastes to get in, and what the backend does before it drops their last sign-in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStore } from 'mcp-web-components/server';
import { grantFor } from '../../../src/server/connections/credential.ts';
import { loginServer } from '../../e2e/support/login-server.js';
import { instance, signInThrough } from '../../e2e/support/own-servers.js';
import { protectedServer } from '../../e2e/support/protected-server.js';

const server = 'server';
const KEY = 'a-long-key-of-alice';
const KEYS = { accessOf: (key) => key.startsWith(KEY) && { accountId: key, scope: 'read' } };
const call = ({ adapter }, id = server) => adapter.callTool({ server: id, name: 'note' });

test('a header is read as people paste it, and anything else is a bearer token', () => {
  for (const token of [
    'X-API-Key: a:b',
    ' X-API-Key:a:b\n',
    '"X-API-Key": "a:b",',
    `-H 'X-API-Key: a:b'`,
    '--header "X-API-Key:\u00a0a:b"',
  ])
    assert.deepEqual(grantFor({ token }), { headers: { 'X-API-Key': 'a:b' } });
  assert.deepEqual(grantFor({ token: 'Authorization: Basic YTpi' }), {
    headers: { Authorization: 'Basic YTpi' },
  });
  for (const token of ['a:b', 'Bearer a:b', '"Authorization": "Bearer a:b",'])
    assert.deepEqual(grantFor({ token }), {
      tokens: { access_token: 'a:b', token_type: 'Bearer' },
    });
});

test('a header that cannot be sent is refused by its name, and never with its value', () => {
  const owned = ['Host', 'content-length', 'Accept', 'Mcp-Session-Id', 'X-Forwarded-For', 'Cookie'];
  for (const headers of [
    ...[...owned, 'API Key', '__proto__'].map((name) => ({ [name]: KEY })),
    ...[`${KEY}\r\nHost: other`, `${KEY}é`, '', 7].map((value) => ({ 'X-Key': value })),
  ])
    assert.throws(
      () => grantFor({ headers }),
      ({ message }) => message.includes(Object.keys(headers)[0]) && !message.includes(KEY),
    );
  for (const given of [{ headers: 'X-Key: a' }, { headers: [KEY] }, { token: 'a'.repeat(2e4) }])
    assert.throws(() => grantFor(given), /at most 16384/);
});

test('a named header is sealed, hidden, and sent to its own server alone', async (t) => {
  const [mcp, other] = await Promise.all(
    [1, 2].map(() => protectedServer(t, KEYS, { header: 'x-api-key' })),
  );
  const store = memoryStore();
  const { connections, as, logged } = instance(t, { store });
  const [alice, ask] = [connections.of('alice'), as('alice')];
  const records = [
    await alice.add({ url: mcp.url, headers: { 'X-API-Key': KEY } }),
    await alice.add({ url: other.url }),
  ];
  assert.deepEqual(
    records.map(({ status }) => status),
    ['ready', 'signed-out'],
  );
  const seen = [records, await ask('connections'), await ask(`connection?server=${server}`)];
  for (const quote of [
    () => new Response(`No ${KEY}`, { status: 500 }),
    (id) => Response.json({ jsonrpc: '2.0', id, error: { code: -32603, message: `No ${KEY}` } }),
  ]) {
    mcp.before = ({ id, method }) => method === 'tools/call' && quote(id);
    seen.push(await ask('tool-call', { server, name: 'note' }));
  }
  assert.match(seen.at(-1).error.message, /No \[token\]/);
  assert.ok(!JSON.stringify([seen, logged, store.get('mcp-servers:alice')]).includes(KEY));

  // A card has one field, so the next key goes where the last one went.
  mcp.before = undefined;
  assert.deepEqual(await ask('connection-token', { server, token: `${KEY}-2` }), {});
  await call(alice);
  assert.deepEqual(mcp.runs, [`${KEY}-2 note`]);
  await ask('connection-sign-out', { server });
  await assert.rejects(call(alice), { reason: 'signed-out' });
});

test('only a token that works replaces a sign-in', async (t) => {
  const login = await loginServer(t);
  const accessOf = (token) => KEYS.accessOf(token) || login.accessOf(token);
  const mcp = await protectedServer(t, { ...login, accessOf });
  const { connections, as } = instance(t);
  const [alice, ask] = [connections.of('alice'), as('alice')];
  assert.deepEqual(await ask('connection-add', { url: mcp.url }), { id: server, isKnown: false });
  await alice.list();
  await signInThrough(ask, server, 'a');
  const failureOf = async (route, token) =>
    (await ask(route, { server, url: mcp.url, token })).error.message;

  for (const route of ['connection-add', 'connection-token'])
    assert.match(await failureOf(route, 'wrong'), /The server refused this token/);
  mcp.publicLists = true;
  assert.match(await failureOf('connection-add', 'wrong'), /cannot be tested.*Sign out first/);
  mcp.publicLists = false;
  mcp.stop();
  assert.match(await failureOf('connection-add', KEY), /cannot be reached/);
  await mcp.restart();
  await call(alice);

  assert.deepEqual(await ask('connection-add', { url: mcp.url, token: KEY }), {
    id: server,
    isKnown: true,
  });
  await call(alice);
  assert.deepEqual(
    [mcp.runs, await login.isLive(login.secrets[0])],
    [['a note', `${KEY} note`], false],
  );
});

test("a key in an address's query does not reach the page", async (t) => {
  const mcp = await protectedServer(t, KEYS, { publicLists: true });
  const ask = instance(t).as('alice');
  await ask('connection-add', { url: `${mcp.url}?team=blue&apiKey=short&p=${KEY}&${KEY}` });
  const [{ url }] = (await ask('connections')).servers;
  assert.equal(url, `${mcp.url}?team=blue&apiKey=***&p=***&***`);
  assert.match((await ask('connection-add', { url })).error.message, /key again/);
});
