// The catalog as a server's reference: overview, resources, prompts and static docs, in the demo.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { launchChromium } from '../support/browsers.js';
import { ROOT, fillIn, openPage, layoutProblems, runTool, startDemo } from '../e2e/support/demo.js';

const demo = await startDemo();
after(() => demo.stop());
const browser = await launchChromium();
after(() => browser.close());

async function open(t, path, options) {
  const { page, problems } = await openPage(t, browser, demo.url + path, options);
  const catalog = page.locator('mcp-tool-catalog').first();
  const part = (name) => catalog.locator(`[part~="${name}"]`);
  const source = (title) =>
    catalog
      .locator('.source', { has: page.getByText(title) })
      .locator('pre')
      .textContent();
  return { page, problems, catalog, part, source };
}

const PROMPTS = [
  ['simple-prompt', {}, /simple prompt without arguments/],
  ['args-prompt', { city: 'Oslo' }, /weather in Oslo/],
  ['completable-prompt', { department: 'Sales', name: 'Eve' }, /promote Eve .* Sales/],
  ['resource-prompt', { resourceType: 'Text', resourceId: '3' }, /Resource 3: This is a plaintext/],
];

test('every prompt, template and resource of the reference server can be used', async (t) => {
  const { page, problems, catalog, part } = await open(t, '');
  const rows = (kind, name) =>
    catalog
      .locator(`[part~="group"][aria-label="${kind}"]`, { hasText: 'everything' })
      .locator(`[part~="${name}"]`);
  async function use(row, fields) {
    await row.click();
    await part('describe')
      .locator('h2')
      .getByText(await row.locator('.name').innerText(), { exact: true })
      .first()
      .waitFor();
    await fillIn(part('form'), fields);
    await part('run').click();
    await part('result').first().waitFor();
    return catalog.locator('.answer').innerText();
  }
  await rows('Prompts', 'prompt').first().waitFor();
  assert.equal(await rows('Prompts', 'prompt').count(), PROMPTS.length);
  for (const [name, fields, expected] of PROMPTS)
    assert.match(await use(part('prompt').filter({ hasText: name }), fields), expected);
  assert.equal(new URL(page.url()).hash, '#prompt:everything/resource-prompt');

  const resources = await rows('Resources', 'resource').all();
  assert.equal(resources.length, 9);
  for (const row of resources) {
    const isTemplate = (await row.locator('.badge').count()) > 0;
    const text = await use(row, isTemplate ? { resourceId: '7' } : {});
    if (isTemplate) assert.match(text, /Resource 7: This is a/);
    else assert.match(await catalog.locator('.answer pre').last().textContent(), /^# /);
  }
  assert.deepEqual(problems, []);
});

test('completions follow the other fields, and samples follow the form', async (t) => {
  const { catalog, part, source } = await open(t, '#prompt:everything/completable-prompt');
  await part('form').getByLabel('department', { exact: true }).fill('S');
  await catalog.locator('datalist option[value="Sales"]').waitFor({ state: 'attached' });
  await fillIn(part('form'), { department: 'Sales', name: 'E' });
  await catalog.locator('datalist option[value="Eve"]').waitFor({ state: 'attached' });
  assert.deepEqual(JSON.parse(await source('JSON-RPC request')).params, {
    name: 'completable-prompt',
    arguments: { department: 'Sales', name: 'E' },
  });
});

test("a server's refusal shows beside the form, which keeps its values", async (t) => {
  const { part } = await open(t, '#resource:demo/console://runbooks/{service}');
  await fillIn(part('form'), { service: 'nothing' });
  await part('run').click();
  await part('error').getByText('The server reported an error').waitFor();
  assert.equal(await part('form').getByLabel('service', { exact: true }).inputValue(), 'nothing');
});

test('several servers have cards, and the keyboard leads from a header to its page', async (t) => {
  const { page, catalog, part } = await open(t, '');
  await part('overview').getByText('Everything Reference Server').waitFor();
  assert.equal(await part('overview').locator('li').count(), 5);
  await catalog.locator('.header', { hasText: 'Everything Reference Server' }).focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await part('overview').getByRole('heading', { name: 'Instructions' }).waitFor();
  assert.equal(await catalog.getAttribute('selected'), 'server:everything');
});

test("the search field stays clear of the page's sticky header", async (t) => {
  const { page, part } = await open(t, '#demo/create_alert');
  await part('form').waitFor();
  await part('describe').evaluate((block) => scrollBy(0, block.getBoundingClientRect().top + 200));
  const [header, field] = await Promise.all([
    page.locator('header.top').boundingBox(),
    part('search').boundingBox(),
  ]);
  assert.ok(field.y >= header.y + header.height, `${field.y}`);
});

test('over mcp-url the overview has settings, and the TypeScript sample runs', async (t) => {
  const { part, source } = await open(t, 'examples/script-tag.html');
  await part('overview').getByRole('heading', { name: 'Service console' }).waitFor();
  assert.equal(await source('Claude Code'), `claude mcp add --transport http demo ${demo.url}mcp`);
  await part('prompt').click();
  await fillIn(part('form'), { service: 'a "b" `c` ${d}' });
  const sdk = JSON.stringify(import.meta.resolve('@modelcontextprotocol/client'));
  const code = (await source('TypeScript')).replace('"@modelcontextprotocol/client"', sdk);
  const { result } = await import(
    `data:text/javascript,${encodeURIComponent(`${code}\nawait client.close(); export { result };`)}`
  );
  assert.equal(result.messages[0].content.text, 'Look into a "b" `c` ${d}: it is slow.');
});

test('static docs need no server, and run once they are given one', async (t) => {
  const { problems, catalog, part } = await open(t, 'examples/static.html#my-server/search_logs');
  await part('describe').getByText('Running is unavailable').waitFor();
  assert.equal(await part('run').count(), 0);
  await catalog.evaluate((element) => element.setAttribute('mcp-url', '/mcp'));
  await runTool(catalog, 'dashboard');
  await catalog.frameLocator('iframe').frameLocator('iframe').getByText('us-east').waitFor();
  assert.deepEqual(problems, []);
});

test('a snapshot that is missing or newer says so, and Retry reads the mended file', async (t) => {
  const { page, catalog, part } = await open(t, 'examples/static.html');
  const answers = [
    { status: 404 },
    { json: { version: 2 } },
    { body: `\ufeff${readFileSync(`${ROOT}test/release/snapshot-v1.json`, 'utf8')}` },
  ];
  await page.route('**/other.json', (route) => route.fulfill(answers.shift()));
  await catalog.evaluate((element) => element.setAttribute('snapshot-url', 'other.json'));
  for (const message of ['got HTTP 404', 'has version 2']) {
    await part('error').getByText(message).waitFor();
    await part('error').getByRole('button').click();
  }
  await part('prompt').getByText('summarize').waitFor();

  answers.push({ json: { version: 1, servers: [{ id: 'a', tools: [{ name: 'next_user' }] }] } });
  await page.evaluate(
    "import('/assets/mcp/mcp-web-components.js').then((kit) => kit.resetCaches())",
  );
  await part('tool').getByText('next_user').waitFor();
});

for (const [colorScheme, width] of [
  ['light', 1360],
  ['dark', 360],
]) {
  test(`each kind of page fits and passes axe: ${colorScheme}, ${width} px`, async (t) => {
    const options = { colorScheme, viewport: { width, height: 800 } };
    const { page, catalog, part } = await open(t, '', options);
    await catalog.getByRole('button', { name: 'About Service console' }).click();
    await part('overview').getByText('Instructions').waitFor();
    assert.deepEqual(await layoutProblems(page), []);
    for (const name of ['investigate', 'What to do when']) {
      await catalog.locator('.row', { hasText: name }).click();
      await part('describe').getByText(name).first().waitFor();
      await fillIn(part('form'), { service: 'media' });
      await part('run').click();
      await part('result').first().waitFor();
      assert.deepEqual(await layoutProblems(page), []);
    }
  });
}
