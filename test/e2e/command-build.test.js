// `mcp-web-components build`, and its folder on a static host.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createDemoServer } from '../../demo/server/server.ts';
import { launchChromium } from '../support/browsers.js';
import { filesIn, newFolder, openDocs, startCommand, writeServer } from '../support/command.js';
import { ROOT, listen } from '../support/site.js';
import { appIn, layoutProblems, toolRow } from './support/demo.js';

const browser = await launchChromium();
after(() => browser.close());

const KEY = 'a-key-of-the-author';
const SERVER = ['--', 'node', 'server.mjs'];
const EXAMPLES = `\ufeff{ "examples": [ // Comments are fine.\r
  { "tool": "greet", "title": "A greeting", "arguments": { "name": "Ada" } },
  { "tool": "page", "arguments": { "of": "More" } },
  { "tool": "erase" },
  { "tool": "where" },
] }`;

function project(t) {
  const cwd = newFolder(t);
  writeServer(cwd, 'one');
  function build(examples = EXAMPLES, args = SERVER) {
    writeFileSync(join(cwd, 'examples.json'), examples);
    return startCommand(t, ['build', '--examples', 'examples.json', ...args], {
      cwd,
      env: { NOTES_KEY: KEY },
    }).ended;
  }
  return { cwd, site: join(cwd, 'site'), build };
}

