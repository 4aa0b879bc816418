import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ToolCatalog, withPolicy } from '../../../src/entries/index.ts';
import { catalogOf } from '../support/catalog.js';
import { appOnly, fakeAdapter, textOf, tool } from '../support/fake-adapter.js';

const check = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 7, numRuns: 80 });

/** Few pieces, so that names collide in every way. */
const name = fc
  .array(
    fc.constantFrom(
      'a',
      'a',
      'b',
      'A',
      '_',
      '_',
      'mcp_',
      'a_',
      '.',
      '/',
      ' ',
      '@',
      '天',
      'x'.repeat(60),
    ),
    { minLength: 1, maxLength: 3 },
  )
  .map((pieces) => pieces.join(''));
const tools = fc
  .uniqueArray(name, { maxLength: 6 })
  .map((names) => names.map((each) => tool(each, `Does ${each}.`)));
const servers = fc.dictionary(name, tools, { maxKeys: 4 });
const identity = ({ server, name }) => JSON.stringify([server, name]);

test('any order of arrival gives the same bytes', () =>
  check(servers, tools, fc.gen(), async (all, builtins, gen) => {
    const shuffled = (list) => gen(fc.shuffledSubarray, list, { minLength: list.length });
    const piecemeal = await catalogOf({}, { builtins: shuffled(builtins) });
    for (const id of shuffled(Object.keys(all))) {
      piecemeal.adapter.servers[id] = shuffled(all[id]);
      await piecemeal.refresh(id);
      piecemeal.list();
    }
    assert.equal(piecemeal.prompt(), (await catalogOf(all, { builtins })).prompt());
  }));

test('as servers come and go, every alias is unique, legal and resolves to its own tool, and no name moves', () =>
  check(fc.array(servers, { minLength: 1, maxLength: 4 }), tools, async (eras, builtins) => {
    const live = {};
    const catalog = await catalogOf(live, { builtins });
    const reached = new Map();
    for (const era of eras) {
      for (const id of Object.keys(live)) delete live[id];
      Object.assign(live, era);
      await catalog.refresh();
      assert.equal(catalog.tools.length, [builtins, ...Object.values(era)].flat().length);
      assert.equal(new Set(catalog.tools.map(({ alias }) => alias)).size, catalog.tools.length);
      const spellings = catalog.tools.flatMap(({ alias, server, name }) => [
        alias,
        alias.toUpperCase(),
        name,
        `mcp_${name}`,
        `${server}/${name}`,
        `mcp_${server}_${name}`,
      ]);
      for (const spelling of [...reached.keys(), ...spellings]) {
        let found;
        try {
          found = identity(catalog.resolve(spelling));
        } catch (error) {
          assert.match(error.code, /^(unknown|ambiguous)-tool$/);
          continue;
        }
        assert.equal(found, reached.get(spelling) ?? found, spelling);
        reached.set(spelling, found);
      }
      for (const each of catalog.tools) {
        assert.match(each.alias, /^[A-Za-z0-9_-]{1,64}$/);
        assert.equal(catalog.resolve(each.alias), each);
      }
    }
  }));

test('no discovery command runs a tool', () =>
  check(
    servers,
    fc.constantFrom('list', 'describe', 'search', 'call', 'run', ''),
    fc.string(),
    async (all, cmd, noise) => {
      const execute = () => catalog.adapter.calls.push('built-in');
      const catalog = await catalogOf(all, { builtins: [{ name: 'own', execute }] });
      for (const args of [noise, ...catalog.tools.slice(0, 3).map(({ alias }) => alias)]) {
        for (const command of [`@tools ${cmd} ${args}`, `@${args} {}`, { cmd, args }]) {
          assert.equal(typeof (await catalog.run(command)), 'string');
        }
        await catalog.callMetaTool('describe_tool', { name: args, arguments: {} });
        await catalog.callMetaTool('search_tools', { query: args });
      }
      assert.deepEqual(catalog.adapter.calls, []);
    },
  ));

test('hidden tools change no answer, and cannot be called', () =>
  check(servers, name, name, async (all, first, second) => {
    const taken = Object.values(all)
      .flat()
      .map(({ name }) => name);
    fc.pre(first !== second && !taken.includes(first) && !taken.includes(second));
    const each = (make) => Object.fromEntries(Object.keys(all).map((id) => [id, make(id)]));
    const inner = fakeAdapter(each((id) => [...all[id], appOnly(first), tool(second)]));
    const hiding = new ToolCatalog(
      withPolicy(inner, { servers: each(() => ({ disabledTools: [second] })) }),
    );
    await hiding.refresh();
    const answers = async (catalog) => {
      const texts = [catalog.prompt()];
      for (const name of [first, second, `mcp_${first}`, `${second}a`]) {
        texts.push(catalog.describe(name), await catalog.run({ cmd: 'search', args: name }));
        texts.push(textOf((await catalog.callMetaTool('call_tool', { name })).result));
      }
      return texts;
    };
    assert.deepEqual(await answers(hiding), await answers(await catalogOf(all)));
    assert.ok(inner.calls.every(({ name }) => name !== first && name !== second));
  }));
