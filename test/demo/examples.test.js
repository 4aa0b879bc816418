import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { ToolCatalog } from 'mcp-web-components';
import { connectAdapter } from 'mcp-web-components/client';
import { runWithCommands, runWithMetaTools } from '../../demo/examples/agent-loop.ts';
import { launchChromium } from '../support/browsers.js';
import {
  OWN_SERVER,
  appIn,
  openPage,
  startDemo,
  toolRow,
  writeConfig,
} from '../e2e/support/demo.js';

let demo, browser;
before(async () => {
  const mcpServers = { mine: OWN_SERVER, '<b>broken</b>': {} };
  demo = await startDemo(['--config', writeConfig({ mcpServers })]);
  browser = await launchChromium();
});
after(() => Promise.all([demo?.stop(), browser?.close()]));

/** Opens an example, and uses its dashboard and its catalog. */
async function useExample(t, path) {
  const { page, problems } = await openPage(t, browser, `${demo.url}examples/${path}`);
  const app = appIn(page.locator('mcp-app-frame').first());
  await app.getByText('3 replicas').waitFor();
  await app.getByRole('button', { name: 'Add replica' }).click();
  await app.getByText('4 replicas').waitFor();

  const catalog = page.locator('mcp-tool-catalog');
  await toolRow(catalog, 'dashboard').click();
  await catalog.locator('[part~="run"]').click();
  await appIn(catalog).getByText('us-east').waitFor();
  assert.deepEqual(problems, []);
  return { page, app };
}

test('a static page needs no script but the bundle', async (t) => {
  const { page } = await useExample(t, 'script-tag.html');
  const scripts = await page.evaluate(() => [...document.scripts].map(({ src }) => src));
  assert.deepEqual(scripts, [`${demo.url}assets/mcp/mcp-web-components.js`]);
});

test('the strict page runs apps on a second origin, without a violation', async (t) => {
  const { page, app } = await useExample(t, 'strict-csp.html');
  assert.match(await app.locator('html').evaluate(() => origin), /^http:\/\/\w+\.localhost:\d+$/);
  await assert.rejects(
    page.evaluate(() => (document.createElement('p').innerHTML = 'text')),
    /TrustedHTML/,
  );
});

for (const name of ['react', 'vue']) {
  test(`the ${name} page follows the selection and keeps its app running`, async (t) => {
    const { page, app } = await useExample(t, `${name}/`);
    assert.match(await page.getByText('Selected:').textContent(), /dashboard/);
    assert.equal(await app.locator('h1').textContent(), 'search');
    assert.equal(await app.getByRole('status').textContent(), '4 replicas');
  });
}

for (const path of ['react/', 'vue/']) {
  test(`one tag in ${path} lists a fixed tenant's orders as a table`, async (t) => {
    const { page, problems } = await openPage(t, browser, `${demo.url}examples/${path}`);
    const form = page.locator('mcp-tool-form').first();
    await form.getByLabel('Min total').pressSequentially('1.50');
    // This makes the framework draw the page again.
    await toolRow(page.locator('mcp-tool-catalog'), 'search_logs').click();
    await form.getByRole('button', { name: 'Run' }).click();
    await form.getByText('1–25 of 34').waitFor();
    assert.equal(await form.getByLabel('Min total').inputValue(), '1.50');
    assert.deepEqual(await form.locator('label').allInnerTexts(), [
      'Status',
      'Min total',
      'Placed since',
    ]);
    assert.match(await form.getByRole('row').nth(1).innerText(), /^\s*ACME-100\d/);
    assert.deepEqual(problems, []);
  });
}

test('with a config, the showcase names a bad entry and its own apps still run', async (t) => {
  const { page, problems } = await openPage(t, browser, `${demo.url}#theming`);
  await appIn(page.locator('#branded')).getByText('us-east').waitFor();
  assert.match(await page.locator('.problem').textContent(), /"<b>broken<\/b>" is left out/);
  assert.deepEqual(problems, []);
});

/** A model that gives fixed replies, and keeps the last message of each turn. */
function scripted(t, replies) {
  const adapter = connectAdapter(`${demo.url}mcp`, { id: 'demo' });
  t.after(() => adapter.close());
  const [heard, apps] = [[], []];
  const model = async (messages) => replies[heard.push(messages.at(-1).text) - 1];
  const options = { onCall: ({ app }) => apps.push(app?.resourceUri) };
  return { catalog: new ToolCatalog(adapter), model, heard, apps, options };
}

test('the agent loop works by text commands', async (t) => {
  const replies = ['@tools describe dashboard', '@dashbord', '@mcp_dashboard {"range":"7d"}', 'Ok'];
  const { catalog, model, heard, apps, options } = scripted(t, replies);
  assert.equal(await runWithCommands(catalog, model, 'How is it going?', options), 'Ok');
  assert.match(heard[1], /How far back to look/);
  assert.match(heard[2], /mcp_dashboard/);
  assert.match(heard[3], /Sample data for checkout, last 7d/);
  assert.deepEqual(apps, ['ui://demo/dashboard.html']);
  await assert.rejects(
    runWithCommands(catalog, async () => '@tools list', '', { maxSteps: 2 }),
    /no answer in 2 steps/,
  );
});

test('the agent loop works by meta tools', async (t) => {
  const call = (name, args) => ({ text: '', calls: [{ id: name, name, arguments: args }] });
  const { catalog, model, heard, apps, options } = scripted(t, [
    call('search_tools', '{"query":"traffic by region"}'),
    call('call_tool', { name: 'mcp_dashboard', arguments: { service: 'media' } }),
    { text: 'Ok' },
  ]);
  assert.equal(await runWithMetaTools(catalog, model, 'How is media?', options), 'Ok');
  assert.match(heard[1], /mcp_dashboard/);
  assert.match(heard[2], /Sample data for media/);
  assert.deepEqual(apps, ['ui://demo/dashboard.html']);
});
