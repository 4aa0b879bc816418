import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, test } from 'node:test';
import { snapshotOf } from '../../demo/server/sample-data.ts';
import { launchChromium } from '../support/browsers.js';
import {
  appIn,
  blockOutside,
  openPage,
  startDemo,
  writeConfig,
  OWN_SERVER,
} from '../e2e/support/demo.js';

let demo, browser;
before(async () => {
  demo = await startDemo(['--config', writeConfig({ mcpServers: { demo: OWN_SERVER } })]);
  browser = await launchChromium();
});
after(() => Promise.all([demo?.stop(), browser?.close()]));

const view = { service: 'checkout', range: '24h', replicas: 3, sample: 0 };

/** A chat as earlier versions of the demo stored it, with no ids and no heights. */
const OLD_CHAT = [
  { kind: 'user', text: 'Did anything go wrong?' },
  { kind: 'command', text: '@tools search logs' },
  {
    kind: 'call',
    tool: 'search_logs',
    input: { service: 'checkout' },
    result: { content: [{ type: 'text', text: 'A stored log line' }] },
  },
  {
    kind: 'call',
    tool: 'dashboard',
    input: { service: 'checkout', range: '24h' },
    result: { content: [], structuredContent: snapshotOf(view) },
    viewState: snapshotOf({ ...view, replicas: 5 }),
    context: 'A stored context',
  },
  { kind: 'app', text: 'What stands out?' },
  { kind: 'assistant', text: 'Nothing much.' },
];

const cards = (page) => page.locator('#transcript mcp-app-frame');
const stage = (card, name) => card.locator('[part~="header"]').getByText(name, { exact: true });
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const lastLine = (page) => page.locator('#transcript').getByText('then reload this page');
const open = (t, options) =>
  openPage(t, browser, demo.url, { reducedMotion: 'reduce', ...options });

async function dashboardIn(page, replicas) {
  const frame = cards(page).last();
  await frame.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  await appIn(frame).getByText(`${replicas} replicas`).waitFor();
  return { frame, app: appIn(frame) };
}

async function openOldChat(t) {
  const { page, problems } = await open(t);
  await page.evaluate((entries) => {
    localStorage.setItem('mcp-web-components-demo-chat', JSON.stringify({ version: 1, entries }));
  }, OLD_CHAT);
  await page.reload();
  return { page, problems, ...(await dashboardIn(page, 5)) };
}

/** Passes the calls of one tool to `handle`. Resolves with a function that undoes this. */
async function interceptCalls(page, tool, handle) {
  const handler = (route) => {
    const { method, params } = route.request().postDataJSON() ?? {};
    return method === 'tools/call' && params.name === tool ? handle(route) : route.fallback();
  };
  await page.route('**/mcp', handler);
  return () => page.unroute('**/mcp', handler);
}

/** The buttons of a consent prompt work only once it has been in view and at rest for a moment. */
async function answerConsent(frame, name) {
  const answer = button(frame.locator('[part~="consent"]'), name);
  await answer.evaluate(async (element) => {
    element.scrollIntoView({ block: 'center' });
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  });
  await answer.and(frame.page().locator(':not([aria-disabled="true"])')).waitFor();
  await answer.click();
}

async function waitUntilInView(locator) {
  await locator.page().waitForFunction(
    (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight + 1;
    },
    await locator.elementHandle(),
  );
}

test('a chat in the older format opens whole, as cards', async (t) => {
  const { page, problems } = await openOldChat(t);
  const transcript = page.locator('#transcript');
  for (const { text } of OLD_CHAT) if (text) await transcript.getByText(text).waitFor();
  await transcript.getByText('A stored log line').waitFor();
  await transcript.getByText('A stored context').waitFor();
  assert.equal(await stage(cards(page), 'Done').count(), 2);
  assert.equal(
    await cards(page)
      .first()
      .evaluate((frame) => frame.resourceUri),
    'none',
  );
  assert.deepEqual(problems, []);
});

test('a card shows progress, and the script goes on after Cancel and Retry', async (t) => {
  const { page } = await open(t);
  await button(page, 'Play the script').click();
  const card = cards(page).nth(1);
  await card.getByText(/Stage \d of 8/).waitFor();
  await button(card, 'Cancel').dispatchEvent('click');
  await stage(card, 'May be running').waitFor();
  await page.locator('#play:enabled').waitFor();
  assert.equal(await cards(page).count(), 2);

  await button(card, 'Retry').click();
  await stage(card, 'Running').waitFor();
  await card.getByText('passed all 8 stages').waitFor();
  await lastLine(page).waitFor();
});

test('a failed call is still failed after a reload, and Retry runs its app', async (t) => {
  const { page } = await open(t);
  const restore = await interceptCalls(page, 'dashboard', (route) => route.abort());
  await button(page, 'Play the script').click();
  const card = cards(page).nth(2);
  await stage(card, 'Failed').waitFor();
  await restore();
  await page.reload();
  await stage(card, 'Failed').waitFor();
  await button(card, 'Retry').click();
  await dashboardIn(page, 3);
  await lastLine(page).waitFor();
});

