// The chat example, through the real AI SDK on both ends and a real MCP server.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchChromium } from '../support/browsers.js';
import { tempFolder } from '../support/temp-folder.js';
import { answer, chatIn, inStage } from '../e2e/support/chat.js';
import { OWN_SERVER, appIn, openPage, startDemo, writeConfig } from '../e2e/support/demo.js';

const config = writeConfig({ mcpServers: { mine: OWN_SERVER } });
const [demo, browser] = await Promise.all([
  startDemo(['--config', config], { MCP_DEMO_DATA: tempFolder() }),
  launchChromium(),
]);
after(async () => {
  await Promise.all([demo.stop(), browser.close()]);
});

async function openChat(t) {
  const { page, problems } = await openPage(t, browser, `${demo.url}examples/chat/`);
  const chat = chatIn(page);
  await chat.addServer(`${demo.url}examples/chat/mcp`);
  return { page, problems, ...chat };
}

/** Some stages last only a moment, so the page records each one that a card draws. */
const recordStages = (page) =>
  page.evaluate(() => {
    const { prototype } = customElements.get('mcp-app-frame');
    prototype.updated = function () {
      const stage = this.shadowRoot.querySelector('.status')?.textContent.trim();
      this.stages ??= [];
      if (stage && stage !== this.stages.at(-1)) this.stages.push(stage);
    };
  });

