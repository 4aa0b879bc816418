// `<mcp-server-list>` with the servers that people have, with servers that fail, and with slips.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { toTools } from 'mcp-web-components/ai-sdk';
import { sseServer } from '../node/support/sse-server.js';
import { deferred, until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import { PANEL, addServer, instance, part, serveProduct, signInAs } from './support/own-servers.js';
import { SERVERS, protectedServer } from './support/protected-server.js';

const browser = await launchChromium();
after(() => browser.close());

const KEY = 'a-long-key-of-alice';
const KEYS = { accessOf: (key) => key === KEY && { accountId: 'a', scope: 'read' } };
const CARD = '<mcp-app-frame api-url="/api" server="server" tool="note" auto-call></mcp-app-frame>';

const shows = (scope, text) => scope.getByText(text).first().waitFor();
const rowAt = (page, index) => part(page, 'server').nth(index);
const hasStatus = (row, status) =>
  until(async () => (await row.getAttribute('data-status')) === status);
const keyServer = (t, keys = KEYS) => protectedServer(t, keys, { header: 'x-api-key' });

async function setUp(t, serverOptions, backendOptions) {
  const backend = instance(t, backendOptions);
  const product = await serveProduct(t, browser, [backend], serverOptions);
  return { ...product, alice: backend.connections.of('alice') };
}

test('a user adds servers with OAuth, X-API-Key and SSE, and the model gets the tools of all', async (t) => {
  const { mcp, visit, alice, sent } = await setUp(t);
  const [keyed, sse] = [await keyServer(t), await sseServer(t, SERVERS.v1)];
  const page = await visit('alice', PANEL);
  await addServer(page, mcp.url);
  await signInAs(page, 'User a');
  await hasStatus(rowAt(page, 0), 'ready');
  await page.locator('summary', { hasText: 'Use a token' }).click();
  await part(page, 'token').fill(KEY);
  await part(page, 'header').fill('X-API-Key');
  await addServer(page, keyed.url);
  await hasStatus(rowAt(page, 1), 'ready');
  await addServer(page, sse.url);
  await hasStatus(rowAt(page, 2), 'ready');

  await alice.catalog.refresh();
  const names = Object.keys(toTools(alice.catalog, { user: 'alice' })).filter((name) =>
    /note/.test(name),
  );
  assert.equal(names.length, 3);
  for (const name of names)
    assert.equal((await alice.catalog.call(name)).result.content[0].text, 'Ran note');
  assert.ok(!sent.join('').includes(KEY));
});

const STARTERS = {
  'Streamable HTTP': (t, isLive) =>
    keyServer(t, { accessOf: (key) => isLive() && KEYS.accessOf(key) }),
  SSE: async (t, isLive) =>
    Object.assign(await sseServer(t, SERVERS.v1), { refusalOf: () => !isLive() && 401 }),
};
for (const [transport, start] of Object.entries(STARTERS))
  test(`over ${transport}, the row agrees with the model's last call`, async (t) => {
    const { visit, alice } = await setUp(t);
    let isLive = true;
    const mcp = await start(t, () => isLive);
    await alice.add({ url: mcp.url, headers: { 'X-API-Key': KEY } });
    const rows = [rowAt(await visit('alice', PANEL), 0), rowAt(await visit('alice', PANEL), 0)];
    for (const [step, status] of [
      [() => {}, 'ready'],
      [mcp.stop, 'error'],
      [mcp.restart, 'ready'],
      [() => (isLive = false), 'signed-out'],
      [() => (isLive = true), 'ready'],
    ]) {
      await step();
      await alice.adapter.callTool({ server: 'server', name: 'note' }).catch(() => {});
      for (const row of rows) await hasStatus(row, status);
      assert.equal(await part(rows[0], 'error').count(), status === 'ready' ? 0 : 1);
    }
  });

test('a double click removes one server, and only after a confirmation', async (t) => {
  const { mcp, visit, alice } = await setUp(t, { publicLists: true });
  for (const title of ['A', 'B', 'C']) await alice.add({ url: `${mcp.url}?${title}`, title });
  const page = await visit('alice', PANEL);
  await hasStatus(rowAt(page, 2), 'ready');
  await part(rowAt(page, 0), 'remove').dblclick();
  await shows(page, 'Remove A?');
  assert.equal((await alice.list()).length, 3);

  await part(page, 'confirm-remove').click();
  await until(async () => (await part(page, 'server').count()) === 2);
  // The second click of a double click, on what has moved under the pointer.
  await part(rowAt(page, 0), 'server-switch').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal(await part(rowAt(page, 0), 'server-switch').isChecked(), true);
  assert.deepEqual(
    (await alice.list()).map(({ title }) => title),
    ['B', 'C'],
  );
});

test('a known address says so, and a token that is out of sight is not sent', async (t) => {
  const { mcp, visit, alice } = await setUp(t, { tokens: KEYS });
  const other = await protectedServer(t, KEYS);
  const tokens = new Set();
  other.before = (_, token) => void tokens.add(token);
  await alice.add({ url: mcp.url, token: KEY, title: 'Notes' });
  const page = await visit('alice', PANEL);
  await addServer(page, mcp.url);
  await shows(page, 'You already have this server, as Notes.');
  const summary = page.locator('summary', { hasText: 'Use a token' });
  await summary.click();
  await part(page, 'token').fill('wrong-token');
  await addServer(page, mcp.url);
  await shows(page, 'The server refused this token');
  await summary.click();
  await addServer(page, other.url);
  await hasStatus(rowAt(page, 1), 'signed-out');
  assert.deepEqual([[...tokens], (await alice.list())[0].status], [[undefined], 'ready']);
});

test("a row's error names the server by its title, and not by its id", async (t) => {
  const { visit, alice } = await setUp(t);
  const mcp = await keyServer(t);
  await alice.add({ url: `${mcp.url}x`, title: 'Billing $& more' });
  const page = await visit('alice', PANEL);
  const shown = await part(page, 'error').innerText();
  assert.match(shown, /Server "Billing \$& more" answered with HTTP 404/);
});

test('a mistyped address is edited, and a server without OAuth then asks for its token', async (t) => {
  const { visit, alice } = await setUp(t);
  const mcp = await keyServer(t);
  const page = await visit('alice', PANEL);
  const row = part(page, 'server');
  await addServer(page, `${mcp.url}x`);
  await page.getByRole('button', { name: 'Edit address' }).click();
  assert.equal(await part(row, 'url').inputValue(), `${mcp.url}x`);
  await part(row, 'url').fill(mcp.url);
  await page.keyboard.press('Enter');
  await until(async () => (await row.count()) === 1 && (await part(row, 'sign-in').count()));
  await part(row, 'sign-in').click();
  await shows(row, 'Paste a token instead');
  await page.keyboard.type('Host: elsewhere\n');
  await shows(row, 'The header "Host" belongs to HTTP');
  await part(row, 'token').fill(`X-API-Key: ${KEY}`);
  await page.keyboard.press('Enter');
  await hasStatus(row, 'ready');
  assert.deepEqual([await part(page, 'error').count(), (await alice.list()).length], [0, 1]);
});

test('a card asks for a token where OAuth is no way in, and says when it is wrong', async (t) => {
  const { visit, alice } = await setUp(t);
  await alice.add({ url: (await keyServer(t)).url });
  const page = await visit('alice', CARD);
  await part(page, 'sign-in').click();
  for (const [key, text] of [
    ['wrong', 'The server refused this token'],
    [KEY, 'Ran note'],
  ]) {
    await page.getByLabel('Access token').fill(`X-API-Key: ${key}`);
    await part(page, 'sign-in').click();
    await shows(page, text);
  }
});

test("a sign-in's error goes when the server works, and quick switches end as last set", async (t) => {
  const { mcp, visit, alice } = await setUp(t, { tokens: KEYS });
  await alice.add({ url: mcp.url });
  const page = await visit('alice', PANEL);
  const row = rowAt(page, 0);
  await row.getByText('Use a token').click();
  await page.keyboard.type('wrong\n');
  await shows(row, 'The server refused this token');
  await alice.add({ url: mcp.url, token: KEY });
  await hasStatus(row, 'ready');
  assert.deepEqual([await part(row, 'error').count(), await part(row, 'token').count()], [0, 0]);

  const release = deferred();
  await page.route(
    '**/connection-update',
    (route) => release.promise.then(() => route.continue()),
    { times: 1 },
  );
  await page.evaluate(() =>
    addEventListener('mcp-servers-change', () => (window.saved = (window.saved ?? 0) + 1)),
  );
  await part(row, 'server-switch').uncheck();
  await part(row, 'server-switch').check();
  release.resolve();
  await page.waitForFunction(() => window.saved === 2);
  assert.equal((await alice.list())[0].status, 'ready');
});
