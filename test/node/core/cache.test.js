import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { cleanResult, cleanServers, cleanTool } from '../../../src/core/clean.ts';
import { AdapterCache, BoundedCache } from '../../../src/core/cache/adapter-cache.ts';
import { MAX_LIST_ITEMS, MAX_LIST_PAGES } from '../../../src/core/limits.ts';
import { CachedValue } from '../../../src/core/cache/cached-value.ts';
import { fakeAdapter, tool } from '../support/fake-adapter.js';
import { until } from '../support/until.js';

const listedBy = (listTools) => AdapterCache.of({ listTools }).list('tools', 'a').read();

test('fifty readers cause one list, until a notice for that server', async () => {
  const adapter = fakeAdapter({ a: [tool('x')], b: [] });
  const cache = AdapterCache.of(adapter);
  cache.changes.subscribe(() => {});
  const readAll = () =>
    Promise.all(Array.from({ length: 50 }, (_, i) => cache.list('tools', 'ab'[i % 2]).read()));
  await readAll();
  await readAll();
  adapter.notify('b');
  await readAll();
  assert.deepEqual(adapter.lists, ['a', 'b', 'b']);
});

test('a list whose cursors go in a circle ends, with each tool once', async () => {
  const pages = { undefined: ['p', 'x'], p: ['q', 'y'], q: ['p', 'x', 'z'] };
  const tools = await listedBy(async ({ cursor }) => {
    const [nextCursor, ...names] = pages[cursor];
    return { nextCursor, tools: names.map((name) => tool(name)) };
  });
  assert.deepEqual([...tools.keys()], ['x', 'y', 'z']);
});

test('a server that sends one cursor for every page has all of them read', async () => {
  const names = [...'abcde'];
  const tools = await listedBy(async () => ({
    tools: [tool(names.shift())],
    nextCursor: names.length ? 'more' : undefined,
  }));
  assert.deepEqual([...tools.keys()], [...'abcde']);

  let count = 0;
  const endless = listedBy(async () => ({ tools: [tool(`t${count++}`)], nextCursor: 'more' }));
  await assert.rejects(endless, { code: 'limit-exceeded' });
});

test('a list may reach each limit and not pass it', async () => {
  const ofPages = (count) =>
    listedBy(async ({ cursor = '1' }) => ({
      tools: [tool(cursor)],
      nextCursor: cursor < count ? String(Number(cursor) + 1) : null,
    }));
  const ofTools = (length) =>
    listedBy(async () => ({ tools: Array.from({ length }, (_, i) => tool(`t${i}`)) }));
  for (const [list, limit] of [
    [ofPages, MAX_LIST_PAGES],
    [ofTools, MAX_LIST_ITEMS],
  ]) {
    assert.equal((await list(limit)).size, limit);
    await assert.rejects(list(limit + 1), { code: 'limit-exceeded', message: new RegExp(limit) });
  }
  await assert.rejects(
    listedBy(async () => null),
    { code: 'adapter-failed' },
  );
});

test('a load is aborted only when its last reader leaves, and is not kept', async () => {
  let shared;
  let load = (given) => new Promise(() => (shared = given));
  const cached = new CachedValue(({ signal }) => load(signal));
  const readers = [new AbortController(), new AbortController()];
  const reads = readers.map(({ signal }) => cached.read({ signal }));
  for (const [i, reader] of readers.entries()) {
    reader.abort();
    await assert.rejects(reads[i], { name: 'AbortError' });
    assert.equal(shared.aborted, i === 1);
  }
  load = () => Promise.reject(new Error('down'));
  await assert.rejects(cached.read(), /down/);
  load = async () => ({ value: 'up' });
  assert.equal(await cached.read(), 'up');
});

test('past its byte bound a cache drops what was used longest ago', async () => {
  const cache = new BoundedCache(25, () => 10);
  let loads = '';
  for (const key of 'abacab') await cache.read(key, async () => ({ value: (loads += key) }));
  assert.equal(loads, 'abcb');
});

test('a value that a cache drops is freed, though its holder is still there', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const cache = new BoundedCache(25, () => 10);
  const { signal: holder } = new AbortController();
  const read = async () => cache.read('app', async () => ({ value: {}, ttlMs: 0 }), { holder });
  const value = new WeakRef(await read());
  await until(() => (collectGarbage(), !value.deref()));
  assert.equal(holder.aborted, false);
});

test('cleaning drops nulls from protocol fields and changes nothing that it was given', () => {
  const inputSchema = { type: 'object', default: null };
  const raw = {
    name: 'x',
    title: 7,
    inputSchema,
    annotations: { title: null, readOnlyHint: true },
    _meta: { ui: { visibility: null } },
  };
  const before = structuredClone(raw);
  const expected = {
    name: 'x',
    inputSchema,
    annotations: { readOnlyHint: true },
    _meta: { ui: {} },
  };
  assert.deepEqual(cleanTool(raw), expected);
  assert.deepEqual(raw, before);
  assert.deepEqual(cleanResult({ content: null, _meta: null }), { content: [] });
  assert.deepEqual(cleanServers([{ id: 'a', title: null }, { id: 'a' }]), [{ id: 'a' }]);
});
