// The chat on the `openai` package, in a plain page, against the demo's script.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { answer, inStage } from '../e2e/support/chat.js';
import { OWN_SERVER, appIn, openPage, startDemo, writeConfig } from '../e2e/support/demo.js';
import { launchChromium } from '../support/browsers.js';
import { tempFolder } from '../support/temp-folder.js';

const config = writeConfig({ mcpServers: { mine: OWN_SERVER } });
const [demo, browser] = await Promise.all([
  startDemo(['--config', config], { MCP_DEMO_DATA: tempFolder() }),
  launchChromium(),
]);
after(() => Promise.all([demo.stop(), browser.close()]));

const URL = `${demo.url}examples/openai-chat/`;
const cardsIn = (page) => page.locator('mcp-app-frame');
const modelHears = (page, text) => page.locator('.assistant', { hasText: text }).last().waitFor();

async function ask(page, text) {
  await page.locator('[name=send]:enabled').waitFor();
  const entries = await (await page.request.get(`${URL}api/chat`)).json();
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
  return cardsIn(page).nth(entries.filter(({ card }) => card).length);
}

async function secondTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(URL);
  await inStage(cardsIn(tab).last(), 'Needs approval');
  return tab;
}

test('it has apps, approval, questions and Stop, and its transcript is stored', async (t) => {
  const { page, problems } = await openPage(t, browser, URL);
  const dashboard = await ask(page, 'dashboard');
  await appIn(dashboard).getByText('3 replicas').waitFor();

  const allowed = await ask(page, 'purge');
  await allowed.getByText('Run purge_cache on Sample server?').waitFor();
  await answer(allowed, 'Allow once');
  await modelHears(page, 'The sample cache of media is purged.');

  await answer(await ask(page, 'purge'), 'Deny');
  await modelHears(page, 'The user did not approve this call. The tool did not run.');

  const asking = await ask(page, 'maintenance');
  await asking.getByLabel('Day').fill('Friday');
  await answer(asking, 'Send');
  await modelHears(page, 'Sample booking: search on Friday.');

  const running = await ask(page, 'load');
  await running.getByText(/Stage \d+ of 16/).waitFor();
  await page.getByRole('button', { name: 'Stop' }).click();
  await inStage(running, 'May be running');

  const waiting = await ask(page, 'purge');
  await inStage(waiting, 'Needs approval');
  await page.reload();
  const ends = ['Done', 'Done', 'Denied', 'Done', 'May be running', 'Not run'];
  for (const [index, stage] of ends.entries()) await inStage(cardsIn(page).nth(index), stage);
  await inStage(await ask(page, 'backup'), 'Failed');
  assert.deepEqual(problems, []);
});

test('of two tabs the first answer stands, and both say what happened', async (t) => {
  const { page, problems } = await openPage(t, browser, URL);
  const card = await ask(page, 'purge');
  await inStage(card, 'Needs approval');
  const tab = await secondTab(page);
  // The second tab does not hear of the first answer before it gives its own.
  await tab.route('**/outcome', (route) => route.abort());
  await page.bringToFront();
  await answer(card, 'Allow once');
  await inStage(card, 'Done');
  await tab.bringToFront();
  await answer(cardsIn(tab).last(), 'Deny');
  await inStage(cardsIn(tab).last(), 'Waiting');
  await tab.unroute('**/outcome');
  await cardsIn(tab).last().getByText('The tool has run.').waitFor();
  await inStage(cardsIn(tab).last(), 'Done');
  assert.deepEqual(problems, []);
});

test("an approval is not another user's to give, and one that fails to send is asked again", async (t) => {
  const { page } = await openPage(t, browser, URL);
  const card = await ask(page, 'purge');
  await page.route('**/answer', (route) => route.fulfill({ status: 502 }), { times: 1 });
  await answer(card, 'Allow once');
  await card.locator('[part=error]').waitFor();
  await inStage(card, 'Needs approval');

  await page.context().addCookies([{ name: 'user', value: 'bob', url: URL }]);
  await answer(card, 'Allow once');
  await card.getByText("is another user's").waitFor();
  await page.getByRole('button', { name: 'Stop' }).click();
  await inStage(card, 'Not run');
  await page.reload();
  await ask(page, 'hello');
  await modelHears(page, 'I am only a script');
  assert.equal(await cardsIn(page).count(), 0);
});
