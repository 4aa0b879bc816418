// One contract for every store: whatever fails, a change that was confirmed is never lost.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { memoryStore, postgresStore } from 'mcp-web-components/server';
import { instance } from '../e2e/support/own-servers.js';
import { protectedServer } from '../e2e/support/protected-server.js';
import { deferred, until } from '../node/support/until.js';
import { startPostgres } from '../support/postgres.js';
import { STORES } from '../support/stores.js';

const server = 'server';
const TOKEN = 'token-of-alice';
const isFree = async (store, key) => (await store.get(key)) == null;
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));

async function assertMethods(one, two) {
  const [key, value] = ["../é'🧭", 'é🧭\r\n\\"'];
  assert.deepEqual([await one.replace(key, '', 'x'), await isFree(one, key)], [false, true]);
  assert.deepEqual([await one.add(key, value), await two.add(key, 'x')], [true, false]);
  assert.deepEqual([await two.replace(key, 'é', 'x'), await two.get(key)], [false, value]);
  assert.deepEqual([await two.replace(key, value, ''), await one.get(key)], [true, '']);
  await one.delete(key);
  await one.delete(key);
  assert.ok(await isFree(two, key));

  for (const each of ['replaced', 'set']) await one.set(each, 'brief', 1_000.5);
  assert.equal(await two.replace('replaced', 'brief', 'kept'), true);
  await two.set('set', 'kept');
  await one.set('expires', 'kept');
  await one.set('expires', 'brief', 1_000.5);
  await until(() => isFree(two, 'expires'));
  assert.deepEqual([await one.get('replaced'), await one.get('set')], ['kept', 'kept']);
  assert.equal(await two.replace('expires', 'brief', 'x'), false);

  const either = (i) => (i % 2 ? one : two);
  const added = await times(20, (i) => either(i).add('expires', `${i}`, 60_000));
  assert.equal(added.filter(Boolean).length, 1);
  const last = `${added.indexOf(true)}`;
  const replaced = await times(20, (i) => either(i).replace('expires', last, `next ${i}`));
  assert.equal(replaced.filter(Boolean).length, 1);
  assert.equal(await one.get('expires'), `next ${replaced.indexOf(true)}`);
}

/** Two instances, of which the first may get its store through `wrap`. Alice has one server. */
async function setUp(t, start, wrap = (store) => store) {
  const place = await start(t);
  const mcp = await protectedServer(t, { accessOf: (token) => token === TOKEN });
  const backends = [wrap(await place.open()), await place.open()].map((store) =>
    instance(t, { store }),
  );
  const [one, two] = backends.map(({ as }) => as('alice'));
  const alice = backends[1].connections.of('alice');
  await alice.add({ url: mcp.url, token: TOKEN });
  return { place, mcp, one, two, toolsOff: async () => (await alice.list())[0].disabledTools };
}

const switchOff = (ask, name) =>
  ask('connection-update', { server, tools: [name], enabled: false });

test('memoryStore keeps the contract of each method', () => {
  const store = memoryStore();
  return assertMethods(store, store);
});

for (const [name, start] of Object.entries(STORES)) {
  describe(name, () => {
    test('keeps the contract of each method, between two clients', async (t) => {
      const place = await start(t);
      await assertMethods(await place.open(), await place.open());
    });

    test('200 changes at once through two instances are all kept', async (t) => {
      const { one, two, toolsOff } = await setUp(t, start);
      const answers = await times(200, (i) => switchOff(i % 2 ? one : two, `tool_${i}`));
      assert.deepEqual(
        [answers.filter(({ error }) => error), (await toolsOff()).length],
        [[], 200],
      );
    });

    test('crashes in the middle of changes lose none that was confirmed', async (t) => {
      const { place, one, two, toolsOff } = await setUp(t, start);
      const confirmed = [];
      let isOver = false;
      const writers = [one, two].map(async (ask, writer) => {
        for (let i = 0; !isOver && !t.signal.aborted; i++) {
          const { error } = await switchOff(ask, `${writer}_${i}`);
          if (error) await delay(10);
          else confirmed.push(`${writer}_${i}`);
        }
      });
      for (const crashes of [true, true, false]) {
        const goal = confirmed.length + 15;
        await until(() => confirmed.length >= goal);
        if (crashes) await place.restart();
      }
      isOver = true;
      await Promise.all(writers);
      const kept = await toolsOff();
      assert.deepEqual(
        confirmed.filter((tool) => !kept.includes(tool)),
        [],
      );
    });

    test('when it is full, a change fails and the record stays', async (t) => {
      const { place, one, two, toolsOff } = await setUp(t, start);
      const before = 'a long name '.repeat(20);
      for (const number of [1, 2, 3, 4]) await switchOff(one, before + number);
      await place.setFull(true);
      assert.equal((await switchOff(one, 'refused')).error.reason, 'store-failed');
      assert.equal((await toolsOff()).length, 4);
      await place.setFull(false);
      assert.deepEqual(
        [await switchOff(two, 'after'), (await toolsOff()).slice(4)],
        [{}, ['after']],
      );
    });

    test('a write that arrives late undoes no add and no sign-out', async (t) => {
      const arrival = deferred();
      let late;
      const { mcp, one, two } = await setUp(t, start, (store) => ({
        ...store,
        replace: (...args) => (late = arrival.promise.then(() => store.replace(...args))),
      }));
      assert.equal((await switchOff(one, 'late')).error.reason, 'store-failed');
      await two('connection-add', { url: `${mcp.url}/2` });
      await two('connection-sign-out', { server });
      arrival.resolve();
      await late;
      assert.equal((await one('connections')).servers.length, 2);
      assert.equal((await one(`connection?server=${server}`)).hasToken, false);
    });

    test('a write that its client sends twice counts once', async (t) => {
      const { one, two } = await setUp(t, start, (store) => ({
        ...store,
        replace: (...args) => store.replace(...args).then(() => store.replace(...args)),
      }));
      assert.deepEqual(await one('connection-remove', { server }), {});
      assert.deepEqual((await two('connections')).servers, []);
    });

    if (name === 'fileStore') return;
    test('a prefix keeps two products apart', async (t) => {
      const place = await start(t);
      const [shop, blog] = await times(2, (i) => place.open({ prefix: `${i}:` }));
      assert.deepEqual([await shop.add('key', 'a'), await blog.add('key', 'a')], [true, true]);
      await shop.replace('key', 'a', 'b');
      assert.deepEqual([await shop.get('key'), await blog.get('key')], ['b', 'a']);
      await shop.delete('key');
      assert.deepEqual([await isFree(shop, 'key'), await isFree(blog, 'key')], [true, false]);
    });
  });
}

test('postgresStore makes its table once, needs no right to, and clears expired rows', async (t) => {
  const database = await startPostgres(t);
  const admin = database.connect();
  const storeOver = (pool) => postgresStore((text, values) => pool.query(text, values));
  const early = storeOver(admin);
  await database.crash();
  await assert.rejects(early.get('key'));
  await database.restart();
  await times(8, (i) => storeOver(database.connect()).set(`${i}`, 'brief', 1));
  await early.set('key', 'kept');

  await admin.query('CREATE ROLE app LOGIN; GRANT ALL ON mcp_store TO app');
  await until(async () => (await early.get('7')) === undefined);
  assert.equal(await storeOver(database.connect('app')).get('key'), 'kept');
  await until(async () => (await admin.query('SELECT key FROM mcp_store')).rowCount === 1);
  await assert.rejects(postgresStore(async () => []).get('key'), /{ rows }/);
});
