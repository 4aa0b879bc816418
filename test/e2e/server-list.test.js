// `<mcp-server-list>` in a real browser, against a real login server with two accounts.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { fileStore } from 'mcp-web-components/connections';
import { deferred, until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import { rowOf } from './support/deployed.js';
import { PANEL, addServer, instance, part, serveProduct, signInAs } from './support/own-servers.js';
import { tempFolder } from '../support/temp-folder.js';

const browser = await launchChromium();
after(() => browser.close());

const CATALOG = '<mcp-tool-catalog api-url="/api" try-it></mcp-tool-catalog>';
const frame = (tool) =>
  `<mcp-app-frame api-url="/api" server="server" tool="${tool}" auto-call></mcp-app-frame>`;

const shows = (scope, text) => scope.getByText(text).first().waitFor();
const toolCount = (page, count) => until(async () => (await part(page, 'tool').count()) === count);

async function setUp(t, options) {
  const store = fileStore(tempFolder());
  const backends = [instance(t, { store })];
  const product = await serveProduct(t, browser, backends, options);
  async function restart() {
    const [last] = backends.splice(0, 1, instance(t, { store }));
    product.site.dropConnections();
    await last.connections.close();
  }
  return { ...product, restart, of: (user) => backends[0].connections.of(user) };
}

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run('mcp-server-list'));
  assert.deepEqual(
    violations.map(({ id }) => id),
    [],
  );
}

test('two users sign in to one server, and keep that through a restart and an expiry', async (t) => {
  const { login, mcp, sent, visit, restart, of } = await setUp(t);
  const note = (user) => of(user).adapter.callTool({ server: 'server', name: 'note' });
  const [alice, bob] = [await visit('alice', PANEL + CATALOG), await visit('bob', PANEL)];
  await addServer(alice, `  ${mcp.url.replace('http://', '')} `);
  await shows(alice, 'Needs a sign-in');
  await assertAccessible(alice);
  await signInAs(alice, 'User a');
  await rowOf(alice, 'note').waitFor();
  await shows(bob, 'You have no servers yet');
  await addServer(bob, mcp.url);
  await signInAs(bob, 'User b');
  await shows(bob, 'Connected');

  await restart();
  await login.expire();
  await note('alice');
  await note('bob');
  assert.deepEqual([mcp.runs, login.registrations], [['a note', 'b note'], 1]);

  await part(bob, 'sign-out').click();
  await shows(bob, 'Needs a sign-in');
  await note('alice');
  await login.expire();
  await login.expire('RefreshToken');
  await assert.rejects(note('alice'), { reason: 'signed-out' });
  await shows(alice, 'Needs a sign-in');
  await signInAs(alice, 'User a', alice.locator('mcp-tool-catalog'));
  await shows(alice, 'Connected');
  await part(alice, 'remove').click();
  await part(alice, 'confirm-remove').click();
  await shows(alice, 'You have no servers yet');
  await toolCount(alice, 0);
  assert.equal(await login.isLive(login.secrets.at(-1)), false);
  for (const token of login.secrets) assert.ok(!sent.join('').includes(token));
});

test('the catalog and a second tab follow each switch', async (t) => {
  const { mcp, visit, of } = await setUp(t, { publicLists: true });
  await of('alice').add({ url: mcp.url });
  const [page, tab] = [await visit('alice', PANEL + CATALOG), await visit('alice', PANEL)];
  await page.evaluate(() => {
    window.changes = [];
    addEventListener('mcp-servers-change', (e) => window.changes.push(`${e.change} ${e.server}`));
  });
  await toolCount(page, 4);
  await page.getByText('Tools: 4 of 4 on').click();
  await until(async () => (await part(page, 'tool-switch').count()) === 4);
  await assertAccessible(page);
  for (const box of await part(page, 'tool-switch').all()) await box.uncheck();
  await toolCount(page, 0);
  await shows(tab, 'Tools: 0 of 4 on');
  await page.getByRole('checkbox', { name: 'note Saves a note.' }).check();
  await toolCount(page, 1);
  await part(page, 'server-switch').uncheck();
  await toolCount(page, 0);
  await shows(tab, 'Off');
  await part(page, 'server-switch').check();
  await rowOf(page, 'note').waitFor();
  const changes = await page.evaluate(() => window.changes);
  assert.deepEqual(changes, Array(7).fill('update server'));
  assert.deepEqual(await page.evaluate(() => window.failures), []);
});

