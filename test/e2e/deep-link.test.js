// The catalog's links in a page that has anchors, a history and a scroll position of its own.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { launchChromium } from '../support/browsers.js';
import { newUser, rowOf, serveSite } from './support/deployed.js';

const browser = await launchChromium();
after(() => browser.close());

const BODY = `<a href="#faq" style="position: fixed; top: 0">FAQ</a>
  <div style="height: 150vh"></div>
  <mcp-tool-catalog api-url="/api" deep-link style="height: 500px"></mcp-tool-catalog>
  <div style="height: 300vh"></div>
  <h2 id="faq" style="height: 200vh">Questions</h2>`;

async function visit(t, suffix, servers = { files: [tool('read'), tool('write')] }) {
  // Without notices, nothing but Retry loads a list again.
  const adapter = fakeAdapter(servers, { subscribe: undefined });
  const site = await serveSite(t, { handler: { adapter } });
  const user = await newUser(t, browser);
  await user.grantPermissions(['clipboard-read', 'clipboard-write']);
  const base = site.pageUrl(BODY);
  const page = await user.open(base + suffix);
  return {
    page,
    base,
    shows: (name) => page.locator('#tool-name').getByText(name, { exact: true }).waitFor(),
    isAt: (end) => page.waitForFunction((href) => location.href === href, base + end),
  };
}

/** The catalog scrolls a frame and a task after it has drawn. */
const settled = (page) =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  });
const distanceFromTop = (page, selector) =>
  page
    .locator(selector)
    .evaluate((element) => Math.abs(Math.round(element.getBoundingClientRect().top)));

test("the address names the open tool after one of the page's anchors, and after Back", async (t) => {
  const { page, base, shows, isAt } = await visit(t, '');
  await rowOf(page, 'read').click();
  await isAt('#files/read');

  await page.getByRole('link', { name: 'FAQ' }).click();
  await isAt('&mcp-tool=files/read#faq');
  await settled(page);
  assert.equal(await distanceFromTop(page, '#faq'), 0);

  await rowOf(page, 'write').click();
  await shows('write');
  await page.getByRole('button', { name: 'Copy link' }).click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, `${base}&mcp-tool=files/write#faq`);

  await page.goBack();
  await shows('read');
  await isAt('#files/read');
  await page.goForward();
  await shows('write');
});

for (const suffix of ['#files/erase', '&mcp-tool=files/erase#faq'])
  test(`a link to a tool that is gone says so, as ${suffix}`, async (t) => {
    const { page, shows, isAt } = await visit(t, suffix);
    const message = page.getByText('“files/erase”, which is not listed');
    await message.waitFor();
    await isAt(suffix);
    await rowOf(page, 'read').click();
    await shows('read');
    assert.equal(await message.count(), 0);
    await isAt(suffix.replace('erase', 'read'));
  });

test("one of the page's anchors is not taken for a link to a tool", async (t) => {
  const { page } = await visit(t, '#faq');
  await page.locator('[part=overview]').waitFor();
  assert.equal(await page.getByText('This link').count(), 0);
});

test('a link to a server that is down opens after Retry', async (t) => {
  const servers = { files: () => Promise.reject(new Error('down')), notes: [tool('jot')] };
  const { page, shows } = await visit(t, '#files/read', servers);
  await page.getByText('It will open when its server can be reached').waitFor();
  servers.files = [tool('read')];
  await page.getByRole('button', { name: 'Retry' }).click();
  await shows('read');
});

for (const [name, selector] of [
  ['write', '#tool-name'],
  ['gone', '.warning'],
]) {
  test(`a link to "${name}" comes into view at the end of a page`, async (t) => {
    const properties = Object.fromEntries([...'abcdefghijkl'].map((key) => [key, {}]));
    const adapter = fakeAdapter({ files: [tool('write', '', { inputSchema: { properties } })] });
    const site = await serveSite(t, { handler: { adapter } });
    const body = `<div style="height: 150vh"></div><mcp-tool-catalog api-url="/api" deep-link></mcp-tool-catalog>`;
    const page = await (await newUser(t, browser)).open(`${site.pageUrl(body)}#files/${name}`);
    const limit = name === 'gone' ? 1 : 0.25;
    await page.waitForFunction(
      ([element, share]) => element.getBoundingClientRect().bottom < innerHeight * share,
      [await page.locator(selector).elementHandle(), limit],
    );
  });
}

test('a link scrolls to its tool, and a reload lower on the page keeps the place', async (t) => {
  const { page, shows } = await visit(t, '#files/read');
  await shows('read');
  await page.waitForFunction(() => scrollY > innerHeight / 2);
  await page.locator('#faq').evaluate((heading) => heading.scrollIntoView());
  await page.reload();
  await shows('read');
  await settled(page);
  assert.equal(await distanceFromTop(page, '#faq'), 0);
});

test('the open row stays marked in forced colours, which remove its tint', async (t) => {
  const { page, shows } = await visit(t, '');
  await page.emulateMedia({ forcedColors: 'active' });
  await rowOf(page, 'write').click();
  await shows('write');
  const borders = await page
    .locator('.row button')
    .evaluateAll((rows) => rows.map((row) => getComputedStyle(row).borderTopWidth));
  assert.deepEqual(borders, ['0px', '2px']);
});
