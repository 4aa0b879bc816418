// What stops `build`, and what it leaves as it is.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { valuesGivenTo } from '../../../src/cli/build/given-values.ts';
import { leakCheck } from '../../../src/cli/build/leak-check.ts';
import { folderReplacer } from '../../../src/cli/build/local-folders.ts';
import { newFolder } from '../../support/command.js';
import { ENCODINGS, POSITIONS, secrets } from '../../support/secrets.js';

const valuesOf = ({ url, headers = {}, ...command }) =>
  valuesGivenTo(
    {
      id: 'shop',
      target: url
        ? { type: 'http', url, headers }
        : { type: 'stdio', args: [], env: {}, cwd: '/srv/my shop', ...command },
    },
    true,
  );

function problemOf(settings, data, declared = []) {
  try {
    leakCheck(valuesOf(settings), declared)(data, 'the list');
    return undefined;
  } catch ({ message }) {
    return message;
  }
}

for (const [position, settingsWith] of Object.entries(POSITIONS))
  test(`a secret in ${position} stops the build, however it is repeated`, () => {
    const encodings = fc.constantFrom(...Object.keys(ENCODINGS));
    const check = (secret, encoding, before, isKey) => {
      const said = ENCODINGS[encoding](`${before} ${secret}`);
      const data = { tools: [isKey ? { [said]: { title: said } } : { name: said }] };
      const problem = problemOf(settingsWith(secret, 'https://shop.test'), data);
      assert.match(problem ?? '', /^Nothing was written: .* in the list > tools > .* --public /);
      assert.ok(!problem.includes(secret) && !problem.includes(said));
    };
    fc.assert(fc.property(secrets, encodings, fc.string(), fc.boolean(), check), {
      seed: 7,
      numRuns: 150,
    });
  });

test('so does a long part of a secret, and a number', () => {
  const env = { KEY: 'made-up-0123456789abcdefghij', PIN: '48151623' };
  assert.match(problemOf({ env }, 'It starts 0123456789abcdef…'), /a part of the variable "KEY"/);
  assert.match(problemOf({ env }, { pin: 48151623 }), /the variable "PIN", in the list > pin\./);
});

test('a message names the flag, or the position if several arguments have that flag', () => {
  const args = ['--region', 'us-east-1', '--header', 'A: first-key', '--header=B: second-key'];
  assert.match(problemOf({ args }, { enum: ['us-east-1'] }), /add --public region\.$/);
  assert.match(problemOf({ args }, 'first-key'), /add --public 4,/);
  assert.match(problemOf({ args }, 'second-key'), /add --public 5,/);
});

test('a part that is declared leaves the rest of its value guarded', () => {
  const env = { DB: 'pg://me:sesame42@db/warehouse' };
  assert.ok(problemOf({ env }, 'Reads the warehouse.'));
  assert.equal(problemOf({ env }, 'Reads the warehouse.', ['warehouse']), undefined);
  assert.ok(problemOf({ env }, 'sesame42', ['warehouse']));
});

test('names, flags, short values and local files stop nothing', (t) => {
  const cwd = newFolder(t);
  writeFileSync(join(cwd, 'weather-server.mjs'), '');
  const args = [
    'weather-server.mjs',
    '--transport',
    'stdio',
    'Authorization: Bearer sesame42',
    'SHOP_PERSONAL_ACCESS_TOKEN=sesame43 node weather-server.mjs',
  ];
  const env = { DEBUG: 'true', NO_PROXY: 'localhost,127.0.0.1' };
  const text =
    'weather-server.mjs --transport stdio: true. Set SHOP_PERSONAL_ACCESS_TOKEN, or send Authorization: Bearer to localhost.';
  assert.equal(problemOf({ args, env, cwd }, text), undefined);
});

test('local folders are replaced, in any spelling, and no folder that only starts like one', (t) => {
  const folder = newFolder(t);
  writeFileSync(join(folder, 'main.mjs'), '');
  const values = valuesOf({ args: [`../..${folder}/main.mjs`] });
  const replaced = folderReplacer(['/srv/my shop'], values);
  assert.deepEqual(replaced({ [`${folder}/a`]: ['file:///srv/my%20shop/b', '/srv/my shops'] }), {
    '/project/a': ['file:///project/b', '/srv/my shops'],
  });
});

test('a short PIN or password stops the build as a word of its own', () => {
  const env = { PIN: '4821', PASS: 'x7!Qz' };
  assert.match(problemOf({ env }, { pin: 4821 }), /the variable "PIN"/);
  assert.match(problemOf({ env }, 'Use\nx7%21Qz.'), /the variable "PASS"/);
  assert.equal(problemOf({ env }, 'Order 148210, image iVBO4821Rw0K'), undefined);
});

test('a secret with quotes, spaces or accents is found in JSON, in a form and inside base64', () => {
  const secret = 'a "é" b\\c d';
  for (const encode of Object.values(ENCODINGS))
    for (const before of ['', '1', '12'])
      assert.ok(problemOf({ env: { KEY: secret } }, encode(before + secret)), String(encode));
});
