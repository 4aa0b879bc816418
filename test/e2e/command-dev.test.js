// `mcp-web-components dev`, on a server whose file changes.
import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createDemoServer } from '../../demo/server/server.ts';
import { until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import { newFolder, startCommand, writeServer } from '../support/command.js';
import { listen } from '../support/site.js';
import { appIn, layoutProblems, openPage, runTool } from './support/demo.js';

const browser = await launchChromium();
after(() => browser.close());

const SERVER = ['--', 'node', 'server.mjs'];

function startDev(t, args = SERVER, prepare = (cwd) => writeServer(cwd, 'one')) {
  const cwd = newFolder(t);
  prepare(cwd);
  return { cwd, ...startCommand(t, ['dev', '--port', '0', ...args], { cwd }) };
}

function isAlive(id) {
  try {
    return process.kill(Number(id), 0);
  } catch {
    return false;
  }
}

async function openDev(t, dev) {
  const { page } = await openPage(t, browser, await dev.url());
  const catalog = page.locator('mcp-tool-catalog');
  const log = (name) => page.getByRole('log', { name });
  return {
    page,
    catalog,
    log,
    app: appIn(catalog),
    field: catalog.getByLabel('name', { exact: true }),
  };
}

test('a change restarts the server and reloads the app, and runs only a read-only tool again', async (t) => {
  const dev = startDev(t);
  const { page, catalog, log, app, field } = await openDev(t, dev);
  await runTool(catalog, 'greet', { name: 'Ada' });
  await app.getByText('Hello Ada one').waitFor();
  await log('Protocol').getByText('tools/call greet').waitFor();
  await log('Protocol').getByText('ui/initialize #1').waitFor();
  assert.match(await log('Protocol').innerText(), /tools\/call greet[^]*tool-result/);
  writeServer(dev.cwd, 'two');
  await app.getByText('App two').waitFor();
  await app.getByText('Hello Ada two').waitFor();
  assert.equal(await field.inputValue(), 'Ada');

  await runTool(catalog, 'send', { name: 'Bo' });
  await app.getByText('Sent Bo two').waitFor();
  writeServer(dev.cwd, 'three', 'throw new Error("A typo");');
  await log('Server output').getByText('Error: A typo').first().waitFor();
  for (const place of [log('Errors'), catalog])
    await place.getByText('It said: Error: A typo').first().waitFor();
  writeServer(dev.cwd, 'four');
  await app.getByText('App four').waitFor();
  await app.getByText('Sent Bo two').waitFor();
  assert.deepEqual([await field.inputValue(), new URL(page.url()).hash], ['Bo', '#server/send']);
  assert.equal(await log('Server output').getByText('called send').count(), 1);
});

test("the page shows an app's errors, and switches theme and width", async (t) => {
  const { page, catalog, log, app } = await openDev(t, startDev(t));
  await runTool(catalog, 'greet', { name: 'Ada' });
  await app.locator('h1').evaluate(() => void setTimeout(() => null.broken));
  await log('Errors')
    .getByText(/broken/)
    .waitFor();
  await page.getByLabel('Theme').selectOption('Dark');
  await catalog.locator('.root[data-scheme=dark]').first().waitFor();
  await page.getByLabel('Width').selectOption('Phone');
  assert.equal((await catalog.boundingBox()).width, 360);
  assert.deepEqual(await layoutProblems(page), []);
});

test('--watch follows a folder, and Ctrl-C leaves no process behind', async (t) => {
  const dev = startDev(t, ['--watch', 'lib', '--', 'sh', '-c', 'node server.mjs; true'], (cwd) => {
    mkdirSync(join(cwd, 'lib'));
    writeServer(cwd, 'one', 'setInterval(() => {}, 1000); process.on("SIGTERM", () => {});');
  });
  await dev.printed(/started one/);
  writeFileSync(join(dev.cwd, 'lib/new.js'), '');
  const [, ...ids] = await dev.printed(/started one as (\d+)[^]*started one as (\d+)/);
  dev.child.kill('SIGINT');
  assert.equal((await dev.ended).status, 0);
  await until(() => !ids.some(isAlive));
});

test('dev says what it watches, and a change ends a server that hangs as it starts', async (t) => {
  const dev = startDev(t, SERVER, (cwd) =>
    writeServer(cwd, 'hung', 'setInterval(() => {}, 1000); await new Promise(() => {});'),
  );
  await dev.printed(/Watching server.mjs/);
  const [, hung] = await dev.printed(/started hung as (\d+)/);
  writeServer(dev.cwd, 'mended');
  const { input } = await dev.printed(/started mended/);
  assert.equal(isAlive(hung), false);
  assert.doesNotMatch(input, /Server "server"/);
});

test('dev follows a file whose folder a bundler removes and writes again', async (t) => {
  const bundle = (cwd, version) => {
    mkdirSync(join(cwd, 'out'));
    writeServer(join(cwd, 'out'), version);
  };
  const dev = startDev(t, ['--', 'node', 'out/server.mjs'], (cwd) => bundle(cwd, 'one'));
  await dev.printed(/started one/);
  rmSync(join(dev.cwd, 'out'), { recursive: true });
  await dev.printed(/It said: Error: Cannot find module/);
  bundle(dev.cwd, 'two');
  await dev.printed(/started two/);
  writeServer(join(dev.cwd, 'out'), 'three');
  await dev.printed(/started three/);
});

test('dev takes a URL with a header, or a config file, and refuses other sites', async (t) => {
  const endpoint = createMcpHandler(createDemoServer);
  const remote = await listen((request) =>
    request.headers.get('x-key') === 'a:b'
      ? endpoint.fetch(request)
      : new Response(null, { status: 401 }),
  );
  t.after(remote.close);
  const config = { mcpServers: { server: { url: remote.origin, headers: { 'x-key': 'a:b' } } } };
  for (const args of [
    [remote.origin, '--header', 'X-Key: a:b'],
    ['--config', 'mcp.json'],
  ]) {
    const url = await startDev(t, args, (cwd) =>
      writeFileSync(join(cwd, 'mcp.json'), JSON.stringify(config)),
    ).url();
    const tools = `${url}api/mcp/tools?server=server`;
    assert.match(await (await fetch(tools)).text(), /purge_cache/);
    assert.equal(
      (await fetch(tools, { headers: { origin: 'https://other.example' } })).status,
      403,
    );
    const rebound = await new Promise((done) =>
      get(`${url}log`, { headers: { host: 'other.example' } }, done),
    );
    assert.equal(rebound.resume().statusCode, 403);
  }
});

for (const [args, message] of [
  [[], /^Name one server/],
  [['node', 'server.mjs'], /^Name one server/],
  [['--header', 'A: b', ...SERVER], /^--header needs a URL/],
  [['--watch', 'nowhere', ...SERVER], /nowhere does not exist/],
  [['--out', 'site', ...SERVER], /^Unknown option '--out'. See --help.$/m],
])
  test(`"dev ${args.join(' ')}" stops with one line`, async (t) => {
    const { status, stderr } = await startDev(t, args).ended;
    assert.match(stderr, message);
    assert.deepEqual([status, stderr.trim().split('\n').length], [1, 1]);
  });
