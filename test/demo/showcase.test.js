import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchChromium } from '../support/browsers.js';
import {
  appIn,
  layoutProblems,
  openPage,
  recordCalls,
  runTool,
  startDemo,
  toolRow,
} from '../e2e/support/demo.js';

let demo, browser;
before(async () => {
  demo = await startDemo();
  browser = await launchChromium();
});
after(() => Promise.all([demo?.stop(), browser?.close()]));

async function playChat(page) {
  await page.getByRole('button', { name: 'Play the script' }).click();
  await page.locator('#transcript').getByText('then reload this page').waitFor();
  const frame = page.locator('#transcript mcp-app-frame').last();
  await frame.scrollIntoViewIfNeeded();
  await appIn(frame).getByText('3 replicas').waitFor();
  return frame;
}

for (const width of [1280, 320])
  test(`at ${width} px the first screen has a running app, and a header that leads to the docs`, async (t) => {
    const { page } = await openPage(t, browser, demo.url, { viewport: { width, height: 700 } });
    await appIn(page.locator('.hero')).getByText('us-east').waitFor();
    assert.ok((await page.locator('.hero mcp-app-frame').boundingBox()).y < 400);

    await page.locator('#tools [part~=tool]').first().waitFor();
    await page.evaluate(() => scrollTo(0, 300));
    await page.locator('.top .name').focus();
    const docs = page.getByRole('navigation').getByRole('link', { name: 'Docs' });
    while (!(await docs.evaluate((link) => link.matches(':focus'))))
      await page.keyboard.press('Tab');
    assert.equal(await page.evaluate(() => scrollY), 300);
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'Concepts' }).last().click();
    await page.getByRole('heading', { name: 'The parts' }).waitFor();
  });

test('the catalog runs the dashboard, its app-only tool, and a published app', async (t) => {
  const { page, problems } = await openPage(t, browser, demo.url);
  const catalog = page.locator('#tools');
  const calls = await recordCalls(page);
  await runTool(catalog, 'dashboard');
  const app = appIn(catalog);
  await app.getByText('us-east').waitFor();
  assert.ok(await app.getByText('Sample data').isVisible());
  assert.ok(await app.getByText('Ask about this').isHidden(), 'this host takes no messages');

  const height = await app.locator('main').evaluate((main) => main.offsetHeight);
  assert.ok(height > 300 && height <= 800, `the app is ${height} px tall`);
  await page.waitForFunction(
    ([iframe, expected]) => Math.abs(iframe.offsetHeight - expected) <= 1,
    [await catalog.locator('iframe').elementHandle(), height],
  );

  await app.getByRole('button', { name: 'Add replica' }).click();
  await app.getByText('4 replicas').waitFor();
  assert.ok((await calls()).includes('app dashboard_update'));
  assert.equal(await toolRow(catalog, 'dashboard_update').count(), 0);
  assert.match(await page.locator('#log').textContent(), /tools\/call/);

  await runTool(catalog, 'get-budget-data');
  await app.getByText('Marketing').first().waitFor();
  assert.deepEqual(problems, []);
});

test('the model panel shows the prompt and its size, and answers commands', async (t) => {
  const { page } = await openPage(t, browser, demo.url);
  const prompt = page.locator('#prompt');
  for (const id of ['demo', 'everything', 'budget-allocator', 'cohort-heatmap', 'system-monitor']) {
    await prompt.getByText(`[MCP:${id}]`).waitFor();
  }
  const text = await prompt.textContent();
  assert.doesNotMatch(text, /dashboard_update/);
  assert.equal(text, await page.locator('#tools').evaluate((tools) => tools.catalog.prompt()));
  const size = async (id) => parseInt((await page.locator(id).textContent()).replaceAll(',', ''));
  assert.equal(await size('#prompt-size'), text.length);
  assert.ok((await size('#full-size')) > 3 * text.length);

  await page.getByLabel('Command').fill('@tools describe purge_cache');
  await page.getByLabel('Command').press('Enter');
  await page.locator('#console-output').getByText('Drop every cached entry').waitFor();
});

