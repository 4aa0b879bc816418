import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileStore } from 'mcp-web-components/connections';
import { tempFolder } from '../../support/temp-folder.js';
import { settle, until } from '../support/until.js';

test('a value stays until it expires or is deleted, under any key', async () => {
  const folder = join(tempFolder(), 'new');
  const store = fileStore(folder);
  const key = `../${'é'.repeat(999)}`;
  assert.equal(await store.get(key), undefined);
  await store.set(key, 'kept');
  assert.deepEqual([await fileStore(folder).get(key), await store.add(key, 'x')], ['kept', false]);
  const [name] = readdirSync(join(folder, 'lasting'));
  assert.equal(statSync(join(folder, 'lasting', name)).mode & 0o077, 0);
  await store.delete(key);
  assert.equal(await store.add(key, 'brief', 1), true);
  await until(async () => (await store.get(key)) === undefined);
  assert.equal(await fileStore(folder).add('other', 'x', 60_000), true);
  await until(() => readdirSync(join(folder, 'expiring')).length === 1);
});

test('of many adds through two stores on one folder, one wins', async () => {
  const folder = tempFolder();
  const adds = Array.from({ length: 20 }, (_, i) => fileStore(folder).add('key', `${i}`, 60_000));
  assert.equal((await Promise.all(adds)).filter(Boolean).length, 1);
});

test('a damaged file is an error, and not a free key', async () => {
  const folder = tempFolder();
  const store = fileStore(folder);
  await store.set('key', 'value');
  for (const text of ['', '{}']) {
    writeFileSync(join(folder, 'lasting', readdirSync(join(folder, 'lasting'))[0]), text);
    await assert.rejects(store.get('key'));
  }
});

test('a process that is killed while it writes leaves a whole value', async () => {
  const folder = tempFolder();
  const script = `const store = (await import('mcp-web-components/connections')).fileStore(process.argv[1]);
    for (let i = 0; ; i++) await store.set('key', String(i % 10).repeat(4e6));`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, folder]);
  const store = fileStore(folder);
  try {
    await until(async () => (await store.get('key')) && readdirSync(join(folder, 'drafts')).length);
  } finally {
    child.kill('SIGKILL');
  }
  await once(child, 'close');
  const value = await store.get('key');
  assert.ok(value === value[0].repeat(4e6));
  assert.equal(await store.replace('key', value, 'next'), true);
  assert.deepEqual(readdirSync(join(folder, 'drafts')), []);
});

test('an idle store clears what has expired, also beside a damaged file', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const folder = tempFolder();
  const store = fileStore(folder);
  await store.set('brief', 'a result', 60_000);
  await store.set('long', 'an approval', 1e12);
  for (const name of ['0.json', 'f.json.1234']) writeFileSync(join(folder, 'expiring', name), '{"');
  const giveUpAt = performance.now() + 15_000;
  while (readdirSync(join(folder, 'expiring')).length > 1 && performance.now() < giveUpAt) {
    t.mock.timers.tick(60_000);
    await settle();
  }
  assert.equal(readdirSync(join(folder, 'expiring')).length, 1);
  assert.equal(await store.get('long'), 'an approval');
});
