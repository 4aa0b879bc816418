// The elements inside a real Radix dialog and a real Svelte component.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { compile } from 'svelte/compiler';
import { build } from 'vite';
import { appResource, fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { ROOT, respond } from '../support/site.js';
import { launchChromium } from '../support/browsers.js';
import { newUser, serveSite } from './support/deployed.js';

const browser = await launchChromium();
after(() => browser.close());

const APP = `<button>In the app</button><script>
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  onmessage = ({ data }) => data.id === 1 && post({ method: 'ui/notifications/initialized' });
  post({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} } });
</script>`;

async function open(t, name) {
  const svelte = {
    name: 'svelte',
    transform: (source, filename) =>
      filename.endsWith('.svelte') ? compile(source, { filename }).js : null,
  };
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    root: ROOT,
    plugins: [svelte],
    build: {
      write: false,
      rolldownOptions: {
        input: join(import.meta.dirname, 'pages', name),
        output: { codeSplitting: false },
      },
    },
  });
  const tools = [
    tool('search_logs'),
    tool('t_app', '', { _meta: { ui: { resourceUri: 'ui://view' } } }),
    tool('t_read', '', { annotations: { readOnlyHint: true } }),
    tool('t_erase', '', { annotations: { destructiveHint: true } }),
    ...Array.from({ length: 37 }, (_, i) => tool(`t${i}`)),
  ];
  const adapter = fakeAdapter(
    { main: tools },
    { readResource: async () => appResource({ text: APP }) },
  );
  const site = await serveSite(t, {
    handler: { adapter },
    before: (_, path) => path === '/page.js' && respond(output[0].code, '.js'),
  });
  const page = await (
    await newUser(t, browser)
  ).open(site.pageUrl(`<script type="module" src="/page.js"></script>`));
  return { page, adapter };
}

/** Focus reaches an iframe a moment after the key, because the app is in another process. */
const untilFocused = (page, name) =>
  page.waitForFunction((expected) => {
    const element = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
    return (element.getAttribute('part') ?? element.textContent.trim()) === expected;
  }, name);

async function openDialog(t) {
  const { page } = await open(t, 'radix.js');
  await page.locator('[part=tool]').first().waitFor();
  await page.locator('mcp-app-frame[state=ready]').waitFor();
  return page;
}

test('in a Radix dialog, Tab goes through both elements', async (t) => {
  const page = await openDialog(t);
  await untilFocused(page, 'Done');
  for (const stop of ['search', 'App', 'Read-only', 'Destructive', 'tool', 'frame']) {
    await page.keyboard.press('Tab');
    await untilFocused(page, stop);
  }
  await page.locator('[part=search]').press('Shift+Tab');
  await untilFocused(page, 'Done');
});

test('in a Radix dialog, the wheel scrolls the list', async (t) => {
  const page = await openDialog(t);
  await page.locator('[part=tool]').first().hover();
  await page.mouse.wheel(0, 200);
  await page.waitForFunction(
    () =>
      document.querySelector('mcp-tool-catalog').shadowRoot.querySelector('.list').scrollTop > 100,
  );
});

test('in a Radix dialog, the first Escape leaves fullscreen and the second closes the dialog', async (t) => {
  const page = await openDialog(t);
  await page.locator('mcp-app-frame').evaluate((frame) => (frame.displayMode = 'fullscreen'));
  await page.getByRole('button', { name: 'Close' }).waitFor();
  await page.keyboard.press('Escape');
  await page.locator('mcp-app-frame[display-mode=inline]').waitFor();
  await page.keyboard.press('Escape');
  await page.locator('mcp-app-frame').waitFor({ state: 'detached' });
});

test('in Svelte, a false auto-call runs nothing, and properties and events work', async (t) => {
  const { page, adapter } = await open(t, 'svelte.js');
  await page.waitForFunction(() => document.querySelector('mcp-app-frame')?.state === 'loading');
  assert.equal(await page.locator('mcp-app-frame').evaluate((frame) => frame.autoCall), false);
  await page.getByRole('checkbox').check();
  await page.getByText('Done').waitFor();
  assert.deepEqual(
    adapter.calls.map((call) => call.arguments),
    [{ service: 'checkout' }],
  );
});

test('the wheel over a fullscreen app leaves the page where it is', async (t) => {
  const adapter = fakeAdapter(
    { main: [] },
    { readResource: async () => appResource({ text: APP }) },
  );
  const site = await serveSite(t, { handler: { adapter } });
  const body =
    '<mcp-app-frame api-url="/api" resource-uri="ui://view" display-mode="fullscreen"></mcp-app-frame><div style="height:5000px">';
  const page = await (await newUser(t, browser)).open(site.pageUrl(body));
  await page.locator('mcp-app-frame[state=ready]').waitFor();
  await page.mouse.move(300, 300);
  await page.mouse.wheel(0, 1000);
  await page.getByRole('button', { name: 'Close' }).click();
  await page.mouse.move(300, 600);
  await page.mouse.wheel(0, 100);
  await page.waitForFunction(() => scrollY >= 100);
  assert.equal(await page.evaluate(() => scrollY), 100);
});
