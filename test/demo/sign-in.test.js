// The demo's page behind a sign-in, and its sample authorization server.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import {
  OWN_SERVER,
  blockOutside,
  layoutProblems,
  openPage,
  runTool,
  startDemo,
  toolRow,
  writeConfig,
} from '../e2e/support/demo.js';

const ARGS = ['--config', writeConfig({ mcpServers: { mine: OWN_SERVER } })];

let demo, browser;
before(async () => {
  demo = await startDemo(ARGS);
  browser = await launchChromium();
});
after(() => Promise.all([demo?.stop(), browser?.close()]));

async function openLogin(page) {
  const [popup] = await Promise.all([
    page.waitForEvent('popup'),
    page.locator('[part~="sign-in"]').click(),
  ]);
  await popup.getByText('Sample login').waitFor();
  return popup;
}

async function signIn(page) {
  await (await openLogin(page)).getByRole('button', { name: 'Allow' }).click();
  await toolRow(page.locator('mcp-tool-catalog'), 'who_am_i').waitFor();
}

async function statusWith(token) {
  const response = await fetch(`${demo.url}protected/mcp`, {
    method: 'POST',
    headers: {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
  await response.body?.cancel();
  return response.status;
}

test('a user signs in, runs a tool, reloads, signs out and signs in again', async (t) => {
  const { page } = await openPage(t, browser, demo.url);
  const blocked = await blockOutside(page, demo);
  let token;
  page.on('request', (request) => (token ??= request.headers().authorization?.split(' ')[1]));
  await page.getByRole('link', { name: 'Open the page with a sign-in' }).click();
  await signIn(page);
  const catalog = page.locator('mcp-tool-catalog');
  await page.reload();
  await runTool(catalog, 'who_am_i');
  await catalog.getByText('You are signed in as Demo user.').waitFor();

  assert.equal(await statusWith(token), 200);
  await catalog.locator('[part~="sign-out"]').click();
  await until(async () => (await statusWith(token)) === 401);
  assert.equal(await catalog.locator('[part~="tool"]').count(), 0);
  await signIn(page);

  assert.deepEqual(blocked, []);
  // No setting turns off the warning that oidc-provider prints on a Node that it does not support.
  assert.doesNotMatch(demo.output(), /oidc-provider (?!WARNING: Unsupported runtime)/);
});

test('Deny says so, and the next try works, at localhost too', async (t) => {
  const url = `${demo.url.replace('127.0.0.1', 'localhost')}examples/sign-in.html`;
  const { page } = await openPage(t, browser, url);
  await (await openLogin(page)).getByRole('button', { name: 'Deny' }).click();
  await page.getByText('The sign-in was refused').waitFor();
  await signIn(page);
});

test('a token that is no longer good is renewed with no popup', async (t) => {
  const { page } = await openPage(t, browser, `${demo.url}examples/sign-in.html`);
  await signIn(page);
  await page.route(
    '**/protected/mcp',
    (route) =>
      route.continue({ headers: { ...route.request().headers(), authorization: 'Bearer stale' } }),
    { times: 1 },
  );
  const [renewal] = await Promise.all([
    page.waitForResponse('**/oauth/token'),
    runTool(page.locator('mcp-tool-catalog'), 'who_am_i'),
  ]);
  assert.equal(renewal.status(), 200);
  await page.getByText('You are signed in as Demo user.').waitFor();
});

test('the endpoint refuses a missing token and an unknown one', async () => {
  assert.deepEqual([await statusWith(), await statusWith('unknown')], [401, 401]);
});

test("a client can register only with the demo's callback page", async () => {
  const register = (path) =>
    fetch(`${demo.url}oauth/register`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        redirect_uris: [demo.url + path],
        token_endpoint_auth_method: 'none',
      }),
    });
  assert.equal((await register('assets/mcp/oauth-callback.html')).status, 201);
  assert.equal((await register('examples/script-tag.html')).status, 400);
});

test("a faulty or stale login gets the demo's own page, which names no other site", async () => {
  for (const path of ['oauth/authorize?client_id=unknown', 'oauth/login/stale']) {
    const response = await fetch(demo.url + path, { headers: { accept: 'text/html' } });
    const html = await response.text();
    assert.equal(response.status, 400);
    assert.match(html, /Sample login/);
    assert.doesNotMatch(html, /https?:/);
    assert.match(response.headers.get('content-security-policy'), /frame-ancestors 'none'/);
  }
});

test('oidc-provider is loaded only when someone signs in', async (t) => {
  // With this variable, Node names each module that it loads.
  const fresh = await startDemo(ARGS, { NODE_DEBUG: 'esm' });
  t.after(() => fresh.stop());
  const { page } = await openPage(t, browser, `${fresh.url}examples/sign-in.html`);
  await page.locator('[part~="sign-in"]').waitFor();
  assert.ok(!fresh.output().includes('oidc-provider/lib'));
  await openLogin(page);
  await fresh.printed(/oidc-provider\/lib/);
});

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 360],
]) {
  test(`the page and the login fit and pass axe: ${colorScheme}, ${width} px`, async (t) => {
    const options = { colorScheme, viewport: { width, height: 800 } };
    const { page } = await openPage(t, browser, `${demo.url}examples/sign-in.html`, options);
    const popup = await openLogin(page);
    assert.deepEqual([await layoutProblems(page), await layoutProblems(popup)], [[], []]);
  });
}
