// Two instances of the handler share a real Redis, which restarts, fills up and hangs.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { connectAdapter } from 'mcp-web-components/client';
import { createHandler, redisStore } from 'mcp-web-components/server';
import { listenFetch } from '../node/support/http.js';
import { sessionlessServer } from '../node/support/mcp-servers.js';
import { Scenario } from '../node/support/scenario.js';
import { deferred, until } from '../node/support/until.js';
import { startRedis } from '../support/redis.js';

/** The settings of docs/deployment.md. */
const DOCUMENTED = { 'maxmemory-policy': 'noeviction', appendonly: 'yes', appendfsync: 'always' };
const DONE = [{ type: 'text', text: 'done' }];

const storeOver = (client) => redisStore((command) => client.sendCommand(command));
const idOf = (number) => String(number).padStart(32, '0');

/** The `steps` tool runs until `finish` is called. `runs` is the MCP server's own log. */
async function setUp(t, settings) {
  const redis = await startRedis(t, settings);
  const scenario = new Scenario();
  const finished = deferred();
  scenario.stepsEnd = finished.promise;
  const remote = await sessionlessServer(t, scenario);
  const logged = [];

  async function instance() {
    const adapter = connectAdapter(remote.url, { id: 'a' });
    t.after(() => adapter.close());
    const handler = createHandler({
      adapter,
      authorize: () => true,
      callStore: storeOver(await redis.connect()),
      onError: ({ message }) => logged.push(message),
    });
    const { url } = await listenFetch(t, handler);
    return async (number, name, { signal, ...args } = {}) => {
      const response = await fetch(`${url}/tool-call`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ server: 'a', name, arguments: args, callId: idOf(number) }),
        signal,
      });
      return response.json();
    };
  }

  const admin = await redis.connect();
  const read = (number, suffix = '') => admin.get(`mcp-call:${idOf(number)}${suffix}`);
  return {
    redis,
    admin,
    scenario,
    logged,
    runs: scenario.calls,
    finish: finished.resolve,
    first: await instance(),
    second: await instance(),
    untilClaimed: (number) => until(() => read(number)),
    untilWaiting: (number) => until(() => read(number, ':wanted')),
    untilEnded: (number) => until(async () => /^{"digest":"\w+"}$/.test(await read(number))),
  };
}

// Several of these wait for one of the handler's deadlines, so they wait side by side.
describe('two instances over Redis', { concurrency: true }, () => {
  test('50 calls that each reach both instances at once each run once', async (t) => {
    const { first, second, runs, admin } = await setUp(t, DOCUMENTED);
    const numbers = Array.from({ length: 50 }, (_, n) => n);
    const answers = await Promise.all(
      numbers.flatMap((n) => [first(n, 'echo', { n }), second(n, 'echo', { n })]),
    );
    assert.deepEqual(
      answers.map(({ structuredContent }) => structuredContent.n),
      numbers.flatMap((n) => [n, n]),
    );
    assert.equal(runs.length, 50);
    for (const key of await admin.keys('*')) assert.notEqual(await admin.pTTL(key), -1, key);
  });

  test('with the documented settings, a call is remembered across a crash of Redis', async (t) => {
    const { redis, first, second, runs, untilEnded } = await setUp(t, DOCUMENTED);
    const result = await first(1, 'echo', { n: 1 });
    await untilEnded(1);
    await redis.restart();
    assert.deepEqual([await second(1, 'echo', { n: 1 }), runs], [result, ['echo']]);
  });

  test('after Redis restarts empty, a running call claims itself again', async (t) => {
    const { redis, first, second, runs, finish, untilClaimed, untilWaiting } = await setUp(t);
    const answer = first(1, 'steps');
    await until(() => runs.length);
    await redis.restart();
    await untilClaimed(1);
    const repeat = second(1, 'steps');
    await untilWaiting(1);
    finish();
    assert.deepEqual([(await answer).content, (await repeat).content], [DONE, DONE]);
    assert.deepEqual(runs, ['steps']);
  });

  test('after Redis restarts empty, only the instance that ran a call remembers it', async (t) => {
    const { redis, first, second, runs, untilEnded } = await setUp(t);
    const result = await first(1, 'echo');
    await untilEnded(1);
    await redis.restart();
    assert.deepEqual([await first(1, 'echo'), runs], [result, ['echo']]);
    // This is the limit that the docs state for a store that loses data.
    await second(1, 'echo');
    assert.deepEqual(runs, ['echo', 'echo']);
  });

  test('large results push no claim out of a small Redis that evicts', async (t) => {
    const { admin, first, second, runs, untilEnded } = await setUp(t, {
      maxmemory: '4mb',
      'maxmemory-policy': 'allkeys-lru',
    });
    const result = await first(0, 'echo');
    for (let n = 1; n <= 20; n++) await first(n, 'echo', { text: 'x'.repeat(500_000) });
    await untilEnded(20);
    assert.match(await admin.info('stats'), /evicted_keys:0\r/);
    assert.deepEqual([await second(0, 'echo'), runs.length], [result, 21]);
  });

  test('a full Redis stops new calls and repeats, costs no result, and recovers', async (t) => {
    const { admin, first, second, runs, logged, finish } = await setUp(t, {
      ...DOCUMENTED,
      maxmemory: '4mb',
    });
    const answer = first(1, 'steps');
    await until(() => runs.length);
    await admin.configSet('maxmemory', '0');
    await admin.set('other', 'x'.repeat(8_000_000));
    await admin.configSet('maxmemory', '4mb');

    assert.equal((await second(1, 'steps')).error.reason, 'server-error');
    assert.equal((await second(2, 'echo')).error.reason, 'server-error');
    assert.match(logged[0], /^OOM/);
    finish();
    assert.deepEqual([(await answer).content, runs], [DONE, ['steps']]);

    await admin.del('other');
    assert.deepEqual((await second(3, 'echo', { n: 3 })).structuredContent, { n: 3 });
  });

  test('while Redis hangs, every request ends and no call runs twice', async (t) => {
    const { redis, first, second, runs, scenario, finish, untilWaiting } = await setUp(t);
    const page = new AbortController();
    first(1, 'hang', { signal: page.signal }).catch(() => {});
    await until(() => runs.length === 1);
    const answer = first(2, 'steps');
    await until(() => runs.length === 2);
    const repeat = second(2, 'steps');
    await untilWaiting(2);

    redis.freeze();
    page.abort();
    finish();
    assert.deepEqual((await answer).content, DONE);
    assert.equal((await second(3, 'echo')).error.reason, 'timeout');
    assert.equal((await repeat).error.reason, 'interrupted');
    await until(() => scenario.cancelled);

    redis.thaw();
    assert.deepEqual((await second(4, 'echo', { n: 4 })).structuredContent, { n: 4 });
    assert.deepEqual(runs, ['hang', 'steps', 'echo']);
  });

  test('while Redis is down, a call fails and its tool is not started', async (t) => {
    const { redis, first, runs } = await setUp(t);
    await redis.crash();
    assert.equal((await first(1, 'echo')).error.code, 'adapter-failed');
    await redis.restart();
    assert.deepEqual((await first(2, 'echo', { n: 2 })).structuredContent, { n: 2 });
    assert.deepEqual(runs, ['echo']);
  });
});
