// The manual as a user gets it: in the installed package, with first steps that run as written.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { createChatServer } from '../../demo/server/chat-server.ts';
import { answer, chatIn, inStage } from '../e2e/support/chat.js';
import { appIn } from '../e2e/support/kit-page.js';
import { launchChromium } from '../support/browsers.js';
import { brokenLinks, pagesIn } from '../support/manual.js';
import { file, listen } from '../support/site.js';
import { newProject, pack, pinned, run } from './support/projects.js';

const tarball = await pack();
const project = await newProject(tarball);
const installed = join(project, 'node_modules/mcp-web-components');
const read = (page) => readFileSync(join(installed, page), 'utf8');
const firstBlock = (page, language) => read(page).split(`\`\`\`${language}\n`)[1].split('```')[0];

const endpoint = createMcpHandler(createChatServer);
const routes = new Hono().use(cors()).all('*', (c) => endpoint.fetch(c.req.raw));
const [samples, browser] = [await listen(routes.fetch), await launchChromium()];
after(() => Promise.all([samples.close(), browser.close()]));

test('every link of the installed README, changelog and docs leads to a page in the package', () => {
  assert.deepEqual(brokenLinks(pagesIn(installed)), []);
});

test('every path into the package that the manual gives exists', () => {
  const paths = pagesIn(installed).flatMap((page) => [
    ...readFileSync(page, 'utf8').matchAll(/node_modules\/mcp-web-components\/[\w./-]+/g),
  ]);
  assert.ok(paths.length > 3);
  assert.deepEqual(
    paths.flat().filter((path) => !existsSync(join(project, path))),
    [],
  );
});

test("the README's first page runs a tool of a server on another origin", async (t) => {
  const html = firstBlock('README.md', 'html').replace('https://example.com', samples.origin);
  writeFileSync(join(project, 'index.html'), html);
  const site = await listen((request) => file(join(project, new URL(request.url).pathname)));
  t.after(site.close);
  const page = await browser.newPage();
  await page.goto(`${site.origin}/index.html`);
  await page.locator('[part~=tool]', { hasText: 'dashboard' }).click();
  await page.locator('[part~=run]').click();
  await appIn(page.locator('mcp-app-frame')).getByText('3 replicas').waitFor();
});

test('the steps of the AI SDK page give a chat with an app and an approval', async (t) => {
  const [install, ...steps] = firstBlock('docs/ai-sdk.md', 'sh').trim().split('\n');
  const cwd = await newProject(tarball, ...pinned(...install.split(' ').slice(2)));
  const start = steps.pop();
  await run(cwd, 'sh', ['-ec', steps.join('\n')]);
  const server = spawn('sh', ['-c', `exec ${start}`], {
    cwd,
    env: { ...process.env, PORT: '0', MCP_SAMPLES: samples.origin },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => server.kill());

  const page = await browser.newPage();
  await page.goto(String(await once(server.stdout, 'data')).trim());
  const { addServer, ask } = chatIn(page);
  await addServer(`${samples.origin}/examples/chat/mcp`);
  await appIn(await ask('Show the dashboard'))
    .getByText('3 replicas')
    .waitFor();
  const card = await ask('Purge the cache');
  await answer(card, 'Allow once');
  await inStage(card, 'Done');
});
