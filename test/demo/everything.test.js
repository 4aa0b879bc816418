// Runs every tool of the MCP reference server to its end, from the demo's catalog.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import {
  answerQuestion,
  blockOutside,
  fillIn,
  openPage,
  runTool,
  startDemo,
} from '../e2e/support/demo.js';

const SECRET = 'a value that no server may see';
const demo = await startDemo([], { DEMO_TEST_SECRET: SECRET });
after(() => demo.stop());
const browser = await launchChromium();
after(() => browser.close());

const LOCAL_PAGE = `${demo.url}examples/script-tag.html`;

async function openCatalog(t) {
  const { page, problems } = await openPage(t, browser, demo.url);
  const blocked = await blockOutside(page, demo);
  const catalog = page.locator('#tools');
  return { page, problems, blocked, catalog, question: catalog.locator('[part~="question"]') };
}

/** Waits for the call in the catalog to end well, and returns its result and the text on show. */
async function outcomeOf(catalog) {
  const frame = catalog.locator('mcp-app-frame');
  const ended = await until(() =>
    frame.evaluate(({ toolResult, error }) => toolResult ?? (error && { failure: error.message })),
  );
  assert.equal(ended.failure, undefined);
  assert.ok(!ended.isError, 'the tool reported an error');
  return { result: ended, text: await frame.locator('[part~="result"]').innerText() };
}

async function visitLocalPage({ page, catalog, question }) {
  await question.getByText(LOCAL_PAGE).waitFor();
  const [opened] = await Promise.all([
    page.context().waitForEvent('page'),
    answerQuestion(catalog, 'Open page'),
  ]);
  await opened.waitForURL(LOCAL_PAGE);
  await opened.close();
}

async function fillEveryField({ catalog, question }) {
  const fields = {
    String: 'Demo user',
    Boolean: 'Yes',
    'String with default': 'Once upon a time',
    'String with email format': 'user@example.test',
    'String with uri format': LOCAL_PAGE,
    'String with date format': '2000-02-29',
    Integer: '7',
    'Number in range 1-1000': '2.5',
    'Untitled Single Select Enum': 'Ross',
    'Titled Single Select Enum': 'Wonder Woman',
    'Legacy Titled Single Select Enum': 'Birds',
  };
  const boxes = ['Piano', 'Trout'];
  await fillIn(question, fields);
  for (const name of boxes) await question.getByRole('checkbox', { name }).check();
  assert.equal(
    await question.locator('.field-label').count(),
    Object.keys(fields).length + boxes.length,
  );
  await answerQuestion(catalog, 'Send');
}