test('Cancel while a call is still being written says that the tool did not run', async (t) => {
  const { page } = await open(t);
  await button(page, 'Play the script').click();
  // The moment is short, so the page itself presses the button.
  await page.waitForFunction(() => {
    const frame = [...document.querySelectorAll('#chat mcp-app-frame')].at(-1);
    const cancel =
      frame?.toolInputPartial &&
      !frame.toolInput &&
      frame.shadowRoot.querySelector('.toolbar button');
    cancel?.click?.();
    return cancel;
  });
  await cards(page).getByText('The tool did not run.').waitFor();
});

test('an app whose call was cancelled gets the result of a retry', async (t) => {
  const { page } = await open(t);
  await interceptCalls(page, 'dashboard', () => {});
  await button(page, 'Play the script').click();
  const card = cards(page).nth(2);
  await appIn(card).getByText('Loading…').waitFor();
  await button(card, 'Cancel').click();
  await stage(card, 'May be running').waitFor();
  await interceptCalls(page, 'dashboard', (route) => route.continue());
  await button(card, 'Retry').click();
  await dashboardIn(page, 3);
});

test('the page follows the script, and a reload returns to the app', async (t) => {
  const { page } = await open(t, { viewport: { width: 1280, height: 720 } });
  await button(page, 'Play the script').click();
  const frame = cards(page).nth(2);
  await appIn(frame).getByText('3 replicas').waitFor();
  await waitUntilInView(lastLine(page));
  await button(appIn(frame), 'Add replica').click();
  await page.locator('.context').getByText('4 replicas').waitFor();
  const height = await frame.locator('iframe').evaluate((iframe) => iframe.offsetHeight);

  await page.reload();
  await appIn(frame).getByText('4 replicas').waitFor();
  await page.locator('#prompt').getByText('[MCP:demo]').waitFor();
  await waitUntilInView(frame);
  assert.equal(await frame.evaluate((element) => element.initialHeight), height);
});

test('two tabs share one chat, and neither loses what the other adds', async (t) => {
  const { page, app } = await openOldChat(t);
  const other = await page.context().newPage();
  await other.goto(demo.url);
  const second = await dashboardIn(other, 5);
  await button(second.app, 'Ask about this').click();
  await page.locator('#transcript').getByText('What stands out for checkout').waitFor();
  await button(app, 'Add replica').click();
  // The other tab draws the call anew, in another frame.
  await other.waitForFunction(
    () =>
      [...document.querySelectorAll('#transcript mcp-app-frame')].at(-1).viewState?.view
        .replicas === 6,
  );
  await dashboardIn(other, 6);

  await page.reload();
  await dashboardIn(page, 6);
  assert.equal(await page.locator('#transcript > li').count(), OLD_CHAT.length + 2);
  await other.locator('#clear-chat').click();
  await page.locator('#transcript:empty').waitFor();
});

test('the theme survives a reload', async (t) => {
  const { page } = await open(t);
  await page.getByLabel('Dark').check();
  await page.reload();
  await page.locator('#play:enabled').waitFor();
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  assert.ok(await page.getByLabel('Dark').isChecked());
});

test('the dashboard asks for a destructive tool, a download, a link and pip', async (t) => {
  const { page, frame, app } = await openOldChat(t);
  const blocked = await blockOutside(page, demo);
  await button(app, 'Purge cache').click();
  await frame.locator('[part~="consent"]').getByText('purge_cache').waitFor();
  await answerConsent(frame, 'Allow once');
  await app.getByText('The sample cache is purged.').waitFor();

  await button(app, 'Export CSV').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    answerConsent(frame, 'Allow once'),
  ]);
  assert.equal(download.suggestedFilename(), 'checkout-24h.csv');
  assert.match(await readFile(await download.path(), 'utf8'), /^metric,value,unit\nRequests,\d+/);

  await button(app, 'Open example').click();
  const [popup] = await Promise.all([
    page.context().waitForEvent('page'),
    answerConsent(frame, 'Allow once'),
  ]);
  await popup.waitForURL(`${demo.url}examples/script-tag.html`);
  await popup.close();

  await button(app, 'Pop out').click();
  await page.locator('#transcript [display-mode="pip"]').waitFor();
  assert.deepEqual(blocked, []);
});

test('the dashboard says that it is busy, and counts every press', async (t) => {
  const { page, app } = await openOldChat(t);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await interceptCalls(page, 'dashboard_update', (route) => released.then(() => route.continue()));
  await button(app, 'Add replica').dblclick();
  await button(app, '7d').click();
  await app.locator('main[aria-busy="true"]').getByText('Updating…').waitFor();
  release();
  await app.locator('main[aria-busy="false"]').getByText('7 replicas').waitFor();
  await app.getByText('7d ago').waitFor();
});

test('log rows name the app and the tool, and wait while the log is paused', async (t) => {
  const { page, app } = await openOldChat(t);
  await button(page, 'Pause').dispatchEvent('click');
  await button(app, 'Add replica').click();
  await app.getByText('6 replicas').waitFor();
  const row = page.locator('#log summary', { hasText: 'tools/call dashboard_update' });
  assert.equal(await row.count(), 0);
  await button(page, 'Resume').click();
  assert.match(await row.textContent(), /Service dashboard · dashboard/);
});