test('a card goes through every state, and the transcript survives a reload', async (t) => {
  const { page, problems, cards, press, idle, ask } = await openChat(t);
  await page.getByText('a script, not a model').waitFor();
  await recordStages(page);

  const dashboard = appIn(await ask('Show the dashboard'));
  await dashboard.getByText('3 replicas').waitFor();
  await idle();
  await press('Add replica', dashboard);
  await page.waitForFunction(() =>
    /"contexts":\{".*"views":\{"/.test(localStorage['mcp-chat-example-alice']),
  );
  await dashboard.locator('#ask').click();
  await page.getByText(/^From an app What stands out for checkout/).waitFor();
  await page.getByText(/The app's context says .*4 replicas/).waitFor();

  const allowed = await ask('Purge the cache');
  await allowed.locator('[part=consent]').getByText('media').waitFor();
  await answer(allowed, 'Allow once');
  await allowed.getByText('The sample cache of media is purged.').waitFor();
  assert.equal(await allowed.locator('[part=header] strong').innerText(), 'Purge a cache');
  await page.getByText('That is done.').nth(1).waitFor();

  await answer(await ask('Purge the cache'), 'Deny');
  await page.getByText('You denied that, so nothing ran.').waitFor();

  const asking = await ask('Book maintenance');
  await asking.getByLabel('Day').fill('Friday');
  await answer(asking, 'Send');
  await asking.getByText('Sample booking: search on Friday.').waitFor();

  await (await ask('Check the backup')).getByText('backup of checkout is damaged').waitFor();
  await page.getByText('That did not work.').waitFor();

  const running = await ask('Run a load test');
  await running.getByText(/Stage \d+ of 16/).waitFor();
  await press('Stop');
  await inStage(running, 'May be running');

  const stages = await cards.evaluateAll((all) => all.map((card) => card.stages));
  // A call shows as running from the end of its input, until the request for approval arrives.
  const steps = stages.map((seen) => seen.filter((stage) => stage !== 'Running').join(', '));
  assert.deepEqual(steps, [
    'Preparing, Done',
    'Preparing, Needs approval, Done',
    'Preparing, Needs approval, Denied',
    'Preparing, Needs an answer, Done',
    'Preparing, Failed',
    'Preparing, May be running',
  ]);
  assert.deepEqual(stages.at(-1), ['Preparing', 'Running', 'May be running']);

  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.reload();
  const ends = ['Done', 'Done', 'Denied', 'Done', 'Failed', 'May be running'];
  for (const [index, stage] of ends.entries()) await inStage(cards.nth(index), stage);
  await cards.first().scrollIntoViewIfNeeded();
  await dashboard.getByText('4 replicas').waitFor();
  assert.deepEqual(
    requests.filter((url) => /\/api\/chat|tool-call/.test(url)),
    [],
  );

  // The model can go on from a transcript that has all of these in it.
  await inStage(await ask('Check the backup'), 'Failed');
  assert.deepEqual(problems, []);
});

test('an approval is asked again in a second tab, runs once, and is not offered to another user', async (t) => {
  const { page, problems, cards, ask } = await openChat(t);
  const card = await ask('Purge the cache');
  await inStage(card, 'Needs approval');
  const second = await page.context().newPage();
  await second.goto(page.url());
  const copy = second.locator('mcp-app-frame');
  await answer(copy, 'Allow once');
  await inStage(copy, 'Done');
  await page.bringToFront();
  await card.getByText('The tool has run. Its result went to another tab').waitFor();
  assert.equal(await card.locator('[part=consent]').count(), 0);

  await page.getByLabel('Sample user').selectOption('bob');
  await cards.waitFor({ state: 'detached' });
  await ask('Purge the cache');
  await page.getByText('I have no tool for that.').waitFor();
  assert.deepEqual(problems, []);
});

test('two approvals in one message both run, and one that is passed over is withdrawn', async (t) => {
  const { page, problems, cards, ask } = await openChat(t);
  await ask('Purge two caches');
  await inStage(cards.nth(1), 'Needs approval');
  await answer(cards.nth(0), 'Allow once');
  await answer(cards.nth(1), 'Allow once');
  for (const service of ['media', 'search'])
    await page.getByText(`The sample cache of ${service} is purged.`).waitFor();

  const passedOver = await ask('Purge the cache');
  await inStage(passedOver, 'Needs approval');
  await inStage(await ask('Check the backup'), 'Failed');
  await passedOver.getByText(/withdrawn.*The tool did not run/).waitFor();
  assert.equal(await passedOver.locator('[part=consent]').count(), 0);
  assert.deepEqual(problems, []);
});

test('an answer that fails to send is kept as typed, and a question can be cancelled', async (t) => {
  const { page, press, ask } = await openChat(t);
  const card = await ask('Book maintenance');
  await card.getByLabel('Day').fill('Friday');
  await page.route('**/api/mcp/answer', (route) => route.fulfill({ status: 502 }), { times: 1 });
  await answer(card, 'Send');
  await card.locator('[part=error]').waitFor();
  assert.equal(await card.getByLabel('Day').inputValue(), 'Friday');
  await answer(card, 'Send');
  await card.getByText('Sample booking: search on Friday.').waitFor();

  const asking = await ask('Book maintenance');
  await inStage(asking, 'Needs an answer');
  await press('Cancel call', asking);
  await inStage(asking, 'May be running');
  assert.equal(await asking.locator('[part=question]').count(), 0);
});

test('after Stop right after an approval, the call may have run until the backend knows, and the chat goes on', async (t) => {
  const { page, problems, press, ask } = await openChat(t);
  await page.getByLabel('Message', { exact: true }).fill('A draft');
  const card = await ask('Purge the cache');
  await inStage(card, 'Needs approval');
  // Holds the request that carries the approval.
  await page.route('**/api/chat', () => {}, { times: 1 });
  await Promise.all([page.waitForRequest('**/api/chat'), answer(card, 'Allow once')]);
  await press('Stop');
  await card.getByText('The response was stopped. The tool may have run').waitFor();
  assert.equal(await page.locator('button:focus').innerText(), 'Send');
  assert.equal(await page.getByLabel('Message', { exact: true }).inputValue(), 'A draft');
  await page.reload();
  await inStage(card, 'May be running');
  await inStage(await ask('Check the backup'), 'Failed');
  await inStage(card, 'Not run');
  assert.deepEqual(problems, []);
});

test('an approval that waits for another can be cancelled, and "Always allow" lasts until it is undone', async (t) => {
  const { page, problems, cards, press, ask } = await openChat(t);
  await ask('Purge two caches');
  await inStage(cards.nth(1), 'Needs approval');
  await answer(cards.nth(0), 'Allow once');
  await inStage(cards.nth(0), 'Waiting');
  await press('Cancel', cards.nth(0));
  await inStage(cards.nth(0), 'Not run');
  await answer(cards.nth(1), 'Always allow');
  await inStage(cards.nth(1), 'Done');
  assert.equal(await page.getByText('cache of media is purged').count(), 0);

  await inStage(await ask('Purge the cache'), 'Done');
  await page.getByText('Your servers', { exact: true }).click();
  await page.locator('[part=ask-again]').click();
  await page.locator('[part=ask-again]').waitFor({ state: 'detached' });
  await inStage(await ask('Purge the cache'), 'Needs approval');
  assert.deepEqual(problems, []);
});

test('New chat also clears the error of a reply that failed', async (t) => {
  const { page, press, ask } = await openChat(t);
  await page.route('**/api/chat', (route) => route.fulfill({ status: 500, body: 'Down' }));
  await ask('Check the backup');
  await page.getByText('The reply failed: Down').waitFor();
  await press('New chat');
  await page.getByText('The reply failed').waitFor({ state: 'detached' });
});

test('a server that needs a sign-in gets its button on a card', async (t) => {
  const { page } = await openPage(t, browser, `${demo.url}examples/chat/`);
  const { addServer, ask } = chatIn(page);
  await Promise.all([
    page.waitForEvent('load'),
    page.getByLabel('Sample user').selectOption('bob'),
  ]);
  await addServer(`${demo.url}protected/mcp`);
  const card = await ask('Show the dashboard');
  const [popup] = await Promise.all([
    page.waitForEvent('popup'),
    card.locator('[part~=sign-in]').click(),
  ]);
  await popup.getByRole('button', { name: 'Allow' }).click();
  await card.getByText('You are signed in').waitFor();
  assert.doesNotMatch(await card.locator('[part=header]').innerText(), /Failed/);
  await appIn(await ask('Show the dashboard'))
    .getByText('3 replicas')
    .waitFor();
});

test('a form on another site cannot post to the chat', async () => {
  const response = await fetch(`${demo.url}examples/chat/api/chat`, {
    method: 'POST',
    headers: { origin: 'https://other.example', 'content-type': 'text/plain' },
    body: '{"messages":[]}',
  });
  assert.equal(response.status, 403);
});
