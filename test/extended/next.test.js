// The kit on a production build of Next.js, with the handler mounted as the docs show.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createChatServer } from '../../demo/server/chat-server.ts';
import { answer, chatIn, inStage } from '../e2e/support/chat.js';
import { appIn } from '../e2e/support/demo.js';
import { launchChromium } from '../support/browsers.js';
import { ROOT, listen } from '../support/site.js';
import { newNextProject, startNext } from './support/next.js';
import { pinned } from './support/projects.js';
import {
  BUDGET_SERVER,
  QUICK_START,
  assertRevalidatesApp,
  assertShowsBudget,
  assertStreamsAtOnce,
} from './support/quick-start.js';

/** Unlike 127.0.0.1, this name is not a secure context, so Chromium sends no `Sec-Fetch-Site`. */
const PLAIN_HOST = 'shop.test';

const project = await newNextProject(
  ...pinned(BUDGET_SERVER, 'ai', '@ai-sdk/react'),
  ...pinned('typescript', '@types/node', '@types/react', '@types/react-dom'),
  '@modelcontextprotocol/client',
);
const copy = (from, to) => cpSync(from, join(project, to), { recursive: true });
copy(join(import.meta.dirname, 'next-app'), '.');
copy(join(ROOT, 'demo/examples/chat'), 'chat');
copy(join(QUICK_START, 'index.html'), 'public/index.html');
copy(join(project, 'node_modules/mcp-web-components/dist/bundle'), 'public/dist/bundle');

const endpoint = createMcpHandler(createChatServer);
const samples = await listen((request) => endpoint.fetch(request));
after(samples.close);
const { origin, stop } = await startNext(project, {
  MCP_SECRET: 'a secret that is only for this test',
  MCP_SAMPLES: samples.origin,
});
after(stop);
const browser = await launchChromium([`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`]);
after(() => browser.close());

async function open(t, url) {
  const page = Object.assign(await browser.newPage(), { errors: [] });
  t.after(() => page.close());
  page.on('pageerror', ({ message }) => page.errors.push(message));
  await page.goto(url);
  return page;
}

test("under Next, the quick start's page shows an app, also on a repeat visit", async (t) => {
  const page = await open(t, `${origin}/index.html`);
  await assertShowsBudget(page);
  await page.reload();
  await assertShowsBudget(page);
  assert.deepEqual(page.errors, []);
});

test('under Next, a server component with the React elements hydrates and shows an app', async (t) => {
  const page = await open(t, `${origin}/react`);
  await assertShowsBudget(page);
  assert.deepEqual(page.errors, []);
});

test('under Next, the chat example runs an app, an approval and a question', async (t) => {
  const page = await open(t, `${origin}/shop/chat`);
  const { addServer, ask } = chatIn(page);
  await addServer(`${samples.origin}/examples/chat/mcp`);
  await appIn(await ask('Show the dashboard'))
    .getByText('3 replicas')
    .waitFor();
  for (const [suggestion, button] of [
    ['Purge the cache', 'Allow once'],
    ['Book maintenance', 'Send'],
  ]) {
    const card = await ask(suggestion);
    await answer(card, button);
    await inStage(card, 'Done');
  }
  assert.deepEqual(page.errors, []);
});

test('under Next on plain http, a page can call a tool on its own origin', async (t) => {
  const page = await open(t, `${origin.replace('127.0.0.1', PLAIN_HOST)}/index.html`);
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await assertShowsBudget(page);
});

test('under Next, a call from another origin is refused', async () => {
  const response = await fetch(`${origin}/api/mcp/tool-call`, {
    method: 'POST',
    headers: {
      origin: 'http://other.test',
      'x-forwarded-host': 'other.test',
      'content-type': 'application/json',
    },
    body: JSON.stringify({ server: 'budget', name: 'get-budget-data' }),
  });
  assert.deepEqual([response.status, (await response.json()).error.code], [403, 'denied']);
});

test('under Next, an app that has not changed is not sent again', () =>
  assertRevalidatesApp(origin));

test('under Next, a stream is neither compressed nor held back', () => assertStreamsAtOnce(origin));
