// A user's server that speaks only SSE.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CallToolRequestSchema, ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { loginServer } from '../../e2e/support/login-server.js';
import { instance, signInThrough } from '../../e2e/support/own-servers.js';
import { SERVERS } from '../../e2e/support/protected-server.js';
import { listen } from '../support/http.js';
import { sseServer } from '../support/sse-server.js';
import { deferred, until } from '../support/until.js';

const KEY = 'a-long-key-of-alice';
const said = (text) => ({ content: [{ type: 'text', text }] });

async function setUp(t, onCall, options) {
  const mcp = await sseServer(t, () => {
    const server = SERVERS.v1();
    if (onCall) server.setRequestHandler(CallToolRequestSchema, onCall);
    return server;
  });
  const backend = instance(t, options);
  const alice = backend.connections.of('alice');
  const call = (more) =>
    alice.adapter.callTool(
      { server: 'server', name: 'note', ...more },
      { accepts: ['elicitation'] },
    );
  return { ...backend, mcp, alice, call };
}

test('it lists, runs and notifies on one stream, which ends with the server', async (t) => {
  const { mcp, alice, call } = await setUp(t);
  assert.equal((await alice.add({ url: mcp.url })).status, 'ready');
  const heard = [];
  t.after(alice.adapter.subscribe(({ kind }) => heard.push(kind)));
  assert.deepEqual([await call(), mcp.sessions.size], [said('Ran note'), 1]);
  await [...mcp.sessions.values()][0].sendToolListChanged();
  await until(() => heard.includes('tools'));
  await alice.remove('server');
  await until(() => !mcp.sessions.size);
});

test('its question reaches the user', async (t) => {
  const { mcp, alice, call } = await setUp(t, async (_, { sendRequest }) => {
    const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };
    const answer = await sendRequest({ method: 'elicitation/create', params }, ElicitResultSchema);
    return said(answer.action);
  });
  await alice.add({ url: mcp.url });
  const { inputRequests, requestState } = await call();
  const inputResponses = { [Object.keys(inputRequests)[0]]: { action: 'decline' } };
  assert.deepEqual(await call({ inputResponses, requestState }), said('decline'));
});

test('it takes a key, which is hidden, and each refusal keeps its cause', async (t) => {
  const { mcp, alice, call } = await setUp(t, () => said(`No ${KEY}`));
  mcp.refusalOf = ({ headers }) => headers['x-api-key'] !== KEY && 401;
  assert.equal((await alice.add({ url: mcp.url })).status, 'signed-out');
  assert.equal((await alice.add({ url: mcp.url, headers: { 'X-API-Key': KEY } })).status, 'ready');
  assert.deepEqual(await call(), said('No [token]'));
  for (const [status, reason] of [
    [401, 'signed-out'],
    [403, 'forbidden'],
    [429, 'rate-limited'],
  ]) {
    mcp.refusalOf = () => status;
    await assert.rejects(call(), { reason, effect: 'not-sent' });
  }
});

test('it signs in with OAuth, and renews its token', async (t) => {
  const { mcp, alice, as, call } = await setUp(t);
  const login = await loginServer(t);
  mcp.metadata = {
    resource: mcp.url,
    authorization_servers: [login.url],
    scopes_supported: ['read'],
  };
  mcp.refusalOf = async ({ headers }) =>
    !(await login.accessOf(headers.authorization?.slice(7))) && 401;
  await alice.add({ url: mcp.url });
  await signInThrough(as('alice'), 'server', 'a');
  await call();
  await login.expire();
  assert.deepEqual([await call(), login.refreshes], [said('Ran note'), 1]);
});

test('a stream that is cut ends its call at once, and the next call gets a new session', async (t) => {
  const started = deferred();
  let runs = 0;
  const { mcp, alice, call } = await setUp(t, () =>
    runs++ ? said('Again') : (started.resolve(), deferred().promise),
  );
  await alice.add({ url: mcp.url });
  const cut = call();
  await started.promise;
  mcp.dropConnections();
  await assert.rejects(cut, { reason: 'interrupted', effect: 'may-have-run' });
  assert.deepEqual([await call(), runs, mcp.sessions.size], [said('Again'), 2, 1]);
});

test('the address guard and the budget hold for it too', async (t) => {
  let refusedPath;
  const allowUrl = ({ hostname, pathname }) => hostname === '127.0.0.1' && pathname !== refusedPath;
  const { mcp, alice, call } = await setUp(t, () => said('x'.repeat(17 * 2 ** 20)), { allowUrl });
  await alice.add({ url: mcp.url });
  await assert.rejects(call(), { code: 'limit-exceeded' });
  refusedPath = '/messages';
  await assert.rejects(call(), { reason: 'address-refused', effect: 'not-sent' });
});

test('an address with neither transport keeps its first error, and no key leaves the origin', async (t) => {
  const { alice } = await setUp(t);
  let strayRequests = 0;
  const other = await listen(t, (_, response) => (strayRequests++, response.end()));
  for (const [type, body] of [
    ['text/html', '<!doctype html>'],
    ['text/event-stream', `event: endpoint\ndata: ${other.url}/messages\n\n`],
  ]) {
    const { url } = await listen(t, ({ method }, response) => {
      if (method === 'GET') response.writeHead(200, { 'content-type': type }).write(body);
      else response.writeHead(405).end();
    });
    const { error } = await alice.add({ url, headers: { 'X-API-Key': KEY } });
    assert.match(error.message, /HTTP 405. Check that this is the server's MCP endpoint/);
  }
  assert.equal(strayRequests, 0);
});