test('the chat streams a call, hears its app, and comes back after a reload', async (t) => {
  const { page, problems } = await openPage(t, browser, demo.url);
  // The theming section makes a call of its own, for another service, when it nears the viewport.
  const calls = [];
  page.on('request', (request) => {
    const body = request.postData() ?? '';
    if (body.includes('tools/call') && body.includes('checkout')) calls.push(body);
  });
  await page.evaluate(async () => {
    const { prototype } = await customElements.whenDefined('mcp-app-frame');
    prototype.updated = function () {
      this.lastPartial = this.toolInputPartial ?? this.lastPartial;
    };
  });
  const frame = await playChat(page);
  const app = appIn(frame);
  const transcript = page.locator('#transcript');
  const header = frame.locator('[part~="header"]');
  await header.getByText('Done').click();
  const shownInput = JSON.parse(await header.locator('pre').textContent());
  assert.deepEqual(shownInput, { service: 'checkout', range: '24h' });

  assert.equal(await frame.evaluate((element) => element.lastPartial.service), 'checkout');

  await app.getByRole('button', { name: 'Add replica' }).click();
  await transcript.locator('.context').getByText('4 replicas').waitFor();
  await app.getByRole('button', { name: 'Ask about this' }).click();
  await transcript.getByText('What stands out for checkout').waitFor();
  await app.getByRole('button', { name: 'Fullscreen' }).click();
  await page.locator('mcp-app-frame[display-mode="fullscreen"]').waitFor();
  await page.keyboard.press('Escape');
  await page.locator('mcp-app-frame[display-mode="fullscreen"]').waitFor({ state: 'detached' });

  assert.ok(calls.splice(0).length, 'the calls before the reload were seen');
  await page.reload();
  await frame.scrollIntoViewIfNeeded();
  await app.getByText('4 replicas').waitFor();
  await transcript.getByText('payment gateway timed out').waitFor();
  await transcript.getByText('What stands out for checkout').waitFor();
  assert.deepEqual(calls, []);
  assert.deepEqual(problems, []);
});

test('the theme and the brand reach a running app', async (t) => {
  const { page } = await openPage(t, browser, `${demo.url}#theming`);
  const app = appIn(page.locator('#branded'));
  await app.getByText('us-east').waitFor();
  await page.getByLabel('Dark').check();
  await page.getByLabel('Ember').check();
  await app.locator('html[data-theme="dark"][style*="#1b1410"]').waitFor();
  const background = await app
    .locator('html')
    .evaluate((root) => getComputedStyle(root).backgroundColor);
  assert.equal(background, 'rgb(27, 20, 16)');
});

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 320],
]) {
  test(`the showcase fits and passes axe: ${colorScheme}, ${width} px`, async (t) => {
    const viewport = { width, height: 900 };
    const options = { colorScheme, viewport, reducedMotion: 'reduce' };
    const { page } = await openPage(t, browser, demo.url, options);
    await toolRow(page.locator('#tools'), 'create_alert').click();
    await page.locator('#tools [part~="run"]').waitFor();
    await playChat(page);
    await page.getByRole('button', { name: 'Ask a question' }).click();
    await page.locator('#questions [part~="accept"]').waitFor();
    assert.deepEqual(await layoutProblems(page), []);
  });
}

test("the docs keep the demo's theme, name their tab, and fit a phone", async (t) => {
  const { page } = await openPage(t, browser, `${demo.url}docs/limits.md`, {
    viewport: { width: 320, height: 700 },
  });
  await page.evaluate(() => localStorage.setItem('mcp-web-components-demo-theme', '"dark"'));
  await page.goto(`${demo.url}docs/app-frame.md`);
  assert.doesNotMatch(await page.title(), /`|^$/);
  const look = await page.evaluate(() => [
    getComputedStyle(document.documentElement).colorScheme,
    [...document.querySelectorAll('table')].some((each) => each.scrollWidth > each.clientWidth),
  ]);
  assert.deepEqual(look, ['dark', false]);
});