/** For each tool, its runs: the `fields` to fill in, what the user does `during` it, and what it `shows`. */
const RUNS = {
  echo: [{ fields: { message: 'Hello' }, shows: /Echo: Hello/ }],
  'get-annotated-message': [
    { fields: { messageType: 'success' }, shows: /completed successfully/ },
  ],
  'get-env': [
    {
      // These compare booleans, so that a failure does not print the environment.
      check({ result }) {
        const [{ text }] = result.content;
        assert.ok(
          text.includes('"GZIP_ALLOWED_DOMAINS": "127.0.0.1,localhost"'),
          'downloads are local',
        );
        assert.ok(!text.includes(SECRET), "the demo's own variables stay with it");
      },
    },
  ],
  'get-resource-links': [{ shows: /demo:\/\/resource\/dynamic/ }],
  'get-resource-reference': [{ shows: /Resource 1: This is a plaintext resource/ }],
  'get-structured-content': [{ fields: { location: 'Chicago' }, shows: /Light rain/ }],
  'get-sum': [{ fields: { a: '2', b: '3' }, shows: /The sum of 2 and 3 is 5/ }],
  'get-tiny-image': [{ shows: /The image above is the MCP logo/ }],
  'gzip-file-as-resource': [
    {
      fields: { name: 'hello.gz', data: 'data:text/plain,Hello', outputType: 'resource' },
      shows: /hello\.gz/,
      check({ result }) {
        const zipped = Buffer.from(result.content[0].resource.blob, 'base64');
        assert.equal(gunzipSync(zipped).toString(), 'Hello');
      },
    },
  ],
  'toggle-simulated-logging': [{ shows: /Started simulated/ }],
  'toggle-subscriber-updates': [{ shows: /Started simulated/ }],
  'trigger-long-running-operation': [
    { fields: { duration: '1', steps: '2' }, shows: /operation completed/ },
  ],
  'get-roots-list': [{ shows: /1 total[^]*Sample project[^]*file:\/\/\/sample\/project/ }],
  'trigger-sampling-request': [{ fields: { prompt: 'Hello' }, shows: /This reply is scripted/ }],
  'trigger-elicitation-request': [
    {
      title: 'with every field',
      during: fillEveryField,
      check({ text }) {
        assert.deepEqual(JSON.parse(text.split('Raw result:')[1]).content, {
          name: 'Demo user',
          check: true,
          firstLine: 'Once upon a time',
          email: 'user@example.test',
          homepage: LOCAL_PAGE,
          birthdate: '2000-02-29',
          integer: 7,
          number: 2.5,
          untitledSingleSelectEnum: 'Ross',
          untitledMultipleSelectEnum: ['Guitar', 'Piano'],
          titledSingleSelectEnum: 'hero-3',
          titledMultipleSelectEnum: ['fish-1', 'fish-3'],
          legacyTitledEnum: 'pet-3',
        });
      },
    },
    {
      title: 'declined',
      during: ({ catalog }) => answerQuestion(catalog, 'Decline'),
      shows: /User declined/,
    },
  ],
  'trigger-url-elicitation': [
    {
      title: 'as a request',
      fields: { url: LOCAL_PAGE },
      during: visitLocalPage,
      shows: /User completed the URL/,
    },
    {
      title: 'as an error',
      fields: { url: LOCAL_PAGE, errorPath: 'Yes (true)' },
      async during(view) {
        // The server first names a public site, whatever `url` is. Note that one without opening it.
        await view.page.evaluate(() => {
          const { open } = window;
          window.open = (url) => void Object.assign(window, { open, firstAddress: url });
        });
        await answerQuestion(view.catalog, 'Open page');
        assert.equal(
          await view.page.evaluate(() => window.firstAddress),
          'https://modelcontextprotocol.io/',
        );
        await visitLocalPage(view);
      },
      shows: /User completed the URL/,
    },
  ],
  'simulate-research-query': [
    {
      title: 'with no question',
      fields: { topic: 'tides' },
      during: ({ catalog }) =>
        catalog
          .locator('[part~="toolbar"]')
          .getByText(/\w+ing \w+\.\.\./)
          .waitFor(),
      shows: /Research Report: tides\n/,
    },
    {
      title: 'with its question',
      fields: { topic: 'python', ambiguous: 'Yes (true)' },
      async during({ catalog, question }) {
        await fillIn(question, { Clarification: 'Python snake species' });
        await answerQuestion(catalog, 'Send');
      },
      shows: /Research Report: python \(snake\)/,
    },
  ],
};

const { tools } = await fetchAdapter(`${demo.url}api/mcp`).listTools({ server: 'everything' });

test('every tool that the server lists has a run, and none is hidden', () => {
  assert.deepEqual(tools.map(({ name }) => name).sort(), Object.keys(RUNS).sort());
});

for (const { name } of tools) {
  for (const { title = 'runs', fields, during, shows, check } of RUNS[name] ?? []) {
    test(`${name} ${title}`, async (t) => {
      const view = await openCatalog(t);
      await runTool(view.catalog, name, fields);
      await during?.(view);
      const outcome = await outcomeOf(view.catalog);
      if (shows) assert.match(outcome.text, shows);
      check?.(outcome);
      assert.deepEqual([view.problems, view.blocked], [[], []]);
    });
  }
}

test('a question arrives and waits while an app on the page polls its server', async (t) => {
  const { page, problems, catalog, question } = await openCatalog(t);
  let polls = 0;
  page.on('response', (response) => {
    if (response.ok() && response.request().postData()?.includes('poll-system-stats')) polls++;
  });
  await page.locator('.hero').evaluate((hero) => {
    hero.innerHTML = `<mcp-app-frame api-url="/api/mcp" server="system-monitor" tool="get-system-info" auto-call></mcp-app-frame>`;
  });
  await until(() => polls > 0);

  await runTool(catalog, 'trigger-elicitation-request');
  await fillIn(question, { String: 'Demo user' });
  const before = polls;
  await until(() => polls > before + 1);
  await answerQuestion(catalog, 'Send');
  assert.match((await outcomeOf(catalog)).text, /Name: Demo user/);
  assert.deepEqual(problems, []);
});

// This comes last, because a question that stays open would also fail the tests after it.
test('a reload during a question does not keep the server from asking again', async (t) => {
  const { page, catalog, question } = await openCatalog(t);
  await runTool(catalog, 'trigger-elicitation-request');
  await question.waitFor();
  await page.reload();
  await runTool(catalog, 'trigger-elicitation-request');
  const error = catalog.locator('mcp-app-frame [part~="error"]');
  await question.or(error).waitFor();
  assert.deepEqual(await error.allInnerTexts(), []);
});
