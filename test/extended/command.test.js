// The command as a server's author gets it: installed from the package, and run on published servers.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parseArgsStringToArgv } from 'string-argv';
import { appIn, runTool } from '../e2e/support/demo.js';
import { launchChromium } from '../support/browsers.js';
import { filesIn, openDocs, startCommand } from '../support/command.js';
import { ROOT } from '../support/site.js';
import { newFolder, newProject, pack, pinned } from './support/projects.js';

const [BUDGET, EVERYTHING] = ['budget-allocator', 'everything'].map(
  (name) => `@modelcontextprotocol/server-${name}`,
);
const cwd = await newProject(await pack(), ...pinned(BUDGET, EVERYTHING));
const program = [join(cwd, 'node_modules/.bin/mcp-web-components')];
const argsOf = (name, flag) => [`node_modules/${name}/dist/index.js`, flag];
const browser = await launchChromium();
after(() => browser.close());

test('dev runs the app of a published server', async (t) => {
  const dev = startCommand(t, ['dev', '--port', '0', '--', 'node', ...argsOf(BUDGET, '--stdio')], {
    cwd,
    program,
  });
  const page = await browser.newPage();
  await page.goto(await dev.url());
  const catalog = page.locator('mcp-tool-catalog');
  await runTool(catalog, 'get-budget-data');
  await appIn(catalog).getByText('Marketing').first().waitFor();
});

test('npx passes on the command after --, and two builds give the same bytes', async (t) => {
  writeFileSync(join(cwd, 'one.json'), '{ "examples": [{ "tool": "get-budget-data" }] }');
  for (const out of ['first', 'second']) {
    const args = ['build', '--out', out, '--examples', 'one.json', '--', 'node'];
    const { stdout } = await startCommand(t, [...args, ...argsOf(BUDGET, '--stdio')], {
      cwd,
      program: ['npx', '--offline', 'mcp-web-components'],
    }).ended;
    assert.ok(stdout.startsWith(`Wrote ${out}. Tools: 1. Examples: 1.\n`), stdout);
  }
  assert.deepEqual(filesIn(join(cwd, 'first')), filesIn(join(cwd, 'second')));
});

test("the manual's example gives Connect settings that work from another folder", async (t) => {
  const manual = readFileSync(join(ROOT, 'docs/command.md'), 'utf8');
  writeFileSync(join(cwd, 'examples.json'), /^\{ "examples".*/m.exec(manual)[0]);
  const args = parseArgsStringToArgv(/^npx mcp-web-components (build .*)/m.exec(manual)[1]);
  assert.equal((await startCommand(t, args, { cwd, program }).ended).status, 0);

  const { page } = await openDocs(t, browser, join(cwd, 'site'));
  const { mcpServers } = JSON.parse(await page.locator('#connect pre').nth(1).textContent());
  const client = new Client({ name: 'reader', version: '1' });
  t.after(() => client.close());
  // `npx` needs this machine's settings for its registry.
  const settings = { ...Object.values(mcpServers)[0], cwd: newFolder(), env: process.env };
  await client.connect(new StdioClientTransport(settings), { timeout: 180_000 });
  assert.equal((await client.listTools()).tools[0].name, 'get-budget-data');
});

test('build writes docs for two published servers, whose examples run with no server', async (t) => {
  const mcpServers = {
    budget: { command: 'node', args: argsOf(BUDGET, '--stdio') },
    everything: { command: 'node', args: argsOf(EVERYTHING, 'stdio') },
  };
  const examples = [
    { tool: 'get-budget-data' },
    { server: 'everything', tool: 'get-sum', arguments: { a: 2, b: 3 } },
  ];
  writeFileSync(join(cwd, 'mcp.json'), JSON.stringify({ mcpServers }));
  writeFileSync(join(cwd, 'examples.json'), JSON.stringify({ examples }));
  const args = ['build', '--out', 'docs', '--examples', 'examples.json', '--config', 'mcp.json'];
  const { status, stderr } = await startCommand(t, args, { cwd, program }).ended;
  assert.deepEqual([status, stderr], [0, '']);

  const { page, asked } = await openDocs(t, browser, join(cwd, 'docs'), {
    hash: '#budget/get-budget-data',
  });
  await page.locator('[part~=example]').click();
  await appIn(page.locator('mcp-tool-catalog')).getByText('Marketing').first().waitFor();
  await page.evaluate(() => (location.hash = 'everything/get-sum'));
  await page.locator('#tool-name').getByText('get-sum').waitFor();
  await page.locator('[part~=example]').click();
  await page.getByText('The sum of 2 and 3 is 5').waitFor();
  assert.deepEqual(
    asked.filter((path) => /^https?:/.test(path)),
    [],
  );
});
