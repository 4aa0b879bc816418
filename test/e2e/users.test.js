// One page, one user after another.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { appResource, fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { sessionServer } from '../node/support/mcp-servers.js';
import { Scenario } from '../node/support/scenario.js';
import { launchChromium } from '../support/browsers.js';
import { newUser, rowOf, serveSite } from './support/deployed.js';
import { appIn } from './support/kit-page.js';

const browser = await launchChromium();
after(() => browser.close());

const appOf = (name) => `<h1>App of ${name}</h1><p></p><script>
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  onmessage = ({ data }) => {
    if (data.id === 1) post({ method: 'ui/notifications/initialized' });
    if (data.method?.endsWith('tool-result')) document.querySelector('p').textContent = data.params.content[0].text;
  };
  post({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} } });
</script>`;

async function setUp(t, body) {
  const runs = [];
  const _meta = { ui: { resourceUri: 'ui://view' } };
  const adapterOf = (name) =>
    fakeAdapter(
      {
        main: [
          tool('write', '', { _meta }),
          tool('read', '', { _meta, annotations: { readOnlyHint: true } }),
          tool(`only_${name}`),
        ],
      },
      {
        // Public within one user's server, which says nothing of another user's.
        readResource: async () => appResource({ text: appOf(name) }, { cacheScope: 'public' }),
        callTool: async (call) => (
          runs.push(`${name} ${call.name}`),
          { content: [{ type: 'text', text: `Result of ${name}` }] }
        ),
      },
    );
  const adapters = { a: adapterOf('a'), b: adapterOf('b') };
  const nameOf = ({ headers }) => headers.get('cookie')?.slice(-1);
  const handler = {
    adapter: (request) => adapters[nameOf(request)],
    authorize: (request) => !!nameOf(request) || 'signed-out',
  };
  const site = await serveSite(t, { handler });
  const user = await newUser(t, browser);
  const signIn = (value) => user.addCookies([{ name: 'user', value, url: site.url }]);
  await signIn('a');
  return { runs, adapters, user, signIn, page: await user.open(site.pageUrl(body)) };
}

const frame = (name) =>
  `<mcp-app-frame id="${name}" api-url="/api" tool="${name}" auto-call></mcp-app-frame>`;
const CATALOG = '<mcp-tool-catalog api-url="/api" try-it selected="only_a"></mcp-tool-catalog>';
const shows = (page, id, text) =>
  appIn(page.locator(`#${id}`))
    .getByText(text)
    .waitFor();

test("new elements get nothing of the last user's, though a catalog stayed", async (t) => {
  const { page, signIn } = await setUp(t, frame('write') + CATALOG);
  await shows(page, 'write', 'Result of a');
  await signIn('b');
  await page.evaluate((markup) => {
    const old = document.querySelector('#write');
    old.insertAdjacentHTML('afterend', markup);
    old.remove();
  }, frame('write'));
  await shows(page, 'write', 'Result of b');
  assert.equal(await appIn(page.locator('#write')).locator('h1').innerText(), 'App of b');
});

test('resetCaches reloads live elements, and runs again only what is read-only', async (t) => {
  const { page, signIn, runs, adapters } = await setUp(t, frame('write') + frame('read') + CATALOG);
  for (const id of ['write', 'read']) await shows(page, id, 'Result of a');
  await page.locator('[part=run]').click();
  await page.locator('mcp-tool-catalog').getByText('Result of a').waitFor();
  runs.length = 0;

  await signIn('b');
  await page.evaluate(() => window.kit.resetCaches());
  await shows(page, 'read', 'Result of b');
  const run = page.locator('#write').getByRole('button', { name: 'Run write' });
  await run.waitFor();
  assert.equal(await page.locator('#write iframe').count(), 0);
  await rowOf(page, 'only_b').waitFor();
  assert.deepEqual(
    [runs, await rowOf(page, 'only_a').count(), await page.getByText('Result of a').count()],
    [['b read'], 0, 0],
  );

  await run.click();
  await shows(page, 'write', 'Result of b');

  adapters.b.servers.main = [tool('heard')];
  adapters.b.notify('main');
  await rowOf(page, 'heard').waitFor();
});

test('after a sign-out, a refresh shows only that', async (t) => {
  const { page, user } = await setUp(t, CATALOG);
  await page.locator('[part=describe]').waitFor();
  await user.clearCookies();
  await page.evaluate(() => document.querySelector('mcp-tool-catalog').catalog.refresh());
  await page.locator('[part=describe]').waitFor({ state: 'detached' });
  assert.deepEqual(await page.locator('[part=error] strong').allInnerTexts(), [
    'You are signed out',
  ]);
  assert.equal(await page.locator('[part=tool]').count(), 0);
});

test('an mcp-url session survives a move, and ends with its last element', async (t) => {
  const remote = await sessionServer(t, new Scenario());
  const site = await serveSite(t, { mcpUrl: remote.url });
  const markup = '<mcp-tool-catalog mcp-url="/mcp"></mcp-tool-catalog>';
  const page = await (await newUser(t, browser)).open(site.pageUrl(markup));
  const sessionsAfter = async (change) => {
    await page.evaluate(change, markup);
    await page.evaluate(() => document.querySelector('mcp-tool-catalog').catalog.refresh());
    return remote.sessions.size;
  };
  await rowOf(page, 'echo').waitFor();
  assert.equal(await sessionsAfter(() => document.body.append(document.body.firstChild)), 1);
  assert.equal(await sessionsAfter((html) => (document.body.innerHTML = html)), 2);
});
