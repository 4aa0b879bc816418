// What a page asks for side by side, and what the browser keeps between visits.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { createHandler } from 'mcp-web-components/server';
import { deferred, until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import { bundleFile, listen, respond } from '../support/site.js';
import { appIn } from './support/kit-page.js';

const browser = await launchChromium();
after(() => browser.close());

const FRAME = '<mcp-app-frame api-url="/api" tool="view"></mcp-app-frame>';
const userOf = (request) => request.headers.get('cookie')?.replace('user=', '') ?? 'one';

const VIEW = { name: 'view', _meta: { ui: { resourceUri: 'ui://a' } } };

const adapterFor = (request, lists) => ({
  listServers: async () => (lists.push('servers'), [{ id: 'a' }]),
  listTools: async () => (lists.push('tools'), { tools: [VIEW] }),
  listPrompts: async () => ({ prompts: [{ name: 'ask' }] }),
  readResource: async ({ uri }) => ({
    contents: [
      { uri, mimeType: 'text/html;profile=mcp-app', text: `<h1>App of ${userOf(request)}</h1>` },
    ],
  }),
  subscribe: () => () => {},
});

/** `before` may hold a request back, or answer it. */
async function setUp(t, body, before = () => {}) {
  const authorize = (request) => userOf(request) !== 'nobody' || 'signed-out';
  const [asked, answered, lists] = [[], [], []];
  const api = createHandler({ adapter: (request) => adapterFor(request, lists), authorize });
  const site = await listen(async (request) => {
    const { pathname } = new URL(request.url);
    const name = pathname.split('/').at(-1);
    if (!name)
      return respond(
        `<script type="module" src="/mcp-web-components.js"></script>${body}`,
        '.html',
      );
    asked.push(name);
    if (!pathname.startsWith('/api/')) return bundleFile(pathname);
    const response = (await before(name)) ?? (await api(request));
    answered.push(`${name} ${response.status}`);
    return response;
  });
  const context = await browser.newContext();
  t.after(() => context.close().then(site.close));
  const page = await context.newPage();
  await page.goto(site.origin);
  const shows = (text) => appIn(page.locator('mcp-app-frame')).getByText(text).waitFor();
  return { page, context, site, asked, answered, lists, shows };
}

test('a frame asks for its server, app and code before any of them has answered', async (t) => {
  const gate = deferred();
  const { asked, shows } = await setUp(t, FRAME, () => gate.promise);
  const wanted = ['servers', 'app', 'connection-'];
  await until(() => wanted.every((start) => asked.some((name) => name.startsWith(start))));
  gate.resolve();
  await shows('App of one');
  assert.deepEqual(
    asked.filter((name) => ['lists', 'tools', 'resource'].includes(name)),
    ['tools'],
  );
});

test('ten cold frames ask the server for each list twice, and for their app once', async (t) => {
  const { page, asked, lists } = await setUp(t, FRAME.repeat(10));
  await appIn(page.locator('mcp-app-frame').last()).getByText('App of one').waitFor();
  assert.deepEqual(lists.sort(), ['servers', 'servers', 'tools', 'tools']);
  assert.deepEqual(
    asked.filter((name) => ['app', 'resource'].includes(name)),
    ['app'],
  );
});

test('a catalog asks for all of its lists in one request', async (t) => {
  // Lists that are asked for before the notices have opened would be checked a second time.
  const opened = deferred();
  function holdServers(name) {
    if (name === 'servers') return opened.promise;
  }
  const body =
    '<mcp-tool-catalog api-url="/api" show="tools resources prompts"></mcp-tool-catalog>';
  const { page, asked } = await setUp(t, body, holdServers);
  await page.waitForResponse('**/events');
  opened.resolve();
  await page.locator('[part=prompt]').waitFor();
  await page.locator('[part=tool]').waitFor();
  assert.deepEqual(
    asked.filter((name) => /^(lists|tools|prompts|resource)/.test(name)),
    ['lists'],
  );
});

test("the next visit uses the browser's copy, and the next user's does not", async (t) => {
  const { page, context, site, answered, shows } = await setUp(t, FRAME);
  await shows('App of one');
  await page.goto(`${site.origin}/?again`);
  await shows('App of one');
  assert.deepEqual(
    answered.filter((each) => each.startsWith('app')),
    ['app 200', 'app 304'],
  );

  await context.addCookies([{ name: 'user', value: 'two', url: site.origin }]);
  await page.goBack();
  await shows('App of two');
  await context.addCookies([{ name: 'user', value: 'nobody', url: site.origin }]);
  await page.goForward();
  await page.getByText('You are signed out').first().waitFor();
});

for (const status of [404, 500]) {
  test(`the app runs when the routes that save time answer ${status}`, async (t) => {
    const before = (name) =>
      ['app', 'lists'].includes(name) ? new Response('', { status }) : undefined;
    const { answered, shows } = await setUp(t, FRAME, before);
    await shows('App of one');
    assert.ok(answered.includes('resource 200'));
  });
}
