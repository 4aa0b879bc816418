// A server's status follows each request, on every instance.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStore } from 'mcp-web-components/server';
import { instance } from '../../e2e/support/own-servers.js';
import { protectedServer } from '../../e2e/support/protected-server.js';
import { until } from '../support/until.js';

const server = 'server';

async function setUp(t) {
  const token = { isLive: true };
  const accessOf = () => token.isLive && { accountId: 'a', scope: 'read' };
  const mcp = await protectedServer(t, { accessOf }, { publicLists: true });
  const store = memoryStore();
  const [near, far] = [undefined, 50].map((idleMs) => instance(t, { store, idleMs }));
  const alice = near.connections.of('alice');
  await alice.add({ url: mcp.url, token: 'pasted' });
  const call = (name = 'note') => alice.adapter.callTool({ server, name });
  return { token, mcp, store, near, far, alice, call };
}

test('a token that only a call shows to be revoked counts on another instance, until a call works', async (t) => {
  const { token, far, alice, call } = await setUp(t);
  const { adapter, list } = far.connections.of('alice');
  await list();
  const heard = [];
  t.after(adapter.subscribe(({ kind }) => heard.push(kind)));
  token.isLive = false;
  await assert.rejects(call(), { reason: 'signed-out', message: /refused your token/ });
  await until(async () => heard.includes('tools') && (await list())[0].status === 'signed-out');
  assert.equal((await alice.list())[0].status, 'signed-out');
  token.isLive = true;
  await call();
  await until(async () => (await list())[0].status === 'ready');
});

test('only a change of status is written: not a repeat, a stop, a refusal by protocol or another list', async (t) => {
  const { mcp, store, alice, call } = await setUp(t);
  const writes = t.mock.method(store, 'replace');
  const error = { code: -32602, message: 'Wrong arguments' };
  mcp.before = ({ id, method }) =>
    (method === 'resources/list' && new Response(null, { status: 500 })) ||
    (method === 'tools/call' && Response.json({ jsonrpc: '2.0', id, error }));
  await assert.rejects(call());
  await assert.rejects(alice.adapter.listResources({ server }));
  await assert.rejects(alice.adapter.listTools({ server }, { signal: AbortSignal.abort() }));
  await alice.list();
  mcp.stop();
  await Promise.allSettled(Array.from({ length: 10 }, () => call()));
  assert.equal((await alice.list())[0].status, 'error');
  // Changes are saved in order, so this one waits for any other.
  await alice.reseal();
  assert.equal(writes.mock.callCount(), 2);
});

test('a tool that is switched on leaves the rest of its pattern off', async (t) => {
  const { near, alice, call } = await setUp(t);
  const ask = near.as('alice');
  const switchNote = (enabled) => ask('connection-update', { server, tools: ['note'], enabled });
  async function assertOn(expected) {
    const { tools } = await ask(`connection?server=${server}`);
    const listed = (await alice.adapter.listTools({ server })).tools;
    for (const each of [tools.filter(({ enabled }) => enabled), listed])
      assert.equal(each.map(({ name }) => name).join(), expected);
  }
  await alice.update(server, { disabledTools: ['*te'] });
  await switchNote(true);
  await assertOn('note,admin,view');
  await call('note');
  for (const name of ['write', 'a_later_delete'])
    await assert.rejects(call(name), { code: 'tool-not-allowed', effect: 'not-sent' });
  await switchNote(false);
  await assertOn('admin,view');
  await switchNote(true);
  await alice.update(server, { disabledTools: ['*te'] });
  await assertOn('admin,view');
});