test("a frame's Sign in button signs in and steps up, and not through the site's login", async (t) => {
  const { mcp, visit, of } = await setUp(t, { publicLists: true, revision: 2025 });
  await of('alice').add({ url: mcp.url });
  const page = await visit('alice', frame('write'));
  const element = page.locator('mcp-app-frame');
  await element.evaluate((each) => (each.handlers = { signIn: () => Promise.reject('Wrong') }));
  for (const next of ['the permission "write"', 'Ran write']) {
    await page.context().clearCookies({ name: /^_/ });
    await signInAs(page, 'User a', element);
    await element.getByRole('button', { name: 'Retry' }).click();
    await shows(page, next);
  }
  assert.deepEqual(mcp.runs, ['a write']);
});

test('a wrong token, a wrong address and a server that is down each show their cause', async (t) => {
  const accessOf = (token) => token === 'good-token' && { accountId: 'a', scope: 'read' };
  const { mcp, visit } = await setUp(t, { tokens: { accessOf } });
  const page = await visit('alice', PANEL);
  const row = part(page, 'server');
  await addServer(page, 'npx -y some-server');
  await shows(page, "Enter the server's address");
  assert.equal(await part(page, 'url').inputValue(), 'npx -y some-server');
  await page.getByText('Use a token').click();
  await part(page, 'token').fill('wrong-token');
  await addServer(page, mcp.url);
  await shows(row, 'The server refused this token');
  await row.getByText('Use a token').click();
  await part(row, 'token').fill(' Bearer good-token ');
  await page.keyboard.press('Enter');
  await shows(row, 'Connected');

  mcp.stop();
  await page.reload();
  await shows(row, 'The server cannot be reached');
  await assertAccessible(page);
  await mcp.restart();
  // Retry is gone already if the backend has connected again by itself.
  await row.evaluate((element) => element.querySelector('[part=error] button')?.click());
  await shows(row, 'Connected');
});

test('a change that fails is shown, and undone', async (t) => {
  const { mcp, visit, of } = await setUp(t, { publicLists: true });
  await of('alice').add({ url: mcp.url });
  const page = await visit('alice', PANEL);
  await page.route('**/connection-update', (route) => route.fulfill({ status: 502 }));
  await part(page, 'server-switch').click();
  await shows(part(page, 'error'), 'HTTP 502');
  await shows(page, 'Connected');
  assert.equal(await part(page, 'server-switch').isChecked(), true);
});

test('the next user gets nothing of the last: no server, no typed text, no waiting change', async (t) => {
  const { mcp, visit, of } = await setUp(t, { publicLists: true });
  await of('alice').add({ url: mcp.url, title: 'Hers' });
  await of('bob').add({ url: mcp.url, title: 'His' });
  const page = await visit('alice', PANEL);
  const arrived = deferred();
  await page.route('**/connection-update', () => arrived.resolve());
  await part(page, 'url').fill('typed');
  await part(page, 'server-switch').click();
  await arrived.promise;
  await part(page, 'remove').click();
  await part(page, 'confirm-remove').click();
  await page.evaluate(() => {
    const panel = document.querySelector('mcp-server-list');
    panel.remove();
    document.cookie = 'user=bob';
    window.kit.resetCaches();
    document.body.append(panel);
  });
  await shows(page, 'His');
  await shows(page, 'Connected');
  assert.deepEqual(
    [await page.getByText('Hers').count(), await part(page, 'url').inputValue()],
    [0, ''],
  );
  assert.equal((await of('bob').list()).length, 1);
});

test("a user who is signed out of the site is offered the site's own login", async (t) => {
  const { visit } = await setUp(t);
  const page = await visit('', PANEL);
  await shows(page, 'You are signed out');
  await page.locator('mcp-server-list').evaluate((panel) => {
    panel.handlers = { signIn: () => (document.cookie = 'user=alice') };
    panel.strings = { noServers: 'Noch keine Server.' };
  });
  await part(page, 'sign-in').click();
  await shows(page, 'Noch keine Server.');
});
