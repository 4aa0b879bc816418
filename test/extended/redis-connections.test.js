// Two instances keep their users' servers in a real Redis, and take a browser's requests in turn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redisStore } from 'mcp-web-components/server';
import { launchChromium } from '../support/browsers.js';
import { rowOf } from '../e2e/support/deployed.js';
import {
  PANEL,
  addServer,
  instance,
  part,
  serveProduct,
  signInAs,
} from '../e2e/support/own-servers.js';
import { startRedis } from '../support/redis.js';

test('two instances on Redis share sign-ins, renewals and switches, through a crash', async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const redis = await startRedis(t, { appendonly: 'yes', appendfsync: 'always' });
  const backends = [];
  for (const client of [await redis.connect(), await redis.connect()])
    backends.push(instance(t, { store: redisStore((command) => client.sendCommand(command)) }));
  const { login, mcp, visit } = await serveProduct(t, browser, backends);
  const callEverywhere = (user) =>
    Promise.all(
      [...backends, ...backends].map(async ({ as }) => {
        const { error } = await as(user)('tool-call', { server: 'server', name: 'note' });
        return error?.code ?? 'ran';
      }),
    ).then((outcomes) => [...new Set(outcomes)].join());

  const pages = {};
  for (const user of ['alice', 'bob']) {
    const page = await visit(user, `${PANEL}<mcp-tool-catalog api-url="/api"></mcp-tool-catalog>`);
    await addServer(page, mcp.url);
    await signInAs(page, `User ${user[0]}`);
    await rowOf(page, 'note').waitFor();
    pages[user] = page;
  }
  await login.expire();
  assert.deepEqual(await Promise.all(['alice', 'bob'].map(callEverywhere)), ['ran', 'ran']);
  assert.deepEqual([login.refreshes, [...new Set(mcp.runs)].sort()], [2, ['a note', 'b note']]);

  const { alice } = pages;
  await alice.getByText('Tools: 4 of 4 on').click();
  await part(alice, 'tool-switch').first().uncheck();
  await rowOf(alice, 'note').waitFor({ state: 'detached' });
  assert.equal(await callEverywhere('alice'), 'tool-not-allowed');

  await redis.crash();
  await alice.reload();
  await alice.locator('mcp-server-list').getByText('their store has failed').waitFor();
  assert.equal(await part(alice, 'add').count(), 0);
  await redis.restart();
  await alice.reload();
  await alice.getByText('Tools: 3 of 4 on').waitFor();
  assert.equal(await callEverywhere('bob'), 'ran');

  const admin = await redis.connect();
  const stored = (await admin.mGet(await admin.keys('*'))).join();
  for (const token of login.secrets) assert.ok(!stored.includes(token));
});
