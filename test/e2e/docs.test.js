import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { brokenLinks, pagesIn } from '../support/manual.js';
import { ROOT } from '../support/site.js';

const pages = pagesIn(ROOT);
const read = (path) => readFileSync(path, 'utf8');

test('every snippet that is not taken from an example type-checks', (t) => {
  // Inside the checkout, where the package resolves to itself.
  const folder = mkdtempSync(join(ROOT, 'dist/snippets-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const snippets = pages.flatMap((page) => [
    ...read(page)
      .replace(/<!-- include[^]*?<!-- end -->/g, '')
      .matchAll(/```(tsx?)\n([^]*?)```/g),
  ]);
  assert.ok(snippets.length > 5);
  const files = snippets.map(([, extension, code], i) => {
    writeFileSync(join(folder, `${i}.${extension}`), `${code}\nexport {};`);
    return join(folder, `${i}.${extension}`);
  });
  const options =
    '--ignoreConfig --noEmit --strict --skipLibCheck --jsx react-jsx --module preserve --target es2023 --types node';
  const { status, stdout } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/typescript/bin/tsc'), ...options.split(' '), ...files],
    { encoding: 'utf8' },
  );
  assert.deepEqual([stdout, status], ['', 0]);
});

test('every link between pages leads to a file and a heading', () => {
  const others = ['CONTRIBUTING.md', 'bench/README.md', 'demo/README.md'];
  assert.deepEqual(brokenLinks([...pages, ...others.map((name) => join(ROOT, name))]), []);
});
