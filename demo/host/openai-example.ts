// Serves the chat on the `openai` package as docs/chat.md has it, with a script for its model.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Hono } from 'hono';
import type { Connections } from 'mcp-web-components/connections';
import { sendFile } from '#cli';
import { DATA, secret } from './own-servers.ts';
import { scriptedOpenAi } from './scripted-openai.ts';

const PATH = '/examples/openai-chat';
const FOLDER = new URL(`..${PATH}/`, import.meta.url);
const HEADER = `<link rel="stylesheet" href="style.css" />
<header>
  <h1>A chat on the openai package</h1>
  <p>The replies come from a script. Try “dashboard”, “purge”, “load”, “maintenance” or “backup”.</p>
</header>`;

const load = <Module>(name: string): Promise<Module> => import(new URL(name, FOLDER).href);
const read = (name: string): Promise<string> => readFile(new URL(name, FOLDER), 'utf8');

async function start(port: string): Promise<Hono> {
  const origin = `http://127.0.0.1:${port}`;
  // These replace any real key and address before the example makes its client.
  Object.assign(process.env, {
    OPENAI_BASE_URL: `${origin}${PATH}/v1`,
    OPENAI_API_KEY: 'none',
    MODEL: 'script',
    CHAT_DATA: join(DATA, `openai-chat-${port}`),
  });
  process.env.MCP_SECRET ??= secret();
  const { connections } = await load<{ connections: Connections }>('mcp.mjs');
  const sample = { url: `${origin}/examples/chat/mcp`, title: 'Sample server' };
  for (const user of ['alice', 'bob']) await connections.of(user).add(sample);
  return new Hono().route(PATH, (await load<{ app: Hono }>('app.mjs')).app);
}

export function openAiExample(): Hono {
  // Started on first use, when the demo's port is known.
  let app: Promise<Hono> | undefined;
  return new Hono()
    .get('/dist/bundle/*', (c) => c.redirect(c.req.url.replace('/dist/bundle/', '/assets/mcp/')))
    .get(`${PATH}/`, async (c) =>
      sendFile(c, '.html', (await read('index.html')).replace('<body>', `<body>${HEADER}`)),
    )
    .get(`${PATH}/style.css`, async (c) => sendFile(c, '.css', await read('style.css')))
    .post(`${PATH}/v1/chat/completions`, (c) => scriptedOpenAi(c.req.raw))
    .all(`${PATH}/api/*`, async (c) =>
      (await (app ??= start(new URL(c.req.url).port))).fetch(c.req.raw),
    );
}
