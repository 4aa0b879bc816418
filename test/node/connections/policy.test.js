// The host's policy for a user binds their page, their panel and their model.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withPolicy } from 'mcp-web-components';
import { createHandler } from 'mcp-web-components/server';
import { instance } from '../../e2e/support/own-servers.js';
import { protectedServer } from '../../e2e/support/protected-server.js';

const TOKENS = { accessOf: (token) => ({ accountId: token, scope: 'read' }) };
const NO_NOTE = { servers: { '*': { disabledTools: ['note'] } } };
const NOTE = { server: 'server', name: 'note' };

async function setUp(t, policy) {
  const mcp = await protectedServer(t, TOKENS);
  const backend = instance(t, { policy });
  for (const user of ['alice', 'bob'])
    await backend.connections.of(user).add({ url: mcp.url, token: user });
  return { ...backend, mcp };
}

test('what the policy removes is hidden and refused everywhere, for that user alone', async (t) => {
  const policies = { alice: NO_NOTE, bob: {} };
  const { connections, as, mcp } = await setUp(t, async (user) => policies[user]);
  async function hasNote(user) {
    const { catalog } = connections.of(user);
    await catalog.refresh();
    const views = [
      catalog,
      await as(user)('tools?server=server'),
      await as(user)('connection?server=server'),
    ];
    return views.map(({ tools }) => tools.some(({ name }) => name === 'note'));
  }
  await as('alice')('connection-update', { server: 'server', enabled: true, tools: ['note'] });
  assert.deepEqual(await hasNote('alice'), [false, false, false]);
  assert.deepEqual(await hasNote('bob'), [true, true, true]);
  assert.equal((await as('alice')('tool-call', NOTE)).error.code, 'tool-not-allowed');
  await connections.of('bob').catalog.call('note');

  policies.bob = NO_NOTE;
  await assert.rejects(connections.of('bob').catalog.call('note'), { code: 'tool-not-allowed' });
  assert.deepEqual(mcp.runs, ['bob note']);
});

for (const [fault, policy] of Object.entries({
  throws: () => Promise.reject(new Error('The database is down')),
  'returns nothing': () => undefined,
}))
  test(`a policy that ${fault} allows nothing`, async (t) => {
    const { connections, mcp } = await setUp(t, policy);
    await assert.rejects(connections.of('alice').adapter.callTool(NOTE), { effect: 'not-sent' });
    assert.deepEqual(mcp.runs, []);
  });

test('a handler refuses a policy that would bind the page but not the model', async (t) => {
  const { connections } = await setUp(t);
  const handler = createHandler({
    connections,
    adapter: () => withPolicy(connections.of('alice').adapter, NO_NOTE),
    userOf: () => 'alice',
    authorize: () => true,
    onError() {},
  });
  const { error } = await (await handler(new Request('http://127.0.0.1/api/servers'))).json();
  assert.match(error.message, /Pass policy\(user\) to createConnections/);
});
