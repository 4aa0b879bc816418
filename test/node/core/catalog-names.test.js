import assert from 'node:assert/strict';
import { test } from 'node:test';
import { catalogOf } from '../support/catalog.js';
import { textOf, tool } from '../support/fake-adapter.js';

const aliases = ({ tools }) => tools.map(({ alias }) => alias);

test('resolve forgives spelling, and prefers exact case', async () => {
  const catalog = await catalogOf({ files: [tool('read.all'), tool('Stat'), tool('stat')] });
  for (const name of [
    'mcp_read_all',
    ' @mcp_read_all\n',
    'files/read.all',
    'mcp_files_read_all',
    'READ.ALL',
  ]) {
    assert.equal(catalog.resolve(name).name, 'read.all');
  }
  assert.deepEqual(
    ['Stat', 'stat'].map((name) => catalog.resolve(name).name),
    ['Stat', 'stat'],
  );
  assert.throws(() => catalog.resolve('STAT'), { code: 'ambiguous-tool' });
});

test('a built-in wins a bare name, and no server can take its name', async () => {
  const catalog = await catalogOf(
    { a: [tool('read'), tool('x')] },
    { builtins: [tool('read'), tool('mcp_x')] },
  );
  assert.deepEqual(aliases(catalog), ['mcp_x', 'read', 'mcp_read', 'mcp_a_x']);
  assert.equal(catalog.resolve('read').server, undefined);
});

test('a collision is reported with both choices', async () => {
  const catalog = await catalogOf({ a: [tool('find')], b: [tool('find')] });
  assert.deepEqual(aliases(catalog), ['mcp_a_find', 'mcp_b_find']);
  for (const name of ['find', 'mcp_find']) {
    await assert.rejects(catalog.call(name), {
      code: 'ambiguous-tool',
      message: /mcp_a_find or mcp_b_find/,
    });
  }
});

test('names that join to the same text stay apart', async () => {
  const catalog = await catalogOf({
    a: [tool('b_c')],
    a_b: [tool('c')],
    z: [tool('b_c'), tool('c')],
  });
  assert.equal(catalog.tools.length, 4);
  for (const { alias, server, name } of catalog.tools) {
    assert.equal(textOf((await catalog.call(alias)).result), `${server}/${name}`);
  }
  assert.throws(() => catalog.resolve('mcp_a_b_c'), { code: 'ambiguous-tool' });
});

test('a typo gets the nearest names, in bounded text, and runs nothing', async () => {
  const tools = Array.from({ length: 500 }, (_, i) => tool(`read_${i}`));
  const catalog = await catalogOf({ a: [tool('list_directory'), ...tools] });
  await assert.rejects(catalog.call('list_directroy'), {
    code: 'unknown-tool',
    message: /mean mcp_list_directory\?/,
  });
  for (const name of ['read', 'x'.repeat(100_000), ''])
    assert.ok(catalog.describe(name).length < 400);
  assert.deepEqual(catalog.adapter.calls, []);
});

test('a name does not pass to a newcomer when its tool has gone', async () => {
  const catalog = await catalogOf({ a: [tool('find')] });
  assert.deepEqual(aliases(catalog), ['mcp_find']);
  delete catalog.adapter.servers.a;
  catalog.adapter.servers.b = [tool('find')];
  await catalog.refresh();
  assert.throws(() => catalog.resolve('mcp_find'), {
    code: 'ambiguous-tool',
    message: /mcp_b_find/,
  });
});

test('a qualified alias is the same whichever other servers there are', async () => {
  const servers = {
    a: [tool('b_c'), tool('deploy')],
    a_b: [tool('c')],
    'a.b': [tool('c')],
    prod: [tool('deploy'), tool('a_deploy'), tool('mcp_a_deploy'), tool('日本')],
  };
  const options = { aliases: 'qualified' };
  const together = await catalogOf(servers, options);
  for (const [id, tools] of Object.entries(servers)) {
    const among = together.servers.find((server) => server.id === id);
    assert.deepEqual(aliases(await catalogOf({ [id]: tools }, options)), aliases(among));
  }
  assert.deepEqual(aliases(together.servers[0]), ['mcp_a_b_c', 'mcp_a_deploy']);
  assert.equal(new Set(aliases(together)).size, 8);

  const alone = await catalogOf({ prod: servers.prod }, options);
  assert.throws(() => alone.resolve('mcp_a_deploy'), { code: 'unknown-tool' });
  assert.equal(alone.resolve('deploy').alias, 'mcp_prod_deploy');
});
