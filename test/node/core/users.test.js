// What the cache keeps, for whom, and for how long.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { AdapterCache } from '../../../src/core/cache/adapter-cache.ts';
import { toolsOf } from '../../../src/core/call/target.ts';
import { McpUiError, ToolCatalog, resetCaches, withPolicy } from '../../../src/entries/index.ts';
import { appResource, fakeAdapter, tool } from '../support/fake-adapter.js';
import { settle, until } from '../support/until.js';

const VIEW = { server: 'a', uri: 'ui://view' };

function numbered(hints) {
  let version = 0;
  const adapter = fakeAdapter(
    { a: [] },
    { readResource: async () => appResource({ text: String(++version) }, hints) },
  );
  const cache = AdapterCache.of(adapter);
  const read = async (holder) =>
    Number((await cache.app(VIEW, { holder: holder?.signal ?? holder })).html);
  return { adapter, cache, read };
}

const element = () => new AbortController();

for (const [cacheScope, next] of [
  [undefined, 2],
  ['private', 2],
  ['public', 1],
]) {
  test(`HTML of scope ${cacheScope} ${next === 1 ? 'outlives' : 'ends with'} its last element`, async () => {
    const { read } = numbered({ cacheScope });
    const [first, second, third] = [element(), element(), element()];
    await read(first);
    await read(second);
    first.abort();
    assert.equal(await read(third), 1);
    second.abort();
    third.abort();
    assert.equal(await read(element()), next);
  });
}

test('reading ahead saves the first read, whatever the ttlMs, and no later one', async () => {
  const { read } = numbered({ ttlMs: 0 });
  assert.deepEqual([await read('next'), await read(element()), await read(element())], [1, 1, 2]);
});

test("a list's shortest ttlMs counts for a new element, and a running one keeps its list", async () => {
  let lists = 0;
  const listTools = async ({ cursor }) =>
    cursor ? { tools: [], ttlMs: 0 } : (lists++, { tools: [], nextCursor: '2', ttlMs: 9e5 });
  const adapter = fakeAdapter({}, { listTools });
  const [first, second] = [element(), element()];
  for (const { signal } of [first, first, second, first])
    await toolsOf(adapter, 'a', { holder: signal });
  assert.equal(lists, 2);
});

test('a refused list is cleared with its apps, while a failed one stays as stale', async () => {
  const { adapter, read } = numbered({ cacheScope: 'public' });
  adapter.servers.a = [tool('x')];
  const catalog = new ToolCatalog(adapter);
  await catalog.refresh();
  await read();
  const after = async (error) => {
    adapter.servers.a = () => Promise.reject(error);
    await catalog.refresh();
    return [catalog.servers[0].status, catalog.tools.length, await read()];
  };
  assert.deepEqual(await after(new Error('down')), ['stale', 1, 1]);
  assert.deepEqual(await after(new McpUiError('denied', 'No.')), ['error', 0, 2]);
});

test('resetCaches takes an adapter, its URL or nothing, and reaches through a policy', async () => {
  const { adapter, read } = numbered({ cacheScope: 'public' });
  adapter.url = 'http://127.0.0.1/api/';
  const versions = [await read()];
  for (const target of [
    adapter,
    'http://127.0.0.1/api',
    undefined,
    withPolicy(adapter, {}),
    new Event('logout'),
    'http://127.0.0.1/other',
    fakeAdapter(),
  ]) {
    resetCaches(target);
    versions.push(await read());
  }
  assert.deepEqual(versions, [1, 2, 3, 4, 5, 6, 6, 6]);
});

test('an app stays cached when only the list of resources is refused', async () => {
  const { adapter, read } = numbered({});
  adapter.listResources = () => Promise.reject(new McpUiError('denied', 'No.'));
  assert.deepEqual([await read(element()), await read(element())], [1, 1]);
});

test('resetting an adapter resets a policy around it', async () => {
  const adapter = fakeAdapter({ a: [tool('of_a')] });
  const catalog = new ToolCatalog(withPolicy(adapter, {}));
  await catalog.refresh();
  adapter.servers.a = [tool('of_b')];
  resetCaches(adapter);
  await settle();
  assert.throws(() => catalog.resolve('of_a'), { code: 'unknown-tool' });
  assert.equal(catalog.resolve('of_b').server, 'a');
});

test('a policy that is built for one request is collected, with its catalog', async () => {
  const collectGarbage = (setFlagsFromString('--expose-gc'), runInNewContext('gc'));
  const adapter = fakeAdapter({ a: [tool('x')] });
  async function serveRequest() {
    const catalog = new ToolCatalog(withPolicy(adapter, {}));
    await catalog.refresh();
    catalog.close();
    return [catalog, catalog.adapter, AdapterCache.of(catalog.adapter)].map((o) => new WeakRef(o));
  }
  const refs = await serveRequest();
  await until(async () => {
    await settle();
    collectGarbage();
    return refs.every((ref) => !ref.deref());
  });
});

test("a catalog drops the last user's tools at once, and a late answer for them", async () => {
  const adapter = fakeAdapter({ a: [tool('of_a')] });
  const [live, closed] = [new ToolCatalog(adapter), new ToolCatalog(adapter)];
  await Promise.all([live.refresh(), closed.refresh()]);
  closed.close();
  let answerLate;
  adapter.servers.a = () => new Promise((resolve) => (answerLate = resolve));
  void live.refresh();
  await settle();
  adapter.servers.a = [tool('of_b')];
  resetCaches(adapter);
  assert.deepEqual([live.loaded, live.tools], [false, []]);
  answerLate([tool('of_a')]);
  await settle();
  assert.deepEqual(
    live.tools.map(({ name }) => name),
    ['of_b'],
  );
  assert.deepEqual(closed.tools, []);
});

test('a server that announces a change after every list is asked less and less often', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const adapter = fakeAdapter({ a: () => (setTimeout(() => adapter.notify('a'), 5), []) });
  await new ToolCatalog(adapter).refresh();
  for (let ms = 0; ms < 120_000; ms += 50) {
    t.mock.timers.tick(50);
    await settle();
  }
  assert.ok(adapter.lists.length > 5 && adapter.lists.length < 20, `${adapter.lists.length} lists`);
});
