// The example of docs/chat.md in a new project, on each provider's own package and a mock of its API.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { scriptedOpenAi } from '../../demo/host/scripted-openai.ts';
import { createChatServer } from '../../demo/server/chat-server.ts';
import { answer } from '../e2e/support/chat.js';
import { SECRET, addServer } from '../e2e/support/own-servers.js';
import { listenFetch } from '../node/support/http.js';
import { providerProblems } from '../node/support/provider-rules.js';
import { launchChromium } from '../support/browsers.js';
import { ROOT } from '../support/site.js';
import { newProject, pack, pinned } from './support/projects.js';

const EXAMPLE = join(ROOT, 'demo/examples/openai-chat');
const packages = pinned('openai', '@anthropic-ai/sdk', 'hono', '@hono/node-server');
const [project, browser] = [await newProject(await pack(), ...packages), await launchChromium()];
after(() => browser.close());

/** Purges a cache, and then repeats the result. */
async function scriptedAnthropic(request) {
  const { messages, tools } = await request.json();
  assert.deepEqual(
    tools.flatMap((tool) => providerProblems(tool.input_schema)),
    [],
  );
  const [{ tool_use_id: id, content }] = [messages.at(-1).content].flat();
  if (id) assert.equal(messages.at(-2).content[0].id, id);
  const { name } = tools.find((tool) => tool.name.endsWith('purge_cache'));
  const call = { type: 'tool_use', id: 'toolu_1', name, input: { service: 'media' } };
  return Response.json({ type: 'message', role: 'assistant', content: id ? content : [call] });
}

for (const [file, mock] of [
  ['model.mjs', scriptedOpenAi],
  ['model-anthropic.mjs', scriptedAnthropic],
])
  test(`the chat works in a new project with ${file}`, async (t) => {
    rmSync(join(project, '.data'), { recursive: true, force: true });
    cpSync(EXAMPLE, project, { recursive: true });
    cpSync(join(EXAMPLE, file), join(project, 'model.mjs'));
    const provider = await listenFetch(t, mock);
    const mcp = await listenFetch(t, createMcpHandler(createChatServer).fetch);
    const env = {
      PORT: '0',
      MCP_SECRET: SECRET,
      MODEL: 'script',
      OPENAI_BASE_URL: provider.url,
      OPENAI_API_KEY: 'none',
      ANTHROPIC_BASE_URL: provider.url,
      ANTHROPIC_API_KEY: 'none',
    };
    const stdio = ['ignore', 'pipe', 'inherit'];
    const server = spawn(process.execPath, ['server.mjs'], { cwd: project, env, stdio });
    t.after(() => server.kill());

    const page = await browser.newPage();
    await page.goto(String(await once(server.stdout, 'data')).trim());
    await page.getByText('Your servers').click();
    await addServer(page, mcp.url);
    await page.getByText('Connected').waitFor();
    await page.getByLabel('Message').fill('Purge the cache');
    await page.keyboard.press('Enter');
    await answer(page.locator('mcp-app-frame'), 'Allow once');
    await page.locator('.assistant', { hasText: 'cache of media is purged' }).waitFor();
  });
