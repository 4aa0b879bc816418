// Every request here is aimed at a mock that the test has started on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { Guard } from '../../../src/server/connections/guard.ts';
import { UserBudget } from '../../../src/server/connections/budget.ts';
import { bounded } from '../../../src/server/connections/responses.ts';
import { logIn, loginServer } from '../../e2e/support/login-server.js';
import { instance } from '../../e2e/support/own-servers.js';
import { protectedServer } from '../../e2e/support/protected-server.js';
import { listenFetch } from '../support/http.js';

/** Counts the sockets that reach it, whatever they speak. */
async function trap(t) {
  const seen = { sockets: 0 };
  const server = createServer((socket) => (seen.sockets++, socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return Object.assign(seen, { port: server.address().port });
}

test('by default, no socket opens to a private address, by number or by name', async (t) => {
  const mock = await trap(t);
  const user = instance(t, { allowUrl: undefined }).connections.of('alice');
  for (const start of [
    'http://127.0.0.1',
    'https://127.0.0.1',
    'https://localhost',
    'http://localhost',
  ]) {
    const url = `${start}:${mock.port}/mcp`;
    await assert.rejects(user.add({ url }), { reason: 'address-refused' });
    await assert.rejects(new Guard().fetch(url), { reason: 'address-refused' });
  }
  assert.deepEqual([mock.sockets, await user.list()], [0, []]);
});

test("the guard leaves the host's own fetch as it was", async (t) => {
  await assert.rejects(new Guard().fetch(`https://localhost:${(await trap(t)).port}`));
  const { url } = await listenFetch(t, () => new Response('ok'));
  // Node's fetch fails on this header when it is given the sockets of a newer undici.
  const init = { method: 'POST', body: 'ab', headers: { 'content-length': '2' } };
  assert.equal(await (await fetch(url, init)).text(), 'ok');
});

test('a stored server is checked again on each request, and an offered one never is', async (t) => {
  const mcp = await protectedServer(t, {}, { publicLists: true });
  let verdict = true;
  const user = instance(t, { allowUrl: () => verdict }).connections.of('alice');
  assert.equal((await user.add({ url: mcp.url })).status, 'ready');
  for (verdict of [false, undefined])
    assert.equal((await user.list())[0].error.reason, 'address-refused');

  const offered = [{ id: 'notes', url: mcp.url, title: 'Notes' }];
  const other = instance(t, { allowUrl: () => false, offered }).connections.of('alice');
  const { id, title, status } = await other.add({ url: mcp.url });
  assert.deepEqual([id, title, status], ['notes', 'Notes', 'ready']);
  await assert.rejects(other.add({ url: `${mcp.url}/other` }), { reason: 'address-refused' });
});

test('a redirect is followed within its origin, and takes no token to another', async (t) => {
  const mock = await trap(t);
  const mcp = await protectedServer(t, {}, { publicLists: true });
  const moved = await listenFetch(t, async (request) => {
    const { pathname } = new URL(request.url);
    const location = { '/old': '/mcp', '/away': `http://127.0.0.1:${mock.port}/mcp` }[pathname];
    if (location) return new Response(null, { status: 307, headers: { location } });
    const { method, headers } = request;
    return fetch(mcp.url, { method, headers, body: await request.text() });
  });
  const user = instance(t).connections.of('alice');
  assert.equal(
    (await user.add({ url: `${moved.url}/old`, token: 'a-long-token' })).status,
    'ready',
  );
  const { error } = await user.add({ url: `${moved.url}/away`, token: 'a-long-token' });
  assert.match(error.message, /redirects to another site/);
  assert.equal(mock.sockets, 0);
});

test('each step of a sign-in passes the guard', async (t) => {
  const mock = await trap(t);
  const closed = `https://localhost:${mock.port}`;
  const login = await loginServer(t);
  const mcp = await protectedServer(t, login);
  const ask = instance(t, { allowUrl: (url) => url.hostname === '127.0.0.1' || undefined }).as(
    'alice',
  );
  const { id: server } = await ask('connection-add', { url: mcp.url });
  await ask(`connection?server=${server}`);
  const moving = (field) => (metadata) => (metadata[field] = `${closed}/x`);
  const begin = () => ask('connection-sign-in', { server });
  const finish = async ({ loginUrl }) =>
    ask('connection-callback', { server, query: await logIn(loginUrl, 'a') });

  mcp.metadata = { authorization_servers: [closed] };
  assert.equal((await begin()).error.reason, 'address-refused');
  mcp.metadata = {};
  login.editMetadata = moving('registration_endpoint');
  assert.equal((await begin()).error.reason, 'address-refused');
  login.editMetadata = moving('token_endpoint');
  assert.equal((await finish(await begin())).error.reason, 'address-refused');
  login.editMetadata = moving('revocation_endpoint');
  assert.deepEqual(
    [await finish(await begin()), await ask('connection-remove', { server })],
    [{}, {}],
  );
  assert.equal(mock.sockets, 0);
});

const answering = (chunks) => async () =>
  new Response(ReadableStream.from(chunks.map((chunk) => Buffer.from(chunk))));

async function passed(token, chunks, method = 'POST') {
  const send = new UserBudget().of('server').aroundFetch(answering(chunks));
  return (await send('', { method, headers: { authorization: `Bearer ${token}` } })).text();
}

test('a token is hidden wherever the chunks of a stream break, and its events stay whole', async () => {
  const token = 'a-long-token-of-alice';
  const whole = Buffer.from(
    `: hi\r\nid: 7\r\nevent: e\r\ndata: é ${token}\r\ndata: a-long\r\n\r\n`,
  );
  for (let cut = 0; cut <= whole.length; cut++) {
    const text = await passed(token, [whole.subarray(0, cut), whole.subarray(cut)], 'GET');
    assert.equal(text, ': hi\n\nid: 7\nevent: e\ndata: é [token]\ndata: a-long\n\n');
  }
});

test('a long token is hidden however it is escaped', async () => {
  const token = 'sk/Live+0123456789.abc=';
  const escaped = token.replace('/', '\\/').replace('+', '\\u002B');
  const allEscaped = token.replace(/./g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  const asText = JSON.stringify(escaped).slice(1, -1);
  for (const spelling of [token, escaped, allEscaped, asText, encodeURIComponent(token)]) {
    const text = await passed(token, [`{"text":"No ${spelling}.","${spelling}":1}`]);
    assert.deepEqual(JSON.parse(text), { text: 'No [token].', '[token]': 1 });
  }
  const longest = 'ab+/'.repeat(4_096);
  assert.equal(await passed(longest, [`"${longest}"`]), '"[token]"');
});

test('a token that is a word or a number changes no data', async () => {
  const data = { stage: 'development', id: 12345678, note: '12345678', card: 1234567890123456 };
  for (const token of ['development', '12345678', '1234567890123456'])
    assert.deepEqual(JSON.parse(await passed(token, [JSON.stringify(data)])), data);
});

test('under Bun, which would skip the guard, createConnections refuses to start', (t) => {
  process.versions.bun = '1.4.4';
  t.after(() => delete process.versions.bun);
  assert.throws(() => instance(t), /needs Node/);
});

test('an answer that grows past its limit is ended', async () => {
  const read = async (limit) => (await bounded(answering(['abc', 'def']), limit)('')).text();
  assert.equal(await read(6), 'abcdef');
  await assert.rejects(read(5), /more than 5 bytes/);
});
