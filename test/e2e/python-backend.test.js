// The examples of docs/other-backends.md, run as that page says.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createDemoServer } from '../../demo/server/server.ts';
import { Asking, form } from '../node/support/asking.js';
import { listenFetch } from '../node/support/http.js';
import { sessionServer } from '../node/support/mcp-servers.js';
import { launchChromium } from '../support/browsers.js';
import { programPath } from '../support/programs.js';
import { ROOT } from '../support/site.js';
import { tempFolder } from '../support/temp-folder.js';
import { appIn } from './support/kit-page.js';

const python = programPath('python3', 'apt-get install -y -qq python3');
const browser = await launchChromium();
after(() => browser.close());

const manual = readFileSync(join(ROOT, 'docs/other-backends.md'), 'utf8');
const [PROXY_PAGE, BACKEND_PAGE] = [...manual.matchAll(/(?<!-->\s+)```html\n([^]*?)```/g)].map(
  (match) => match[1],
);
const LOGIN = { authorization: `Basic ${btoa('demo:secret')}` };

async function start(t, script, html, { env, edit = (code) => code } = {}) {
  const cwd = tempFolder();
  cpSync(join(ROOT, 'demo/examples/python'), cwd, { recursive: true });
  cpSync(join(ROOT, 'dist/bundle'), join(cwd, 'public'), { recursive: true });
  writeFileSync(join(cwd, 'public/index.html'), html);
  writeFileSync(join(cwd, script), edit(readFileSync(join(cwd, script), 'utf8')));
  const child = spawn(python, [script], {
    cwd,
    env: { PORT: '0', PASSWORD: 'secret', ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => child.kill());
  const url = String(await once(child.stdout, 'data')).trim();
  const page = await browser.newPage({ httpCredentials: { username: 'demo', password: 'secret' } });
  t.after(() => page.close());
  await page.goto(url);
  return { url, page };
}

async function refund(page) {
  await page
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  await page.getByLabel('Reason').fill('Broken');
  await page.locator('[part=accept]').click();
}

test('a backend of four routes gives a consent prompt, a question and an app', async (t) => {
  const { page } = await start(t, 'backend.py', BACKEND_PAGE);
  await refund(page);
  await appIn(page.locator('mcp-app-frame')).getByText('Refunded A-17: Broken').waitFor();
});

test("Python's own key names are an error on the page, and the tool does not run", async (t) => {
  const edit = (code) => code.replace('destructiveHint', 'destructive_hint');
  const { page } = await start(t, 'backend.py', BACKEND_PAGE, { edit });
  await page.getByText(/"destructive_hint", where MCP has "destructiveHint"/).waitFor();
  assert.equal(await page.locator('[part=question]').count(), 0);
});

test('the proxy carries an app with its own token, and refuses guests and other sites', async (t) => {
  const mcp = createMcpHandler(createDemoServer);
  const tokens = new Set();
  const server = await listenFetch(t, (request) => {
    tokens.add(request.headers.get('authorization'));
    return mcp.fetch(request);
  });
  const env = { MCP_URL: server.url, MCP_TOKEN: 'token' };
  const { url, page } = await start(t, 'proxy.py', PROXY_PAGE, { env });
  await page.locator('[part=tool]', { hasText: 'dashboard' }).first().click();
  await page.locator('[part=run]').click();
  await page.locator('mcp-app-frame[state=ready] iframe').waitFor();
  assert.deepEqual([...tokens], ['Bearer token']);

  const statusFor = async (headers) =>
    (await fetch(`${url}/api/mcp`, { method: 'POST', headers })).status;
  assert.equal(await statusFor({ 'sec-fetch-site': 'same-origin' }), 401);
  assert.equal(await statusFor({ ...LOGIN, 'sec-fetch-site': 'cross-site' }), 403);
});

test('the proxy streams the question of a server with sessions', async (t) => {
  const asking = new Asking();
  t.after(() => asking.close());
  const env = { MCP_URL: (await sessionServer(t, asking)).url };
  const input = JSON.stringify({ rounds: [[form('Which card?')]] });
  const frame = `<mcp-app-frame mcp-url="/api/mcp" tool="ask" tool-input='${input}' auto-call></mcp-app-frame>`;
  const { page } = await start(t, 'proxy.py', PROXY_PAGE + frame, { env });
  await page.getByRole('button', { name: 'Decline' }).click();
  await page.locator('[part=result]', { hasText: 'decline' }).waitFor();
});
