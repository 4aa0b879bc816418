// The admin page's whole job, in plain HTML, React and Vue.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { OWN_SERVER, openPage, startDemo, writeConfig } from '../e2e/support/demo.js';
import { launchChromium } from '../support/browsers.js';

const DEVELOPERS_WORDS = /\w_\w|\b(null|true|false|JSON|UUID|R\d|ALWAYS)\b|[{}]|\d{5}/;

let demo, browser;
before(async () => {
  demo = await startDemo(['--config', writeConfig({ mcpServers: { mine: OWN_SERVER } })]);
  browser = await launchChromium();
});
after(() => Promise.all([demo?.stop(), browser?.close()]));

async function tabTo(page, target) {
  await target.waitFor();
  for (let stops = 0; stops < 20; stops++) {
    if (await target.evaluate((node) => node.matches(':focus'))) return;
    await page.keyboard.press('Tab');
  }
  assert.fail(`Tab never reached ${target}`);
}

for (const [path, search, order, row] of [
  ['admin.html', 'alder', 'A-1006', /1\/20\/2026\s+€1,008\.50/],
  ['admin-react/', 'birch', 'A-1007', /1\/23\/2026\s+€300\.40/],
  ['admin-vue/', 'cedar', 'A-1008', /1\/26\/2026\s+€1,092\.30/],
]) {
  test(`${path} finds a customer and refunds an order, with the keyboard alone`, async (t) => {
    const { page, problems } = await openPage(t, browser, `${demo.url}examples/${path}`);
    const { keyboard } = page;
    const [customers, refund] = [0, 1].map((n) => page.locator('mcp-tool-form').nth(n));
    const orders = page.locator('mcp-app-frame:not([part])');
    await tabTo(page, page.getByLabel('Name or email'));
    await keyboard.type(search);
    await keyboard.press('Enter');
    await tabTo(page, customers.getByRole('radio'));
    await keyboard.press('Space');
    await tabTo(page, orders.getByRole('radio').first());
    await keyboard.press('ArrowDown');
    const picked = orders.getByRole('row').filter({ hasText: order });
    await tabTo(page, refund.getByLabel('Reason'));
    assert.match(await picked.innerText(), row);
    assert.ok(await picked.getByRole('radio').isChecked());
    await keyboard.type('Never');
    await tabTo(page, refund.getByRole('button', { name: `Refund ${order}` }));
    await keyboard.press('Enter');
    const allow = refund.getByRole('button', { name: 'Allow once' });
    await tabTo(page, allow);
    assert.deepEqual(await refund.locator('.worded li').allInnerTexts(), [
      `Order: ${order}`,
      'Reason: Never arrived',
    ]);
    for (const root of await page.locator('.root').all())
      assert.doesNotMatch(await root.innerText(), DEVELOPERS_WORDS);
    await allow.and(page.locator(':not([aria-disabled])')).waitFor();
    await keyboard.press('Enter');
    await refund.getByText(`Order ${order} has been refunded.`).waitFor();
    await picked.getByRole('cell', { name: 'Yes' }).waitFor();
    assert.deepEqual(problems, []);
  });
}

test('a server that fails is not named by its address', async (t) => {
  const { page } = await openPage(t, browser, `${demo.url}examples/admin.html`);
  await page.getByLabel('Name or email').fill('alder');
  await page.route('**/shop', (route) => route.abort());
  await page.keyboard.press('Enter');
  const error = page.locator('[part~=error]').first();
  assert.match(await error.innerText(), /cannot be reached\s+The server has stopped/);
  assert.doesNotMatch(await error.innerText(), /\d|localhost/);
});

test('the plain page takes at most 25 lines', () => {
  const html = readFileSync(new URL('../../demo/examples/admin.html', import.meta.url), 'utf8');
  const [, embed] = /#region embed.*\n([^]*)\n.*#endregion/.exec(html);
  assert.ok(embed.split('\n').length <= 25, embed);
});
