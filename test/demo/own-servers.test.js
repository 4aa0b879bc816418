import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchChromium } from '../support/browsers.js';
import { OWN_SERVER, openPage, startDemo, writeConfig } from '../e2e/support/demo.js';
import { rowOf } from '../e2e/support/deployed.js';
import { part, signInAs } from '../e2e/support/own-servers.js';
import { tempFolder } from '../support/temp-folder.js';

test("the demo's two sample users each have their own servers", async (t) => {
  const config = writeConfig({ mcpServers: { own: OWN_SERVER } });
  const [demo, browser] = await Promise.all([
    startDemo(['--config', config], { MCP_DEMO_DATA: tempFolder() }),
    launchChromium(),
  ]);
  t.after(() => Promise.all([browser.close(), demo.stop()]));
  const { page } = await openPage(t, browser, demo.url);
  await page.getByRole('link', { name: "Each user's own servers" }).click();
  await page.getByRole('button', { name: 'Add: Sample with a sign-in' }).click();
  await signInAs(page, 'Allow');
  await rowOf(page, 'dashboard').waitFor();

  await page.getByLabel('Bob').check();
  await page.getByText('You have no servers yet').waitFor();
  assert.equal(await part(page, 'tool').count(), 0);
  await page.getByLabel('Alice').check();
  await page.reload();
  await page.getByText('Connected', { exact: true }).waitFor();
});
