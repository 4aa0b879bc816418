// The package as a user gets it: packed, installed outside the checkout, and built into a page.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { clientAdapter } from 'mcp-web-components/client';
import { createConnections, fileStore } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';
import { publint } from 'publint';
import { launchChromium } from '../support/browsers.js';
import { publishedServer } from '../support/published.js';
import { ROOT, file, listen, respond } from '../support/site.js';
import { appIn } from '../e2e/support/kit-page.js';
import { newFolder, newProject, pack, pinned, run } from './support/projects.js';

const FRAME_EXPORTS =
  'McpAppFrame,McpAppToolsChangeEvent,McpBlockedEvent,McpCloseEvent,McpDisplayModeEvent,McpErrorEvent,McpLogEvent,McpReadyEvent,McpResizeEvent,McpRowSelectEvent,McpToolCallEvent,McpToolResultEvent,McpTrafficEvent,englishStrings,preloadApp';

const { exports: entries } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const bin = (path) => join(ROOT, 'node_modules', path);

/** Makes something when the first test asks for it, and shares it with the rest. */
function shared(make) {
  let made;
  return () => (made ??= make());
}

const adapter = clientAdapter({ clock: publishedServer('basic-vanillajs') });
const connections = createConnections({
  store: fileStore(newFolder()),
  secret: 'a secret that is only for this test',
  allowUrl: ({ hostname }) => hostname === '127.0.0.1',
});
const api = createHandler({ adapter, connections, userOf: () => 'alice', authorize: () => true });
const browser = await launchChromium();
after(() => Promise.all([browser.close(), adapter.close(), connections.close()]));

const tarball = await pack();

async function newConsumer(...react) {
  const project = await newProject(tarball, ...react, ...pinned('vue'));
  cpSync(join(import.meta.dirname, 'consumer'), project, { recursive: true });
  return project;
}
const consumer = shared(() => newConsumer(...pinned('react', 'react-dom', '@types/react')));
const builtConsumer = shared(async () => build(await consumer()));

const importing = (cwd, paths) =>
  run(cwd, process.execPath, [
    '--input-type=module',
    '-e',
    `for (const path of ${JSON.stringify(paths)}) console.log(Object.keys(await import('mcp-web-components' + path)).join())`,
  ]);

test('publint finds nothing wrong with the packed package', async () => {
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    strict: true,
  });
  assert.deepEqual(messages, []);
});

test('one install brings all that the elements need, and every entry imports in Node', async () => {
  const project = await newProject(tarball);
  const { stdout, stderr } = await importing(project, [
    '',
    '/tool-catalog',
    '/app-frame',
    '/client',
    '/fetch',
    '/server',
    '/snapshot',
    '/server-list',
    '/connections',
    '/tool-form',
  ]);
  assert.deepEqual(stdout.trim().split('\n'), [
    'CLIENT_CAPABILITIES,McpUiError,ToolCatalog,UI_CAPABILITIES,resetCaches,withPolicy',
    'McpErrorEvent,McpOpenEvent,McpSelectEvent,McpToolCatalog,englishStrings',
    FRAME_EXPORTS,
    'clientAdapter,connectAdapter',
    'fetchAdapter',
    'createHandler,memoryStore,postgresStore,redisStore',
    'snapshot,snapshotAdapter,toMarkdown',
    'McpErrorEvent,McpServerList,McpServersChangeEvent,serverListStrings',
    'createConnections,fileStore',
    'McpErrorEvent,McpInputEvent,McpRowSelectEvent,McpToolForm,englishStrings',
  ]);
  assert.equal(stderr, '');
  assert.deepEqual(
    ['react', 'vue', 'ai'].filter((name) => existsSync(join(project, 'node_modules', name))),
    [],
  );

  assert.equal(
    (await importing(await consumer(), ['/react', '/vue'])).stdout,
    'McpAppFrame,McpServerList,McpToolCatalog,McpToolForm\n'.repeat(2),
  );
  // Those above and `/ai-sdk`. A new entry needs a check here.
  assert.equal(Object.keys(entries).filter((entry) => !/[*]|json$/.test(entry)).length, 14);
});

test('the AI SDK entry imports once `ai` is installed', async () => {
  const project = await newProject(tarball, ...pinned('ai'));
  assert.equal(
    (await importing(project, ['/ai-sdk'])).stdout,
    'appTextOf,cardProps,contextMessages,frameProps,toMessageParts,toModelMessages,toTools\n',
  );
});

