// `mcp-web-components build`, and its folder on a static host.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createDemoServer } from '../../demo/server/server.ts';
import { until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import { filesIn, newFolder, openDocs, startCommand, writeServer } from '../support/command.js';
import { ROOT, listen } from '../support/site.js';
import { appIn, layoutProblems, toolRow } from './support/demo.js';

const browser = await launchChromium();
after(() => browser.close());

const KEY = 'a-key-of-the-author';
const SERVER = ['--', 'node', 'server.mjs'];
const CONNECT = ['--connect', 'npx -y "@acme/notes" --stdio'];
const EXAMPLES = `\ufeff{ "examples": [ // Comments are fine.\r
  { "tool": "greet", "title": "A greeting", "arguments": { "name": "Ada" } },
  { "tool": "page", "arguments": { "of": "More" } },
  { "tool": "erase" },
  { "tool": "where" },
] }`;

function project(t) {
  const cwd = newFolder(t);
  writeServer(cwd, 'one');
  function build(examples = EXAMPLES, args = [...CONNECT, ...SERVER]) {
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
    assert.equal(await page.locator('[part~=error]').getByText('Retry').count(), 0);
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
    const { mcpServers } = JSON.parse(await page.locator('#connect pre').nth(1).textContent());
    assert.deepEqual(mcpServers, {
      notes: { command: 'npx', args: ['-y', '@acme/notes', '--stdio'] },
    });
    assert.match(files['llms-full.txt'], /### `greet`[^]*## Connect/);
  });

  test('open at #connect, copy what the terminal showed, and have a sample for stdio', async (t) => {
    const permissions = ['clipboard-read', 'clipboard-write'];
    const viewport = { width: 400, height: 500 };
    const { page } = await openDocs(t, browser, site, { hash: '#connect', permissions, viewport });
    const row = toolRow(page.locator('mcp-tool-catalog'), 'greet');
    await row.waitFor();
    assert.ok(Math.abs((await page.locator('#connect').boundingBox()).y) < 2);
    await page.locator('#connect').getByText('Copy').first().click();
    await page.getByText('Copied').waitFor();
    const line = 'claude mcp add notes -- npx -y @acme/notes --stdio';
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), line);
    assert.ok(built.stdout.includes(line));
    await row.click();
    const sample = page.locator('mcp-tool-catalog pre', { hasText: 'client.callTool' });
    assert.match(await sample.textContent(), /new StdioClientTransport\(\{\s+"command": "npx"/);
  });

  test('find an example by its title, and open it from its own link', async (t) => {
    const { page } = await openDocs(t, browser, site);
    await page.getByRole('searchbox').fill('a greeting');
    await page.locator('[part~=tool]', { hasText: 'A greeting' }).click();
    await appIn(page.locator('mcp-tool-catalog')).getByText('Hello Ada one').waitFor();
    const { hash } = new URL(page.url());
    assert.equal(hash, '#example:server/greet/a-greeting');

    const { page: other } = await openDocs(t, browser, site, { hash });
    await appIn(other.locator('mcp-tool-catalog')).getByText('Hello Ada one').waitFor();
    const field = other.getByLabel('name', { exact: true });
    await field.fill('Bo');
    await other.locator('[part~=example][aria-current]').click();
    await until(async () => (await field.inputValue()) === 'Ada');
    await other.evaluate(() => (location.hash = 'example:server/erase/1'));
    await other.getByRole('cell', { name: 'Two' }).waitFor();
    await other.evaluate(() => (location.hash = 'example:server/greet/gone'));
    await other.getByRole('status').getByText('greet/gone').waitFor();
  });

  test('have an llms.txt whose sections hold only links, to files that exist', () => {
    const [start, ...sections] = files['llms.txt'].split(/^##.*$/m);
    assert.match(start, /^# .+\n\n> .+\n\n[^]*- `greet`: Greets/);
    const lines = sections.join('').trim().split(/\n+/);
    for (const line of lines) assert.ok(/^- \[.+\]\((.+)\): /.exec(line)[1] in files);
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
        `<mcp-tool-form snapshot-url="snapshot.json" tool="greet" values='{"name":"Ada"}'></mcp-tool-form>`,
    );
    const { page } = await openDocs(t, browser, own);
    await appIn(page.locator('mcp-app-frame')).getByText('Hello Ada one').waitFor();
    const form = page.locator('mcp-tool-form');
    await page.locator('mcp-app-frame').getByText('This result was recorded when').waitFor();
    await form.locator('[part~=run]').click();
    await form.getByText('This result was recorded').waitFor();
  });

  test("hold no local path, and nothing of the author's command or shell", () => {
    const text = Object.values(files).join();
    assert.equal(built.status, 0);
    for (const own of [KEY, cwd, 'server.mjs']) assert.ok(!text.includes(own), own);
    assert.ok(text.includes('/project/notes.db with undefined'));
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
    [
      'a repeated variable',
      EXAMPLES,
      /^Nothing was written: .* variable "NOTES_KEY", in the result of Example 4 \("where"\) > content > 0 > text\. .* --public NOTES_KEY\.$/m,
      ['--env', 'NOTES_KEY', ...SERVER],
    ],
    [
      'an unset --env',
      EXAMPLES,
      /"UNSET_KEY", which is not set/,
      ['--env', 'UNSET_KEY', ...SERVER],
    ],
    ['an empty --out', EXAMPLES, /^--out needs the name/, ['--out', '', ...SERVER]],
    ['a broken file', '{ "examples": [\n{ tool', /^examples.json, line 2, column 3/],
    [
      'a server that crashes',
      EXAMPLES,
      /ended before it answered. It said: .*Cannot find module.*--env NAME/,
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

test('without --connect, the docs say nothing of how to connect, and the terminal says why', async (t) => {
  const { site, build } = project(t);
  const { stdout } = await build(EXAMPLES, [
    '--env',
    'NOTES_KEY',
    '--public',
    'NOTES_KEY',
    ...SERVER,
  ]);
  assert.match(stdout, /no Connect section.*--connect/);
  const files = filesIn(site);
  assert.doesNotMatch(files['index.html'] + files['llms-full.txt'], /Connect|typescript/);
  assert.ok(Object.values(files).join().includes(`with ${KEY}`));
});

test("Connect has the public URL, and a placeholder for each of the author's headers", async (t) => {
  const endpoint = createMcpHandler(createDemoServer);
  const remote = await listen((request) => endpoint.fetch(request));
  t.after(remote.close);
  const { site, build } = project(t);
  await build('{ "examples": [] }', [
    `${remote.origin}/mcp?key=${KEY}`,
    ...['--header', `Authorization: Bearer ${KEY}`, '--connect', 'https://notes.example/mcp?v=2'],
  ]);
  const files = filesIn(site);
  assert.match(
    files['llms-full.txt'],
    /notes.example\/mcp\?v=2[^]*"Authorization": "Bearer YOUR_TOKEN"/,
  );
  for (const own of [KEY, remote.origin]) assert.ok(!Object.values(files).join().includes(own));
});

test('several servers each take their own --connect', async (t) => {
  const { cwd, site, build } = project(t);
  const entry = { command: 'node server.mjs', env: { DB_KEY: KEY } };
  writeFileSync(join(cwd, 'mcp.json'), JSON.stringify({ mcpServers: { a: entry, b: entry } }));
  const run = (...texts) =>
    build('{"examples":[]}', [
      '--config',
      'mcp.json',
      ...texts.flatMap((text) => ['--connect', text]),
    ]);
  assert.match((await run('npx a')).stderr, /^Give --connect ID=TEXT .* "a", "b"/);
  await run('a=npx a --mode=x', 'b=https://b.example/mcp');
  assert.deepEqual(
    JSON.parse(filesIn(site)['snapshot.json']).servers.map(({ connect }) => connect),
    [
      { type: 'stdio', command: 'npx', args: ['a', '--mode=x'], env: { DB_KEY: 'YOUR_DB_KEY' } },
      { type: 'http', url: 'https://b.example/mcp' },
    ],
  );
});

test('escape sequences and deep nesting in a text reach neither a terminal nor a parser', async (t) => {
  const { cwd, site, build } = project(t);
  const red = '\x1b[31mRed\x1b[0m\x1b]0;Title\x07 alert';
  const description = JSON.stringify(
    `${red}\n\n${'>'.repeat(5000)} Deep\n\n${'- '.repeat(5000)} List`,
  );
  writeServer(
    cwd,
    'one',
    `add('odd', { description: ${description} }, () => ({ ...text(${JSON.stringify(red)}), isError: true }));`,
  );
  assert.match((await build('{"examples":[{"tool":"odd"}]}')).stderr, /failed: Red alert\n$/);
  assert.equal((await build()).status, 0);
  for (const name of ['llms.txt', 'llms-full.txt', 'index.html'])
    assert.match(filesIn(site)[name], /[ >]Red alert/);
  assert.match(filesIn(site)['index.html'], /Deep[^]*List/);
});

test('--version prints the version of the package', async (t) => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  assert.equal((await startCommand(t, ['--version'], {}).ended).stdout, `${version}\n`);
});
