import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { clientAdapter } from 'mcp-web-components/client';
import { launchChromium } from '../support/browsers.js';
import { publishedServer } from '../support/published.js';
import { appIn, openPage, serveKit } from './support/kit-page.js';

const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d/;

/** For each server, something that its app draws only once it has its data. */
const DATA = {
  'basic-react': (app) => app.getByText(TIME),
  'basic-vue': (app) => app.getByText(TIME),
  'budget-allocator': (app) => app.getByText('Marketing'),
  'cohort-heatmap': (app) => app.getByText('100', { exact: true }),
  'system-monitor': (app) => app.getByText(/\d+(\.\d+)? GB/),
  threejs: (app) => app.locator('canvas[data-engine]'),
  'sheet-music': (app) => app.locator('svg text').getByText('Test tune'),
};
const INPUT = { 'sheet-music': { abcNotation: 'X:1\nT:Test tune\nM:4/4\nK:C\nC D E F |' } };

const adapter = clientAdapter(
  Object.fromEntries(Object.keys(DATA).map((name) => [name, publishedServer(name)])),
);
const [site, browser] = await Promise.all([
  serveKit(adapter),
  launchChromium(['--enable-unsafe-swiftshader']),
]);
after(() => Promise.all([browser.close(), site.close(), adapter.close()]));

for (const [server, dataIn] of Object.entries(DATA)) {
  test(`server-${server} shows its data in the default sandbox`, async () => {
    const { tools } = await adapter.listTools({ server });
    const tool = tools.find(({ _meta }) => _meta?.ui?.resourceUri).name;
    const input = JSON.stringify(INPUT[server] ?? {});
    // With no domain allowed, no app can reach past this machine.
    const page = await openPage(
      browser,
      site,
      `<mcp-app-frame api-url="/api" server="${server}" tool="${tool}" tool-input='${input}' allow-domains="" auto-call></mcp-app-frame>`,
    );
    const frame = page.locator('mcp-app-frame');
    await dataIn(appIn(frame)).first().waitFor();
    assert.equal(await frame.getAttribute('state'), 'ready');
    await page.close();
  });
}
