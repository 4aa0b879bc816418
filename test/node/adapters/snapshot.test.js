import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { marked } from 'marked';
import { createDemoServer } from '../../../demo/server/server.ts';
import { connectAdapter } from '../../../src/entries/client.ts';
import { ToolCatalog } from '../../../src/entries/index.ts';
import { snapshot, snapshotAdapter, toMarkdown } from '../../../src/entries/snapshot.ts';
import { listen } from '../../support/site.js';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const VERSION_1 = read('test/release/snapshot-v1.json');

async function liveDemo(t, options) {
  const site = await listen(createMcpHandler(createDemoServer).fetch);
  const adapter = connectAdapter(`${site.origin}/mcp`, options);
  t.after(() => adapter.close().then(site.close));
  return adapter;
}

test('a file of version 1 opens whole', async () => {
  assert.deepEqual(await snapshot(snapshotAdapter(VERSION_1)), JSON.parse(VERSION_1));
});

test('a file with a byte-order mark and Windows line ends is the same file', async () => {
  const saved = `\ufeff${VERSION_1.replaceAll('\n', '\r\n')}`;
  assert.deepEqual(await snapshot(snapshotAdapter(saved)), JSON.parse(VERSION_1));
  assert.equal(toMarkdown(saved), toMarkdown(VERSION_1));
});

test("the static example holds the bytes of the demo's server", async (t) => {
  const data = await snapshot(await liveDemo(t, { id: 'my-server' }));
  assert.equal(`${JSON.stringify(data, null, 2)}\n`, read('demo/examples/snapshot.json'));
  assert.equal(toMarkdown(data), read('demo/examples/llms.txt'));
});

test('the order in which a server lists things does not change the bytes', async () => {
  const data = JSON.parse(VERSION_1);
  const flip = (item) => Object.fromEntries(Object.entries(item).reverse());
  const servers = data.servers.toReversed().map((server) => {
    const lists = ['tools', 'resources', 'resourceTemplates', 'prompts'];
    return flip({
      ...server,
      ...Object.fromEntries(lists.map((list) => [list, server[list].toReversed().map(flip)])),
    });
  });
  const taken = await snapshot(snapshotAdapter({ version: 1, servers }));
  assert.equal(JSON.stringify(taken), JSON.stringify(data));
});

test('a server that fails gives no snapshot', async () => {
  const listPrompts = () => Promise.reject(new Error('down'));
  await assert.rejects(snapshot({ ...snapshotAdapter(VERSION_1), listPrompts }), /down/);
});

for (const [data, message] of [
  [{ version: 2, servers: [] }, /has version 2.*Update/],
  [VERSION_1.slice(0, 200), /not valid JSON/],
  ['<!doctype html>', /not valid JSON/],
  [null, /needs "version": 1/],
  [{ version: 1, servers: [{}] }, /no "id" in servers\[0\]/],
  [{ version: 1, servers: [{ id: 'a' }, { id: 'a' }] }, /two servers with the id "a"/],
  [{ version: 1, servers: [{ id: 'a', tools: {} }] }, /no array in servers\[0\]\.tools/],
  [
    { version: 1, servers: [{ id: 'a', prompts: [{}] }] },
    /no "name" in servers\[0\]\.prompts\[0\]/,
  ],
]) {
  test(`a broken snapshot is refused with ${message}`, () => {
    assert.throws(() => snapshotAdapter(data), { reason: 'bad-snapshot', message });
    assert.throws(() => toMarkdown(data), { reason: 'bad-snapshot', message });
  });
}

test('a call goes to the live server under its own id, and without one is refused', async (t) => {
  const data = read('demo/examples/snapshot.json');
  const run = async (options) => {
    const catalog = new ToolCatalog(snapshotAdapter(data, options));
    await catalog.refresh();
    return catalog.call('dashboard', {});
  };
  await assert.rejects(run(), { reason: 'not-live' });
  const { result } = await run({ live: await liveDemo(t) });
  assert.equal(result.structuredContent.view.service, 'checkout');
});

test('a server that the snapshot lacks is not taken for the live one', async (t) => {
  const adapter = snapshotAdapter(read('demo/examples/snapshot.json'), { live: await liveDemo(t) });
  await assert.rejects(adapter.callTool({ server: 'other', name: 'dashboard' }), {
    code: 'unknown-tool',
  });
});

test('Markdown leaves out tools that only an app may call', () => {
  const text = toMarkdown(VERSION_1);
  assert.match(text, /### `add_note`/);
  assert.doesNotMatch(text, /refresh_view/);
});

test("a server's text makes no HTML, image, link or heading of the document's own", () => {
  const pieces = [
    '`',
    '``',
    '```',
    '~~~',
    '\n',
    '\n\n',
    '\r',
    '    ',
    '\\',
    '|',
    '|-|',
    '- ',
    '> ',
    '# x',
    ' ',
    '(',
    'http://a.test/',
    '<img>',
    '![a](b)',
    '[a](b)',
    '[a]: b',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((all) => all.join(''));
  const property = fc.property(texts, (text) => {
    const prompts = [{ name: `p${text}`, title: text, description: text }];
    const tokens = marked.lexer(toMarkdown({ version: 1, servers: [{ id: 's', prompts }] }));
    assert.equal(tokens.filter(({ type }) => type === 'heading').length, 3);
    marked.walkTokens(tokens, ({ type, raw }) => {
      assert.ok(!['html', 'image', 'def'].includes(type), raw);
      assert.ok(type !== 'link' || raw.startsWith('http'), raw);
    });
  });
  fc.assert(property, { seed: 14, numRuns: 2_000 });
});
