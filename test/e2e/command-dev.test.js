// `mcp-web-components dev`, on a server whose file changes.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { after, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createDemoServer } from '../../demo/server/server.ts';
import { until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import { newFolder, startCommand, writeServer } from '../support/command.js';
import { listen } from '../support/site.js';
import { appIn, layoutProblems, openPage, runTool, toolRow } from './support/demo.js';
import { loginServer } from './support/login-server.js';
import { protectedServer } from './support/protected-server.js';

const browser = await launchChromium();
after(() => browser.close());

const SERVER = ['--', 'node', 'server.mjs'];

function startDev(t, args = SERVER, prepare = (cwd) => writeServer(cwd, 'one')) {
  // The server may be writing to its folder, so it ends before that is removed.
  t.after(() => (dev.child.kill(), dev.ended));
  const cwd = newFolder(t);
  prepare(cwd);
  const dev = startCommand(t, ['dev', '--port', '0', ...args], { cwd });
  return { cwd, ...dev };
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
  await dev.printed(/Watching this folder/);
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

test('with no flag, an edit to an import, its JSON or the HTML of an app shows, and --watch adds to that', async (t) => {
  const files = {
    'lib/word.mjs': 'export default "a";',
    'size.json': '1',
    'app.html': 'x',
    'notes.txt': 'n',
  };
  const extra = `const fs = await import('node:fs');
    const require = (await import('node:module')).createRequire(import.meta.url);
    const parts = [(await import('./lib/word.mjs')).default, require('./size.json'), fs.readFileSync('app.html'), fs.readFileSync('notes.txt')];
    console.error('has ' + parts.join(''));`;
  const dev = startDev(t, ['--watch', 'notes.txt', ...SERVER], (cwd) => {
    mkdirSync(join(cwd, 'lib'));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    writeServer(cwd, 'one', extra);
  });
  await dev.printed(/has a1xn/);
  for (const [name, text, expected] of [
    ['lib/word.mjs', 'export default "b";', /has b1xn/],
    ['size.json', '2', /has b2xn/],
    ['app.html', 'y', /has b2yn/],
    ['notes.txt', 'm', /has b2ym/],
  ]) {
    writeFileSync(join(dev.cwd, name), text);
    await dev.printed(expected);
  }
});

for (const [when, code] of [
  ['as it starts', "write('made.js');"],
  ['under a new name each time', "write(process.pid + '.html');"],
  ['on a timer', "setInterval(write, 600, 'status.html').unref();"],
])
  test(`a file that the server writes ${when} starts no loop`, async (t) => {
    const extra = `const fs = await import('node:fs');
      const write = (name) => fs.writeFileSync(name, String(Date.now()));
      setInterval(() => ['state.json', 'server.log'].forEach(write), 100).unref();
      setTimeout(() => console.error('has lasted'), 2000).unref();
      ${code}`;
    const dev = startDev(t, SERVER, (cwd) => writeServer(cwd, 'one', extra));
    const { input } = await dev.printed(/Not restarting for[^]*has lasted/);
    assert.doesNotMatch(input, /state.json|server.log/);
    assert.ok(input.match(/started one/g).length <= 4, input);
    writeServer(dev.cwd, 'two', extra);
    await dev.printed(/started two/);
  });

test('a file that the server writes on a slow timer starts no loop', async (t) => {
  const extra = `const fs = await import('node:fs');
    let ticks = 0;
    setInterval(() => (fs.writeFileSync('status.html', String(Date.now())), console.error('tick ' + ++ticks)), 2600).unref();`;
  const dev = startDev(t, SERVER, (cwd) => {
    writeFileSync(join(cwd, 'status.html'), '');
    writeServer(cwd, 'one', extra);
  });
  const { input } = await dev.printed(/Not restarting for status.html[^]*tick 3/);
  assert.ok(input.match(/started one/g).length <= 4, input);
});

test('a run on a broken server comes back once it is mended, and its errors share a row', async (t) => {
  const dev = startDev(t);
  const { page, catalog, log, app, field } = await openDev(t, dev);
  await toolRow(catalog, 'send').click();
  await field.fill('Bo');
  for (const version of ['two', 'three']) {
    writeServer(dev.cwd, version, `throw new Error("Typo ${version}");`);
    await log('Errors').getByText(`Typo ${version}`).waitFor();
  }
  await catalog.locator('[part~=run]').click();
  await catalog.locator('mcp-app-frame').getByText('Typo three').waitFor();
  assert.match(await log('Errors').innerText(), /^\d\d:\d\d:\d\d server .*two\n.*three$/);
  writeServer(dev.cwd, 'four');
  await app.getByText('Sent Bo four').waitFor();
  assert.equal(await catalog.locator('[part~=error]').count(), 0);
  assert.equal(
    await log('Errors')
      .getByText(/^\S+ server$/)
      .count(),
    0,
  );

  await app.locator('h1').evaluate(() => void setInterval(() => null.broken, 300));
  await log('Errors').getByText('×2').waitFor();
  assert.equal(await log('Errors').getByText('broken').count(), 1);
  await page.locator('summary', { hasText: 'Errors' }).click();
  assert.equal(await log('Errors').isVisible(), false);
});

test('a server that crashes on a list is said to have exited, until it is mended', async (t) => {
  const crash =
    "process.stdin.on('data', (text) => text.includes('tools/list') && process.exit(1));";
  const dev = startDev(t, SERVER, (cwd) => writeServer(cwd, 'one', crash));
  const { catalog, log } = await openDev(t, dev);
  await log('Errors').getByText('has exited').first().waitFor();
  writeServer(dev.cwd, 'two');
  await toolRow(catalog, 'greet').waitFor();
});

test('a slow server shows as starting, holds up no other, and is started once', async (t) => {
  const wait =
    "while (!process.getBuiltinModule('fs').existsSync('slow/go')) await new Promise((done) => setTimeout(done, 50));";
  const mcpServers = {
    quick: { command: 'node quick/server.mjs' },
    slow: { command: 'node slow/server.mjs' },
  };
  const dev = startDev(t, ['--config', 'mcp.json'], (cwd) => {
    for (const id of ['quick', 'slow']) {
      mkdirSync(join(cwd, id));
      writeServer(join(cwd, id), id, id === 'slow' ? wait : '');
    }
    writeFileSync(join(cwd, 'mcp.json'), JSON.stringify({ mcpServers }));
  });
  const { page, catalog, app, log } = await openDev(t, dev);
  await page.getByRole('status').getByText('Starting slow…').waitFor();
  await catalog.getByText('The server is starting').first().waitFor();
  assert.equal(await log('Server output').getByText('started slow').count(), 1);
  await runTool(catalog, 'greet', { name: 'Ada' });
  await app.getByText('Hello Ada quick').waitFor();
  writeServer(join(dev.cwd, 'quick'), 'edited');
  await app.getByText('Hello Ada edited').waitFor();
  writeFileSync(join(dev.cwd, 'slow/go'), '');
  await until(async () => (await toolRow(catalog, 'greet').count()) === 2);
  await until(async () => !(await catalog.locator('[part~=error]').count()));
  assert.equal(await log('Errors').innerText(), '');
});

test('a server gets a moment to save its state when stdin closes', async (t) => {
  const save =
    "process.stdin.on('end', () => setTimeout(() => process.getBuiltinModule('fs').writeFileSync('state', 'saved'), 300));";
  const dev = startDev(t, SERVER, (cwd) => writeServer(cwd, 'one', save));
  await dev.printed(/started one/);
  dev.child.kill('SIGINT');
  await dev.ended;
  assert.equal(readFileSync(join(dev.cwd, 'state'), 'utf8'), 'saved');
});

test('what a server prints to stdout is shown with a warning, and costs no answer', async (t) => {
  const noisy = `console.log('\\x1b[2JReady', '{"id":1}'); add('noisy', {}, () => (process.stdout.write('Working...'), text('Finished')));`;
  const dev = startDev(t, SERVER, (cwd) => writeServer(cwd, 'one', noisy));
  const { catalog, log } = await openDev(t, dev);
  await runTool(catalog, 'noisy');
  await catalog.getByText('Finished', { exact: true }).waitFor();
  await log('Server output')
    .getByText(/Working\.\.\. \(Warning: .*stdout/)
    .waitFor();
  await dev.printed(/\[server\] Ready \{"id":1\} \(Warning/);
});

test('an edit to the config file or to its envFile restarts the server with the new settings', async (t) => {
  const config = (env) =>
    JSON.stringify({ servers: { a: { command: 'node server.mjs', envFile: 'keys', env } } });
  const dev = startDev(t, ['--config', 'mcp.json'], (cwd) => {
    writeServer(cwd, 'one', "console.error('has ' + process.env.A + process.env.B);");
    writeFileSync(join(cwd, 'keys'), 'A=1');
    writeFileSync(join(cwd, 'mcp.json'), config({ B: '1' }));
  });
  await dev.printed(/has 11/);
  writeFileSync(join(dev.cwd, 'keys'), 'A=2');
  await dev.printed(/has 21/);
  writeFileSync(join(dev.cwd, 'mcp.json'), config({ B: '2' }));
  await dev.printed(/has 22/);
});

test('dev signs in with OAuth, asks for more scope, and renews the token', async (t) => {
  const login = await loginServer(t);
  const server = await protectedServer(t, login);
  const dev = startDev(t, [server.url]);
  const { page, catalog, log } = await openDev(t, dev);
  async function signIn(answer) {
    const opened = page.waitForEvent('popup');
    await catalog.locator('[part~=sign-in]').first().click();
    await (await opened).getByText(answer).click();
  }
  await signIn('Refuse');
  await catalog.getByText('The sign-in was refused').first().waitFor();
  await signIn('User a');
  await runTool(catalog, 'note', { text: 'one' });
  await catalog.getByText('Ran note').waitFor();
  await login.expire();
  await runTool(catalog, 'write');
  await signIn('User a');
  await catalog.getByRole('button', { name: 'Retry' }).click();
  await catalog.getByText('Ran write').waitFor();
  assert.deepEqual([server.runs, login.refreshes], [['a note one', 'a write'], 1]);
  const shown =
    (await log('Protocol').textContent()) +
    (await log('Errors').textContent()) +
    (await dev.printed(/Try/)).input;
  assert.deepEqual(
    login.secrets.filter((token) => shown.includes(token)),
    [],
  );

  const fromElsewhere = await fetch(`${await dev.url()}api/mcp/connection-sign-in`, {
    method: 'POST',
    headers: { origin: 'https://other.example', 'content-type': 'application/json' },
    body: '{"server":"server"}',
  });
  assert.equal(fromElsewhere.status, 403);
});

test('a wrong header is called that, and build says how to pass a token', async (t) => {
  const server = await protectedServer(t, await loginServer(t));
  const { catalog } = await openDev(
    t,
    startDev(t, [server.url, '--header', 'Authorization: Bearer wrong']),
  );
  await catalog.getByText('refused your credentials (HTTP 401)').first().waitFor();
  assert.equal(await catalog.locator('[part~=sign-in]').count(), 0);
  const { stderr } = await startCommand(t, ['build', server.url], { cwd: newFolder(t) }).ended;
  assert.match(stderr, /needs a sign-in \(HTTP 401\).*--header/);
});

test('an HTTP server that is down shows by itself once it is up', async (t) => {
  const endpoint = createMcpHandler(createDemoServer);
  const remote = await listen((request) => endpoint.fetch(request));
  t.after(remote.close);
  let isUp = false;
  const gate = createServer((socket) => {
    if (!isUp) return socket.once('data', () => socket.destroy());
    pipeline(socket, connect(new URL(remote.origin).port, '127.0.0.1'), socket, () => {});
  });
  await once(gate.listen(0, '127.0.0.1'), 'listening');
  t.after(() => void gate.close());
  const { catalog } = await openDev(
    t,
    startDev(t, [`http://127.0.0.1:${gate.address().port}/mcp`]),
  );
  await catalog.getByText('cannot be reached').first().waitFor();
  isUp = true;
  await toolRow(catalog, 'dashboard').waitFor();
  await until(async () => !(await catalog.locator('[part~=error]').count()));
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

test("an app's wrong handshake is named on the page and among the errors", async (t) => {
  const dev = startDev(t, SERVER, (cwd) => {
    writeServer(cwd, 'one');
    const file = join(cwd, 'server.mjs');
    writeFileSync(file, readFileSync(file, 'utf8').replace('appInfo', 'clientInfo'));
  });
  const { catalog, log } = await openDev(t, dev);
  await runTool(catalog, 'greet', { name: 'Ada' });
  for (const place of [catalog, log('Errors')])
    await place.getByText('"clientInfo" in place of "appInfo"').waitFor();
});
