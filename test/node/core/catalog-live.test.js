import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ToolCatalog } from '../../../src/entries/index.ts';
import { catalogOf } from '../support/catalog.js';
import { fakeAdapter, tool } from '../support/fake-adapter.js';
import { deferred, settle, until } from '../support/until.js';

const names = ({ tools }) => tools.map(({ name }) => name).join();
const statuses = ({ servers }) => servers.map(({ status }) => status).join();
const down = () => Promise.reject(new Error('down'));

test('servers load independently, each with a status and a deadline', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  let hung;
  const hang = ({ signal }) => new Promise(() => (hung = signal));
  const catalog = new ToolCatalog(fakeAdapter({ a: [tool('x')], b: down, c: hang }), {
    timeoutMs: 1000,
  });
  const refreshed = catalog.refresh();
  await settle();
  assert.equal(statuses(catalog), 'ready,error,loading');
  assert.match(catalog.list(), /mcp_x[^]*"b" \(unavailable\)[^]*"c" \(still loading\)/);
  t.mock.timers.tick(1000);
  await refreshed;
  assert.match(catalog.servers[2].error.message, /"c" did not answer within 1 s/);
  assert.ok(hung.aborted);
});

for (const [what, adapter, expected] of [
  ['its only server', () => fakeAdapter({ b: down }), /"b" \(unavailable\)/],
  ['one server', () => fakeAdapter({ a: [tool('pay_day')], b: down }), /"b" \(unavailable\)/],
  ['the backend', () => fakeAdapter({}, { listServers: down }), /all servers \(unavailable\)/],
])
  test(`every lookup tells the model when ${what} is down`, async () => {
    const catalog = new ToolCatalog(adapter());
    await catalog.refresh();
    const meta = async (...call) => (await catalog.callMetaTool(...call)).result.content[0].text;
    for (const text of [
      catalog.list(),
      await catalog.run('@tools search pay'),
      await catalog.run('@tools describe mcp_refund'),
      await meta('search_tools', { query: 'refund' }),
      await meta('describe_tool', { name: 'mcp_refund' }),
      await meta('call_tool', { name: 'mcp_refund' }),
    ]) {
      assert.match(text, expected);
      assert.doesNotMatch(text, /There is no tool|No tool matches/);
    }
  });

test('a lookup names a few of many servers that are down, and counts the rest', async () => {
  const ids = Array.from({ length: 300 }, (_, i) => `s${100 + i}`);
  const catalog = await catalogOf(Object.fromEntries(ids.map((id) => [id, down])));
  assert.match(catalog.describe('x'), /"s100" \(unavailable\)[^]{0,150}… and 296 more/);
});

test('a burst of notices reloads one server once', async () => {
  const catalog = await catalogOf({ a: [], b: [] });
  const { adapter } = catalog;
  const changed = deferred();
  catalog.subscribe(changed.resolve);
  adapter.servers.a = [tool('new')];
  for (let i = 0; i < 100; i++) adapter.notify('a');
  adapter.notify('b', 'resources');
  await changed.promise;
  assert.equal(names(catalog), 'new');
  assert.deepEqual(adapter.lists, ['a', 'b', 'a']);
});

test('a late answer never replaces a newer one', async () => {
  const catalog = await catalogOf({ a: [] });
  const slow = deferred();
  catalog.adapter.servers.a = () => slow.promise;
  const first = catalog.refresh('a');
  catalog.adapter.servers.a = [tool('new')];
  catalog.adapter.notify('a');
  await until(() => names(catalog) === 'new');
  slow.resolve([tool('old')]);
  await first;
  assert.equal(names(catalog), 'new');
});

test('a failed refresh keeps the last good list and says that it is stale', async () => {
  const catalog = await catalogOf({ a: [tool('x')] });
  catalog.adapter.servers.a = down;
  await catalog.refresh();
  assert.deepEqual([names(catalog), statuses(catalog)], ['x', 'stale']);
  assert.match(catalog.list(), /"a" \(stale/);
  catalog.adapter.servers.a = [tool('y')];
  await catalog.refresh('a');
  assert.deepEqual([names(catalog), statuses(catalog)], ['y', 'ready']);
});

test('servers join and leave by notice', async () => {
  const catalog = await catalogOf({ a: [tool('x')] });
  catalog.adapter.servers.b = [tool('y')];
  catalog.adapter.notify('b');
  await until(() => names(catalog) === 'x,y');
  delete catalog.adapter.servers.a;
  catalog.adapter.notify('a');
  await until(() => names(catalog) === 'y');
  assert.equal(statuses(catalog), 'ready');
});

test('a server first seen while another is refreshed is loaded too', async () => {
  const catalog = await catalogOf({});
  Object.assign(catalog.adapter.servers, { a: [tool('x')], b: [tool('y')] });
  await catalog.refresh('a');
  assert.equal(statuses(catalog), 'ready,ready');
});

test('refresh never rejects', async (t) => {
  const catalog = new ToolCatalog(fakeAdapter({}, { listServers: down }));
  await catalog.refresh();
  assert.deepEqual([catalog.loaded, catalog.error.code], [true, 'adapter-failed']);
  const logged = t.mock.method(console, 'error', () => {});
  const deaf = new ToolCatalog(fakeAdapter({ a: [tool('x')] }, { subscribe: assert.fail }));
  await deaf.refresh();
  assert.deepEqual([names(deaf), logged.mock.callCount()], ['x', 1]);
});

test('catalogs share one subscription and one list, and close() lets go', async () => {
  const adapter = fakeAdapter({ a: [tool('x')] });
  const catalogs = [new ToolCatalog(adapter), new ToolCatalog(adapter)];
  await Promise.all(catalogs.map((catalog) => catalog.refresh()));
  assert.deepEqual([adapter.lists, adapter.listeners.size], [['a'], 1]);
  for (const catalog of catalogs) catalog.close();
  assert.equal(adapter.listeners.size, 0);
  adapter.servers.a = [tool('y')];
  void catalogs[0].refresh();
  catalogs[0].close();
  await catalogs[0].refresh();
  assert.deepEqual(
    [names(catalogs[0]), catalogs[0].error, adapter.listeners.size],
    ['y', undefined, 1],
  );
});