describe('the docs that build writes', async () => {
  const { cwd, site, build } = project({ after });
  const built = await build();
  const files = filesIn(site);
  const recordingsIn = (asked) => asked.filter((path) => path.startsWith('recordings/'));

  test("run an example's app under /repo/, and answer the app's own recorded calls", async (t) => {
    const { page, asked } = await openDocs(t, browser, site, { hash: '#server/greet' });
    const example = page.locator('[part~=example]').getByText('A greeting');
    await example.waitFor();
    assert.deepEqual(recordingsIn(asked), []);
    await example.click();
    const app = appIn(page.locator('mcp-tool-catalog'));
    await app.getByText('Hello Ada one').waitFor();
    assert.equal(await page.getByLabel('name', { exact: true }).inputValue(), 'Ada');
    await page.getByText('This result was recorded').waitFor();
    assert.equal(recordingsIn(asked).length, 2);
    assert.deepEqual(await layoutProblems(page), []);

    await app.getByText('More').click();
    await app.getByText('Page of More').waitFor();
    await app.getByText('Other').click();
    await page.locator('[part~=notice]').getByText('was not recorded').waitFor();
    await page.getByLabel('name', { exact: true }).fill('Bo');
    await page.locator('[part~=run]').click();
    await page.locator('[part~=error]').getByText('was not recorded').waitFor();
    assert.deepEqual(
      asked.filter((path) => /^https?:/.test(path)),
      [],
    );
    assert.equal(await page.getByText('What a model reads').count(), 0);
  });

  test('show a recorded table without asking for consent, and offer no form for a tool without examples', async (t) => {
    const { page } = await openDocs(t, browser, site, { hash: '#server/erase' });
    await page.locator('[part~=example]').click();
    await page.getByRole('cell', { name: 'Two' }).waitFor();
    await toolRow(page.locator('mcp-tool-catalog'), 'send').click();
    await page.getByText('Running is unavailable').waitFor();
  });

  test("have the tools' text, and how to connect, for a reader without scripts", async (t) => {
    const { page } = await openDocs(t, browser, site, { javaScriptEnabled: false });
    assert.equal(await page.title(), 'Notes <b>');
    await page.getByText('Greets <script>.').waitFor();
    const { mcpServers } = JSON.parse(await page.locator('#connect pre').innerText());
    assert.deepEqual(mcpServers, { notes: { command: 'node', args: ['server.mjs'] } });
    assert.match(files['llms.txt'], /### `greet`[^]*## Connect/);
  });

  test("play in a frame and a form on a page of one's own", async (t) => {
    const own = newFolder(t);
    cpSync(site, own, { recursive: true });
    const [, snippet] = /```html\n([^]*?)```/.exec(
      readFileSync(join(ROOT, 'docs/command.md'), 'utf8'),
    );
    writeFileSync(
      join(own, 'index.html'),
      snippet.replace('tool="get-budget-data"', `tool="greet" tool-input='{"name":"Ada"}'`) +
        `<mcp-tool-form tool="greet" values='{"name":"Ada"}'></mcp-tool-form>`,
    );
    const { page } = await openDocs(t, browser, own);
    await appIn(page.locator('mcp-app-frame')).getByText('Hello Ada one').waitFor();
    const form = page.locator('mcp-tool-form');
    await form.evaluate((element) => {
      element.adapter = document.querySelector('mcp-app-frame').adapter;
    });
    await form.locator('[part~=run]').click();
    await form.getByText('This result was recorded').waitFor();
  });

  test('hold no secret and no local path, and the build says that it hid some', () => {
    const text = Object.values(files).join();
    assert.deepEqual([built.status, text.includes(KEY), text.includes(cwd)], [0, false, false]);
    assert.ok(text.includes('/project/notes.db with HIDDEN'));
    assert.match(built.stderr, /^Kept out of the docs: .*NOTES_KEY/);
  });

  test('are the same bytes when built from another folder', async (t) => {
    const other = project(t);
    await other.build();
    assert.deepEqual(filesIn(other.site), files);
  });

  const one = (entry) => JSON.stringify({ examples: [entry] });
  for (const [what, examples, message, args] of [
    ['a mistyped tool', one({ tool: 'gret' }), /^Example 1 \("gret"\): .* Did you mean "greet"\?/],
    ['a mistyped key', one({ tool: 'erase', args: {} }), /^examples.json, examples.0: .*"args"/],
    [
      'a failing example',
      one({ tool: 'fail', title: 'Full' }),
      /^Example 1 \("Full"\) failed: No disk/,
    ],
    [
      'a long id',
      '{"examples":[{"tool":"erase","arguments":{"id":9007199254740993}}]}',
      /too large/,
    ],
    ['an empty --out', EXAMPLES, /^--out needs the name/, ['--out', '', ...SERVER]],
    ['a broken file', '{ "examples": [\n{ tool', /^examples.json, line 2, column 3/],
    [
      'a server that crashes',
      EXAMPLES,
      /ended before it answered. It said: .*Cannot find module/,
      ['--', 'node', 'no.mjs'],
    ],
  ])
    test(`stay whole when ${what} stops the next build with one line`, async () => {
      const { status, stderr } = await build(examples, args);
      assert.match(stderr, message);
      assert.deepEqual([status, stderr.trim().split('\n').length], [1, 1]);
      assert.deepEqual(filesIn(site), files);
    });
});

test('a build runs only its examples, and removes only what an earlier one wrote', async (t) => {
  const { cwd, site, build } = project(t);
  writeServer(
    cwd,
    'one',
    'console.error = (line) => process.getBuiltinModule("fs").appendFileSync("calls", line + ";");',
  );
  await build();
  assert.equal(filesIn(cwd).calls, 'called greet;called page;called erase;called where;');
  writeFileSync(join(site, 'CNAME'), 'docs.example');
  await build('{ "examples": [] }');
  const names = Object.keys(filesIn(site));
  assert.deepEqual(
    [names.includes('CNAME'), names.some((name) => name.startsWith('recordings'))],
    [true, false],
  );
});

test('a folder that the command did not write is refused before anything runs', async (t) => {
  const { site, build } = project(t);
  mkdirSync(site);
  writeFileSync(join(site, 'index.html'), 'Mine');
  const { status, stderr } = await build();
  assert.match(stderr, /^site has files that this command did not write/);
  assert.deepEqual([status, filesIn(site)], [1, { 'index.html': 'Mine' }]);
});

test('a server of only the 2026 protocol is recorded, with a warning for examples that will not play', async (t) => {
  const { cwd, site, build } = project(t);
  const from = (name) => JSON.stringify(import.meta.resolve(name));
  writeFileSync(
    join(cwd, 'server.mjs'),
    `import { McpServer } from ${from('@modelcontextprotocol/server')};
    import { serveStdio } from ${from('@modelcontextprotocol/server/stdio')};
    import { z } from ${from('zod')};
    let total = 0;
    serveStdio(() => {
      const server = new McpServer({ name: 'Counter', version: '1' });
      const inputSchema = z.object({ by: z.coerce.number().default(1) });
      server.registerTool('add', { inputSchema }, ({ by }) => ({ content: [{ type: 'text', text: 'Now ' + (total += by) }] }));
      return server;
    }, { legacy: 'reject' });`,
  );
  const examples = [{}, { by: 1 }, { by: '5' }].map((args) => ({ tool: 'add', arguments: args }));
  const { status, stderr } = await build(JSON.stringify({ examples }));
  assert.deepEqual(stderr.trim().split('\n'), [
    `Example 2 ("add") repeats an earlier call, so readers get that one's result.`,
    'Example 3 ("add") may not run in the form: arguments.by must be of type number.',
  ]);
  const files = filesIn(site);
  assert.deepEqual([status, JSON.parse(files['snapshot.json']).servers[0].title], [0, 'Counter']);
  assert.match(Object.values(files).join(), /"Now 7"/);
});

test("a URL's header and query become placeholders", async (t) => {
  const endpoint = createMcpHandler(createDemoServer);
  const remote = await listen((request) => endpoint.fetch(request));
  t.after(remote.close);
  const { site, build } = project(t);
  await build('{ "examples": [] }', [
    `${remote.origin}/mcp?key=${KEY}`,
    '--header',
    `Authorization: Bearer ${KEY}`,
  ]);
  assert.ok(existsSync(join(site, 'index.html')));
  const files = filesIn(site);
  assert.match(files['llms.txt'], /mcp\?key=YOUR_KEY[^]*"Authorization": "YOUR_AUTHORIZATION"/);
  assert.ok(!Object.values(files).join().includes(KEY));
});
