// If this fails, mend the kit's types and leave test/release as it is.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/site.js';

test('a program written against each release type-checks', () => {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  for (const module of ['preserve', 'nodenext']) {
    const args = [tsc, '-p', join(ROOT, 'test/release'), '--module', module];
    const { stdout, status } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    assert.equal(stdout, '');
    assert.equal(status, 0);
  }
});
