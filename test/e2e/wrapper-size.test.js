// A React or Vue page pays for the elements that it uses, and not for the others.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { ROOT } from '../support/site.js';

const BUDGET = 5_000;
const ELEMENTS = {
  McpAppFrame: 'app-frame',
  McpServerList: 'server-list',
  McpToolCatalog: 'tool-catalog',
  McpToolForm: 'tool-form',
};

// Inside the checkout, where the package resolves to its own build.
const root = mkdtempSync(join(ROOT, 'dist/page-'));
after(() => rmSync(root, { recursive: true }));

/** The gzipped bytes that a page built by Vite loads at first, without its framework. */
async function firstDownload(name, entry) {
  const input = join(root, 'main.js');
  writeFileSync(
    input,
    `import { ${name} } from 'mcp-web-components/${entry}'; console.log(${name});`,
  );
  const { output } = await build({
    root,
    configFile: false,
    logLevel: 'error',
    build: { write: false, rolldownOptions: { input, external: ['react', 'vue'] } },
  });
  const chunks = new Set(output.filter(({ isEntry }) => isEntry));
  for (const { imports } of chunks)
    for (const chunk of output) if (imports.includes(chunk.fileName)) chunks.add(chunk);
  return [...chunks].reduce((sum, { code }) => sum + gzipSync(code).length, 0);
}

for (const [name, entry] of Object.entries(ELEMENTS))
  test(`${name} from React or Vue is within ${BUDGET / 1000} kB of its element`, async (t) => {
    const alone = await firstDownload(name, entry);
    for (const framework of ['react', 'vue']) {
      const added = (await firstDownload(name, framework)) - alone;
      t.diagnostic(`${framework} adds ${added} bytes to ${alone}`);
      assert.ok(added > 0 && added <= BUDGET, `${framework} adds ${added} bytes`);
    }
  });
