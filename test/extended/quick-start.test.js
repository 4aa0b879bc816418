// The Hono server of docs/backend.md and its page, in a project that has installed the packed kit.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { get } from 'node:http';
import { after, test } from 'node:test';
import { launchChromium } from '../support/browsers.js';
import { newProject, pack, pinned } from './support/projects.js';
import {
  BUDGET_SERVER,
  QUICK_START,
  assertRevalidatesApp,
  assertShowsBudget,
  assertStreamsAtOnce,
} from './support/quick-start.js';

const project = await newProject(
  await pack(),
  ...pinned('hono', '@hono/node-server', BUDGET_SERVER),
  '@modelcontextprotocol/client',
);
cpSync(QUICK_START, project, { recursive: true });
const server = spawn(process.execPath, ['server.mjs'], {
  cwd: project,
  env: { ...process.env, PORT: '0' },
  stdio: ['ignore', 'pipe', 'inherit'],
});
after(() => server.kill());
const origin = String(await once(server.stdout, 'data')).trim();

test("under Hono, the quick start's page shows an app in each of ten tabs", async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  // Tabs of one context share the browser's six connections to the server.
  const context = await browser.newContext();
  for (let tab = 0; tab < 10; tab++) {
    const page = await context.newPage();
    await page.goto(origin);
    await assertShowsBudget(page);
  }
});

test("the quick start's server compresses an app and the kit's script", async () => {
  for (const path of ['/api/mcp/app?tool=get-budget-data', '/dist/bundle/mcp-web-components.js']) {
    const response = await fetch(origin + path, { headers: { 'accept-encoding': 'gzip' } });
    assert.deepEqual([response.status, response.headers.get('content-encoding')], [200, 'gzip']);
    await response.text();
  }
});

test("the quick start's server does not send an app again if it has not changed", () =>
  assertRevalidatesApp(origin));

test("the quick start's server neither compresses a stream nor holds it back", () =>
  assertStreamsAtOnce(origin));

test("the quick start's server refuses a host name that is not this computer's", async () => {
  const request = get(`${origin}/api/mcp/servers`, { headers: { host: 'other.test:3000' } });
  const [response] = await once(request, 'response');
  assert.equal(response.resume().statusCode, 403);
});
