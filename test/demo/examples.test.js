import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { ToolCatalog } from 'mcp-web-components';
import { connectAdapter } from 'mcp-web-components/client';
import { modelTools } from 'mcp-web-components/chat';
import { answerCommand } from '../../demo/examples/text-commands.ts';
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

test('text commands look tools up, and run them through the gate', async (t) => {
  const adapter = connectAdapter(`${demo.url}mcp`, { id: 'demo' });
  const catalog = new ToolCatalog(adapter);
  t.after(() => (catalog.close(), adapter.close()));
  await catalog.refresh();
  const answer = (reply) => answerCommand(reply, catalog, modelTools(catalog));
  assert.match(await answer('@tools describe dashboard'), /How far back to look/);
  assert.match(await answer('@dashbord'), /mcp_dashboard/);
  assert.match(await answer('@mcp_dashboard {"range":"7d"}'), /Sample data for checkout, last 7d/);
  assert.match(await answer('@mcp_purge_cache'), /needs the user's approval.*did not run/);
  assert.equal(await answer('Ok'), undefined);
});
