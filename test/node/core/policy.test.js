import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { withPolicy } from '../../../src/entries/index.ts';
import { appOnly, fakeAdapter, tool } from '../support/fake-adapter.js';

const NAMES = ['read', 'read_file', 'reread', 'write_file', 'a.b', 'aXb', 'aba'];
const REFUSED = { code: 'tool-not-allowed' };
const listed = async (adapter, server = 'a') => (await adapter.listTools({ server })).tools;

for (const [rule, allowed] of [
  [{}, NAMES],
  [{ enabledTools: ['read'] }, ['read']],
  [{ enabledTools: ['read*'] }, ['read', 'read_file']],
  [{ enabledTools: ['*_file', 'a.b'] }, ['read_file', 'write_file', 'a.b']],
  [{ enabledTools: ['r*e*d'] }, ['read', 'reread']],
  [{ enabledTools: ['ab*ba', 'READ'] }, []],
  [{ enabledTools: ['read*'], disabledTools: ['read_file'] }, ['read']],
  [{ enabledTools: ['read'], disabledTools: ['*'] }, []],
  [{ enabledTools: [] }, []],
  [{ disabledTools: ['*a*'] }, ['write_file']],
  [{ enabledTools: ['a?b'] }, []],
  [{ enabledTools: null, disabledTools: ['*'] }, []],
]) {
  test(`${JSON.stringify(rule)} hides and refuses the same tools`, async () => {
    const tools = NAMES.map((name) => tool(name));
    const inner = fakeAdapter({ a: tools, constructor: tools });
    const adapter = withPolicy(inner, { servers: { a: rule } });
    assert.deepEqual(
      (await listed(adapter)).map(({ name }) => name),
      allowed,
    );
    assert.equal((await listed(adapter, 'constructor')).length, NAMES.length);
    for (const name of NAMES) {
      const call = adapter.callTool({ server: 'a', name });
      await (allowed.includes(name) ? call : assert.rejects(call, REFUSED));
    }
    assert.deepEqual(
      inner.calls.map(({ name }) => name),
      allowed,
    );
  });
}

test("the rules under * hold as well as a server's own", async () => {
  const tools = NAMES.map((name) => tool(name));
  const adapter = withPolicy(fakeAdapter({ a: tools, b: tools }), {
    servers: { '*': { enabledTools: ['read*'] }, a: { enabledTools: ['*_file'] } },
  });
  const names = async (server) => (await listed(adapter, server)).map(({ name }) => name);
  assert.deepEqual([await names('a'), await names('b')], [['read_file'], ['read', 'read_file']]);
});

test('a mistyped server id gives a warning that names it', async (t) => {
  const warn = t.mock.method(console, 'warn', () => {});
  const servers = { shop: {}, shpo: { enabledTools: [] }, '*': {} };
  await withPolicy(fakeAdapter({ shop: [] }), { servers }).listServers();
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /"shpo"/);
});

test('a rule that is not a list is an error, not an open door', () => {
  assert.throws(
    () => withPolicy(fakeAdapter(), { servers: { a: { disabledTools: 'x' } } }),
    TypeError,
  );
});

test('wraps an adapter whose relative URL cannot be resolved yet', () => {
  assert.doesNotThrow(() => withPolicy(fetchAdapter('/api/mcp'), {}));
  assert.equal(withPolicy(fetchAdapter('http://127.0.0.1/api'), {}).url, 'http://127.0.0.1/api');
});

test('apps: false removes UI metadata, app-only tools and ui:// resources', async () => {
  const _meta = { ui: { resourceUri: 'ui://view' }, 'ui/resourceUri': 'ui://view', kept: 1 };
  const listResources = async () => ({ resources: [{ uri: 'ui://view' }, { uri: 'file:///a' }] });
  const inner = fakeAdapter(
    { a: [tool('show', '', { _meta }), appOnly('poll')] },
    { listResources },
  );
  const adapter = withPolicy(inner, { apps: false });
  assert.deepEqual(
    (await listed(adapter)).map((each) => each._meta),
    [{ kept: 1 }],
  );
  assert.ok(_meta.ui);
  await adapter.callTool({ server: 'a', name: 'show' });
  await assert.rejects(adapter.callTool({ server: 'a', name: 'poll' }, { caller: 'app' }), REFUSED);
  for (const uri of ['ui://view', 'UI://view', ' ui://view', 'u\ti://view']) {
    await assert.rejects(adapter.readResource({ server: 'a', uri }), REFUSED);
  }
  await adapter.readResource({ server: 'a', uri: 'file:///a' });
  assert.deepEqual(inner.reads, ['a file:///a']);
  assert.deepEqual((await adapter.listResources({ server: 'a' })).resources, [
    { uri: 'file:///a' },
  ]);
});

test('apps: false refuses a tool as soon as a list shows it to be app-only', async () => {
  const inner = fakeAdapter({ a: [tool('poll')] });
  const adapter = withPolicy(inner, { apps: false });
  await adapter.callTool({ server: 'a', name: 'poll' });
  inner.servers.a = [appOnly('poll')];
  assert.deepEqual(await listed(adapter), []);
  await assert.rejects(adapter.callTool({ server: 'a', name: 'poll' }), REFUSED);
});

test('apps: false removes an app that comes inside a result', async () => {
  const embedded = (uri) => ({
    type: 'resource',
    resource: { uri, mimeType: 'text/html', text: 'a' },
  });
  const kept = [embedded('file:///a.html'), embedded({ toString: 0 })];
  const callTool = async () => ({ content: [embedded('ui://view'), ...kept] });
  const adapter = withPolicy(fakeAdapter({ a: [tool('show')] }, { callTool }), { apps: false });
  const { content } = await adapter.callTool({ server: 'a', name: 'show' });
  assert.deepEqual(content, kept);
});
