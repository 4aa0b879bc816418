// How much script a page downloads for what it shows, in bytes of gzip.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { clientAdapter } from 'mcp-web-components/client';
import { launchChromium } from '../support/browsers.js';
import { publishedServer } from '../support/published.js';
import { ROOT } from '../support/site.js';
import { appIn, openPage, serveKit } from './support/kit-page.js';

const adapter = clientAdapter({ clock: publishedServer('basic-vanillajs') });
const [site, browser] = await Promise.all([serveKit(adapter), launchChromium()]);
after(() => Promise.all([browser.close(), site.close(), adapter.close()]));

const CATALOG = '<mcp-tool-catalog api-url="/api" try-it></mcp-tool-catalog>';
const APP = '<mcp-app-frame api-url="/api" tool="get-time" auto-call></mcp-app-frame>';

const appShows = (page, text) => appIn(page.locator('mcp-app-frame')).getByText(text).waitFor();
const clockRuns = (page) => appShows(page, /\d\d:\d\d:\d\d/);
const catalogIsDrawn = (page) => page.locator('[part=overview]').waitFor();

const PAGES = {
  'a list': [67_000, 'mcp-tool-catalog', CATALOG, catalogIsDrawn],
  'a plain result': [
    70_000,
    'mcp-app-frame',
    '<mcp-app-frame api-url="/api" tool="get-time" resource-uri="none" auto-call></mcp-app-frame>',
    (page) => page.locator('[part=result]').waitFor(),
  ],
  'an app': [147_000, 'mcp-app-frame', APP, clockRuns],
  'an app over mcp-url': [
    190_000,
    'mcp-app-frame',
    '<mcp-app-frame mcp-url="/mcp" tool="dashboard" auto-call></mcp-app-frame>',
    (page) => appShows(page, 'us-east'),
  ],
};

for (const [name, [budget, script, body, isShown]] of Object.entries(PAGES)) {
  test(`${name} takes at most ${budget / 1000} kB with the element's own script`, async (t) => {
    const page = await openPage(browser, site, body, [script]);
    await isShown(page);
    const bytes = page.scripts
      .map((url) => readFileSync(join(ROOT, 'dist/bundle', basename(url))))
      .reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes > 0 && bytes <= budget, `${bytes} bytes`);
  });
}

test("two elements' scripts on one page load nothing twice, and either resets both", async () => {
  const page = await openPage(browser, site, CATALOG + APP, ['mcp-tool-catalog', 'mcp-app-frame']);
  await Promise.all([catalogIsDrawn(page), clockRuns(page)]);
  assert.deepEqual(page.scripts, [...new Set(page.scripts)]);
  await page.locator('[part=search]').fill('time');
  await page.evaluate(async () => (await import('/mcp-app-frame.js')).resetCaches());
  assert.equal(await page.locator('[part=search]').inputValue(), '');
  assert.deepEqual(page.errors, []);
});

test('each script names every file of its first download, so that they load side by side', () => {
  const folder = join(ROOT, 'dist/bundle');
  const importsOf = (name) =>
    [...readFileSync(join(folder, name), 'utf8').matchAll(/(?:from|import)"\.\/([^"]+)"/g)].map(
      ([, imported]) => imported,
    );
  for (const script of readdirSync(folder).filter((name) => /^mcp-[a-z-]+\.js$/.test(name))) {
    const named = importsOf(script);
    assert.notDeepEqual(named, [], script);
    const late = named.flatMap(importsOf).filter((name) => !named.includes(name));
    assert.deepEqual(late, [], script);
  }
});
