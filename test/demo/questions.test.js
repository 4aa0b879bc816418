// The demo server's tool that asks and its task, over stdio and over HTTP.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import { answerQuestion, fillIn, openPage, runTool, startDemo } from '../e2e/support/demo.js';

let demo, browser;
before(async () => {
  demo = await startDemo();
  browser = await launchChromium();
});
after(() => Promise.all([demo?.stop(), browser?.close()]));

const BUTTONS = { schedule_maintenance: 'Ask a question', run_backup: 'Run a task' };

/** Each starts a tool, and returns the part of the page that shows its call. */
const starters = {
  async 'the catalog, over stdio'(page, tool) {
    await runTool(page.locator('#tools'), tool);
    return page.locator('#tools mcp-app-frame');
  },
  async 'the buttons, over /mcp'(page, tool) {
    await page.getByRole('button', { name: BUTTONS[tool] }).click();
    return page.locator('#questions mcp-app-frame');
  },
};

for (const [way, start] of Object.entries(starters)) {
  test(`${way}: maintenance is scheduled as answered, and not if declined`, async (t) => {
    const { page, problems } = await openPage(t, browser, demo.url);
    const frame = await start(page, 'schedule_maintenance');
    await frame.getByText('When can checkout be down').waitFor();
    await fillIn(frame, {
      Start: 'This weekend',
      'Length in minutes': '45',
      'Notify the team': false,
    });
    await answerQuestion(frame, 'Send');
    await frame.getByText('this weekend, for 45 minutes, with no notice').waitFor();

    await start(page, 'schedule_maintenance');
    await answerQuestion(frame, 'Decline');
    await frame.getByText('no maintenance is scheduled').waitFor();
    assert.deepEqual(problems, []);
  });

  test(`${way}: the backup shows its status, and ends`, async (t) => {
    const { page, problems } = await openPage(t, browser, demo.url);
    const frame = await start(page, 'run_backup');
    // Only a task has a status, so this also shows that the tool did not run as a plain call.
    await frame
      .getByText(/\(\d of 4\)/)
      .first()
      .waitFor();
    await frame.getByText('The sample backup of checkout is complete.').waitFor();
    assert.deepEqual(problems, []);
  });
}

test('Cancel reaches the task, and the server goes on serving', async (t) => {
  const { page } = await openPage(t, browser, demo.url);
  const start = starters['the buttons, over /mcp'];
  let cancelled;
  page.on('response', (response) => {
    if (response.request().postData()?.includes('tasks/cancel')) cancelled = response;
  });
  const frame = await start(page, 'run_backup');
  await frame
    .getByText(/\(\d of 4\)/)
    .first()
    .waitFor();
  await frame.getByRole('button', { name: 'Cancel' }).click();
  assert.equal((await until(() => cancelled)).status(), 200);

  await start(page, 'schedule_maintenance');
  await frame.getByText('When can checkout be down').waitFor();
});
