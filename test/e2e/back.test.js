// Back can bring a page out of the browser's cache, with all that its last user saw.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { until } from '../node/support/until.js';
import { launchFullChromium } from '../support/browsers.js';
import { goBack, newUser, serveSite } from './support/deployed.js';
import { protectedServer } from './support/protected-server.js';

const browser = await launchFullChromium();
after(() => browser.close());

const FRAME = 'document.querySelector("mcp-app-frame")';
const SHOWN = `${FRAME}.shadowRoot.textContent`;

/** Goes to another page of the site, does something there, and presses Back. */
async function leaveAndReturn(page, url, act) {
  await page.evaluate(() => (window.wasLeft = true));
  await page.goto(url);
  await page.waitForFunction(() => window.kit);
  await act();
  const read = await goBack(page);
  await until(() => read('window.wasLeft'));
  return read;
}

test('after a sign-out on another page, Back shows no result', async (t) => {
  const tools = [tool('balance', '', { annotations: { readOnlyHint: true } })];
  const callTool = async () => ({ content: [{ type: 'text', text: 'Private balance' }] });
  const authorize = ({ headers }) => headers.has('cookie') || 'signed-out';
  const site = await serveSite(t, {
    handler: { adapter: fakeAdapter({ main: tools }, { callTool }), authorize },
  });
  const user = await newUser(t, browser);
  await user.addCookies([{ name: 'user', value: 'a', url: site.url }]);
  const page = await user.open(
    site.pageUrl('<mcp-app-frame api-url="/api" tool="balance" auto-call></mcp-app-frame>'),
  );
  await page.getByText('Private balance').waitFor();
  const read = await leaveAndReturn(page, site.pageUrl('', '/other'), () => user.clearCookies());
  assert.doesNotMatch(await read(SHOWN), /Private balance/);
  await until(async () => (await read(`${FRAME}.error?.reason`)) === 'signed-out');
});

for (const signsOut of [true, false])
  test(`after Back, a pasted token ${signsOut ? 'that was signed out runs no tool' : 'still works'}`, async (t) => {
    const accessOf = (token) => token === 'good-token' && { accountId: 'a', scope: 'read' };
    const mcp = await protectedServer(t, { accessOf });
    const site = await serveSite(t, { mcpUrl: mcp.url });
    const frame = '<mcp-app-frame mcp-url="/mcp" auth="bearer" tool="note"></mcp-app-frame>';
    const page = await (await newUser(t, browser)).open(site.pageUrl(frame));
    await page.locator('input').fill('good-token');
    await page.locator('[part=sign-in]').click();
    await page.evaluate(`${FRAME}.call()`);
    const read = await leaveAndReturn(
      page,
      site.pageUrl(frame, '/other'),
      () => signsOut && page.locator('[part=sign-out]').click(),
    );
    assert.equal(await read(`${FRAME}.toolResult`), undefined);
    await read(
      `${FRAME}.call().then(() => 'ran', (error) => error.reason).then((it) => (window.outcome = it))`,
    );
    assert.equal(await until(() => read('window.outcome')), signsOut ? 'signed-out' : 'ran');
    assert.equal(mcp.runs.length, signsOut ? 1 : 2);
  });
