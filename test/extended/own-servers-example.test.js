// The example of docs/connections.md, in a project that has installed the packed kit.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { rowOf } from '../e2e/support/deployed.js';
import { loginServer } from '../e2e/support/login-server.js';
import { SECRET, addServer, part, signInAs } from '../e2e/support/own-servers.js';
import { protectedServer } from '../e2e/support/protected-server.js';
import { launchChromium } from '../support/browsers.js';
import { ROOT } from '../support/site.js';
import { newProject, pack, pinned } from './support/projects.js';

test('the example with two users works in a new project', async (t) => {
  const project = await newProject(await pack(), ...pinned('hono', '@hono/node-server'));
  cpSync(join(ROOT, 'demo/examples/own-servers'), project, { recursive: true });
  const server = spawn(process.execPath, ['server.mjs'], {
    cwd: project,
    env: { ...process.env, PORT: '0', MCP_SECRET: SECRET },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => server.kill());
  const origin = String(await once(server.stdout, 'data')).trim();
  const mcp = await protectedServer(t, await loginServer(t));
  const browser = await launchChromium();
  t.after(() => browser.close());

  const page = await browser.newPage();
  await page.goto(origin);
  await addServer(page, mcp.url);
  await signInAs(page, 'User a');
  await rowOf(page, 'note').waitFor();
  await page.getByText('Be Bob').click();
  await page.getByText('You have no servers yet').waitFor();
  assert.equal(await part(page, 'tool').count(), 0);
});
