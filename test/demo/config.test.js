// Runs the demo on other programs' files, against real servers on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { after, before, test } from 'node:test';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express from 'express';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { OWN_SERVER, startDemo, writeConfig } from '../e2e/support/demo.js';

const calls = [];
let listener;
let base;

function createServer() {
  const server = new McpServer({ name: 'db', version: '1.0.0' });
  for (const name of ['read', 'drop']) {
    server.registerTool(name, {}, ({ requestInfo }) => {
      calls.push(name);
      return { content: [{ type: 'text', text: requestInfo.headers['x-key'] ?? 'no key' }] };
    });
  }
  return server;
}

before(async () => {
  const streams = new Map();
  const app = express();
  app.get('/events', async (_, response) => {
    const transport = new SSEServerTransport('/messages', response);
    streams.set(transport.sessionId, transport);
    await createServer().connect(transport);
  });
  app.post('/messages', (request, response) =>
    streams.get(request.query.sessionId).handlePostMessage(request, response),
  );
  app.post('/mcp', async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await createServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  app.all('/locked', (_, response) => response.sendStatus(401));
  listener = app.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  base = `http://127.0.0.1:${listener.address().port}`;
});
after(() => listener.close().closeAllConnections());

async function start(t, content, args = [], env = {}) {
  const demo = await startDemo(['--config', writeConfig(content), ...args], env);
  t.after(() => demo.stop());
  return { ...demo, adapter: fetchAdapter(`${demo.url}api/mcp`) };
}

const geminiRules = { includeTools: ['read', 'drop'], excludeTools: ['drop'] };
const files = {
  'Gemini CLI with httpUrl': () => ({
    mcpServers: { db: { httpUrl: `${base}/mcp`, headers: { 'x-key': '$KEY' }, ...geminiRules } },
  }),
  'Windsurf with an SSE server': () => ({
    mcpServers: {
      db: {
        serverUrl: `${base}/events`,
        headers: { 'x-key': '${env:KEY}' },
        disabledTools: ['drop'],
      },
    },
  }),
  'opencode with an SSE server': () => ({
    mcp: { db: { type: 'remote', url: `${base}/events`, headers: { 'x-key': '{env:KEY}' } } },
    permission: { 'db_*': 'deny', db_read: 'allow' },
  }),
  Zed: () => ({
    context_servers: { db: { url: `${base}/mcp`, headers: { 'x-key': 'abc' } } },
    agent: { profiles: { write: { context_servers: { db: { tools: { drop: false } } } } } },
  }),
};

for (const [name, content] of Object.entries(files)) {
  test(`${name}: it connects, and an excluded tool never runs`, async (t) => {
    const { adapter } = await start(t, content(), [], { KEY: 'abc' });
    const call = (tool) => adapter.callTool({ server: 'db', name: tool, arguments: {} });
    calls.length = 0;
    await assert.rejects(call('drop'), { code: 'tool-not-allowed' });
    assert.equal((await call('read')).content[0].text, 'abc');
    assert.deepEqual(calls, ['read']);
    const { tools } = await adapter.listTools({ server: 'db' });
    assert.deepEqual(
      tools.map((tool) => tool.name),
      ['read'],
    );
  });
}

test('a URL that fails says why, without the key in it', { timeout: 30_000 }, async (t) => {
  const { printed } = await start(t, {
    mcpServers: {
      wrong: { url: `${base}/s3cret` },
      typed: { type: 'http', url: `${base}/events` },
      locked: { url: `${base}/locked` },
    },
  });
  await printed(/"wrong" did not start: .*HTTP 404\. Check that/);
  await printed(/"typed" did not start: .*HTTP 404\. Check that/);
  const { input } = await printed(/"locked" did not start: .*HTTP 401.*OAuth/);
  assert.doesNotMatch(input, /s3cret/);
});

test("a project's stdio server gets the proxy, and no other variable", async (t) => {
  const args = ['-p', 'console.error("got", process.env.HTTPS_PROXY, process.env.KEY)'];
  const mcpServers = { own: OWN_SERVER, probe: { command: process.execPath, args } };
  const content = { projects: { [tmpdir()]: { mcpServers } } };
  const env = { HTTPS_PROXY: base, KEY: 'abc' };
  const { printed, adapter } = await start(t, content, ['--project', tmpdir()], env);
  assert.ok((await adapter.listTools({ server: 'own' })).tools.length);
  assert.deepEqual((await printed(/got (\S+) (\S+)\s/)).slice(1), [base, 'undefined']);
});

test('flags take ~/, and --project must be a folder', async () => {
  const home = dirname(writeConfig({}));
  const env = { HOME: home, USERPROFILE: home };
  const flags = ['--config', '~/mcp.json'];
  await assert.rejects(startDemo(flags, env), /has no "mcpServers"/);
  await assert.rejects(startDemo([...flags, '--project', '~/gone'], env), /must be a folder/);
});