test('a project that has installed the package type-checks', async () => {
  const project = await consumer();
  for (const resolution of ['--module preserve', '--module nodenext']) {
    const options = `--noEmit --strict --skipLibCheck --jsx react-jsx --target es2022 ${resolution} types.tsx`;
    assert.equal(
      (await run(project, process.execPath, [bin('typescript/bin/tsc'), ...options.split(' ')]))
        .stdout,
      '',
    );
  }
});

async function build(project) {
  writeFileSync(
    join(project, 'index.html'),
    '<!doctype html><link rel="icon" href="data:,"><!--root--><script type="module" src="./client.js"></script>',
  );
  // A development build, which is where the frameworks warn and StrictMode acts.
  await run(
    project,
    process.execPath,
    [bin('vite/bin/vite.js'), 'build', '--mode', 'development'],
    { NODE_ENV: 'development' },
  );
  return project;
}

async function exercise(t, project, framework, version) {
  const rendered = await run(project, process.execPath, ['render.js', framework]);
  assert.match(rendered.stdout, /<mcp-app-frame.*<mcp-tool-catalog/);
  assert.equal(rendered.stderr, '');
  const markup = readFileSync(join(project, 'dist/index.html'), 'utf8').replace(
    '<!--root-->',
    `<div id="root" data-framework="${framework}">${rendered.stdout}</div>`,
  );
  const site = await listen((request) => {
    const { pathname } = new URL(request.url);
    if (pathname.startsWith('/api/')) return api(request);
    if (pathname === '/needs-sign-in') return new Response(null, { status: 401 });
    return pathname === '/' ? respond(markup, '.html') : file(join(project, 'dist', pathname));
  });

  const page = await browser.newPage();
  t.after(() => page.close().then(site.close));
  const warnings = [];
  page.on('pageerror', ({ message }) => warnings.push(message));
  page.on('console', (message) => {
    const fromPage = message.location().url.startsWith(site.origin);
    // A development build announces itself.
    const isNotice = /Lit is in dev mode|Feature flag/.test(message.text());
    if (fromPage && !isNotice && ['warning', 'error'].includes(message.type()))
      warnings.push(message.text());
  });
  await page.goto(site.origin);
  const time = appIn(page.locator('mcp-app-frame')).getByText(/\d\d:\d\d:\d\d/);
  await time.waitFor();
  await time.evaluate(() => (window.sameDocument = true));

  await page.getByRole('searchbox').fill('time');
  await page.locator('[part=tool]').click();
  await page.locator('output').getByText('clock/get-time').waitFor();
  for (let i = 1; i <= 3; i++) await page.getByText(`renders ${i - 1}`).click();
  await page.getByText('renders 3').waitFor();
  assert.equal(await time.evaluate(() => window.sameDocument), true);
  assert.equal(await page.getByRole('searchbox').inputValue(), 'time');
  assert.deepEqual(await page.evaluate(() => window.events.toSorted()), ['call', 'ready']);

  await page.evaluate(() => window.reloadFrame());
  await page.waitForFunction(() => window.events.length === 3);

  await page.locator('[part=url]').fill(`${site.origin}/needs-sign-in`);
  await page.locator('[part=add]').click();
  await page.getByText('Needs a sign-in').waitFor();
  await page.locator('[part=remove]').click();
  await page.locator('[part=confirm-remove]').click();
  await page.getByText('Nothing here').waitFor();
  assert.deepEqual(await page.evaluate(() => window.events.slice(3)), ['add', 'remove']);
  assert.match(await page.evaluate(() => window.framework), version);
  assert.deepEqual(warnings, []);
}

test('React 19 renders on the server, hydrates, and re-renders without a reload or a second call', async (t) => {
  await exercise(t, await builtConsumer(), 'react', /^19\./);
});

test('Vue 3 renders on the server, hydrates, and re-renders with reactive proxies without a reload', async (t) => {
  await exercise(t, await builtConsumer(), 'vue', /^3\./);
});

test('React 18 renders on the server, hydrates, and re-renders without a reload or a second call', async (t) => {
  const project = await build(await newConsumer('react@18', 'react-dom@18'));
  await exercise(t, project, 'react', /^18\./);
});

test('the package installs from a git URL', async () => {
  const source = newFolder();
  cpSync(ROOT, source, {
    recursive: true,
    filter: (path) => !/[/\\](node_modules|dist|\.git)$/.test(path),
  });
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Snapshot']])
    await run(source, 'git', args);
  const target = await newProject(`git+file://${source}`);
  assert.equal((await importing(target, ['/app-frame'])).stdout, `${FRAME_EXPORTS}\n`);
  assert.ok(existsSync(join(target, 'node_modules/mcp-web-components/dist/bundle/sandbox.html')));
});
