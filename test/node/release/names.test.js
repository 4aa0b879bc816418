// Programs written against a release must find its names. If one of these fails, mend the kit and
// leave test/release as it is. test/e2e/release.test.js has the part that needs a browser.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { CLIENT_CAPABILITIES, ToolCatalog, UI_CAPABILITIES } from 'mcp-web-components';
import { ALIASES } from '../../release/c5c8c74/aliases.js';
import { RELEASES, SURFACES } from '../../release/releases.js';
import { assertReleased } from '../../release/wire.js';
import { ROOT } from '../../support/site.js';

const fileOf = (path) => new URL(import.meta.resolve(`mcp-web-components/${path}`));
const readJson = (path) => JSON.parse(readFileSync(fileOf(path), 'utf8'));
const assertAll = (actual, names) =>
  assert.deepEqual({ missing: names.filter((name) => !actual.includes(name)) }, { missing: [] });

for (const [commit, released] of Object.entries(SURFACES)) {
  describe(`the kit has the names of ${commit}`, () => {
    test('export paths and bundle files', () => {
      assertAll(Object.keys(readJson('package.json').exports), released.EXPORT_PATHS);
      for (const name of released.BUNDLE_FILES)
        assert.ok(existsSync(fileOf(`dist/bundle/${name}`)), name);
    });

    for (const [entry, names] of Object.entries(released.ENTRIES)) {
      test(`the exports of ${entry}`, async () =>
        assertAll(Object.keys(await import(entry)), names));
    }

    for (const [tag, element] of Object.entries(released.ELEMENTS)) {
      test(`<${tag}> in the manifest`, () => {
        const found = readJson('custom-elements.json')
          .modules.flatMap(({ declarations }) => declarations)
          .find(({ tagName }) => tagName === tag);
        const names = (list) => list.map(({ name }) => name);
        const members = (kind) => names(found.members.filter((member) => member.kind === kind));
        const attributes = found.attributes.map(({ name, fieldName }) => [name, fieldName ?? null]);
        assert.equal(found.name, element.className);
        assertReleased(Object.fromEntries(attributes), element.attributes);
        assertAll(members('field'), element.fields);
        assertAll(members('method'), element.methods);
        for (const kind of ['events', 'slots', 'cssParts', 'cssProperties'])
          assertAll(names(found[kind]), element[kind]);
      });
    }
  });
}

test('UI_CAPABILITIES and CLIENT_CAPABILITIES are as they were released', () => {
  assert.deepEqual(UI_CAPABILITIES, RELEASES.c5c8c74.UI_CAPABILITIES);
  assert.deepEqual(CLIENT_CAPABILITIES, RELEASES['01a3055'].CLIENT_CAPABILITIES);
});

test('the demo takes the flags of 01a3055', () => {
  // It refuses a flag that it does not know, and with --help it starts nothing.
  const args = ['--import', 'tsx', 'demo/start.ts', ...RELEASES['01a3055'].DEMO_FLAGS];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
  assert.deepEqual([status, stderr], [0, '']);
});

describe('ToolCatalog gives the aliases of c5c8c74', () => {
  for (const [name, rows] of Object.entries(ALIASES)) {
    test(`for ${name}`, async () => {
      for (const order of [rows, rows.toReversed()]) {
        const toolsOf = (id) =>
          order
            .filter(([server]) => server === id)
            .map(([, name]) => ({ name, inputSchema: { type: 'object' } }));
        const ids = new Set(order.flatMap(([server]) => server ?? []));
        const adapter = {
          listServers: async () => [...ids].map((id) => ({ id })),
          listTools: async ({ server }) => ({ tools: toolsOf(server) }),
        };
        const catalog = new ToolCatalog(adapter, { builtins: toolsOf(null) });
        await catalog.refresh();
        const rowOf = ({ server = null, name, alias }) => [server, name, alias];
        assert.deepEqual(catalog.tools.map(rowOf).sort(), rows.toSorted());
        assert.deepEqual(
          rows.map(([, , alias]) => rowOf(catalog.resolve(alias))),
          rows,
        );
      }
    });
  }
});
