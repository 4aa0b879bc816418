// Answers that are too deep or too large, and readers that are too slow.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { clientAdapter, connectAdapter } from '../../../src/entries/client.ts';
import { schemaProblemOf } from '../../../src/core/tool-meta.ts';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { ToolCatalog } from '../../../src/entries/index.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { fakeAdapter, tool } from '../support/fake-adapter.js';
import { listenFetch, listenGateway } from '../support/http.js';
import { CLIENT_INFO, sessionServer, sessionlessServer } from '../support/mcp-servers.js';
import { Scenario } from '../support/scenario.js';
import { deferred, until } from '../support/until.js';

const DEEP = '{"a":'.repeat(20_000) + '1' + '}'.repeat(20_000);
const handlerFor = (adapter) => createHandler({ adapter, authorize: () => true, onError() {} });

/** A real server, whose answers hold `DEEP` wherever it wrote "deep". */
async function deepServer(t, start) {
  const scenario = new Scenario();
  scenario.page = () => ({
    tools: [
      tool('echo', '', { _meta: { more: 'deep' } }),
      tool('hidden', '', { _meta: { ui: { visibility: ['app'], more: 'deep' } } }),
      tool('schema', '', { inputSchema: { type: 'object', properties: 'deep' } }),
    ],
  });
  const { url } = await start(t, scenario);
  return listenGateway(t, url, async (request, _, forward) => {
    if (request.method !== 'POST') return undefined;
    const answer = await forward();
    if (answer.status !== 200 || request.headers.get('mcp-method') === 'subscriptions/listen')
      return answer;
    const headers = [...answer.headers].filter(([name]) => name !== 'content-length');
    return new Response((await answer.text()).replaceAll('"deep"', DEEP), { headers });
  });
}

for (const start of [sessionServer, sessionlessServer])
  for (const path of ['directly', 'through the handler'])
    test(`JSON nested 20,000 deep costs no list, and a result names the limit: ${start.name}, ${path}`, async (t) => {
      const direct = connectAdapter((await deepServer(t, start)).url, { id: 'a' });
      t.after(() => direct.close());
      const adapter =
        path === 'directly' ? direct : fetchAdapter((await listenFetch(t, handlerFor(direct))).url);
      const catalog = new ToolCatalog(adapter);
      t.after(() => catalog.close());
      await catalog.refresh();
      const [echo, schema, ...others] = catalog.tools;
      assert.deepEqual([echo.name, schema.name, others], ['echo', 'schema', []]);
      assert.match(schemaProblemOf(schema.definition), /500 levels/);
      assert.doesNotThrow(() => JSON.stringify(catalog.tools));
      assert.equal((await adapter.listTools({ server: 'a' })).tools.length, 3);
      await assert.rejects(catalog.call('echo', { value: 'deep' }), {
        code: 'limit-exceeded',
        message: /nested over 500 levels/,
      });
    });

test('the handler names the limit for a resource that is nested too deep', async () => {
  const readResource = async () => ({ contents: [], _meta: JSON.parse(DEEP) });
  const handler = handlerFor(fakeAdapter({ a: [] }, { readResource }));
  const response = await handler(new Request('http://127.0.0.1/resource?server=a&uri=doc://x'));
  assert.match((await response.json()).error.message, /nested over 500 levels/);
});

for (const [version, Sdk, Transport] of [
  [1, ClientV1, StdioV1],
  [2, Client, StdioClientTransport],
])
  test(`a result over the stdio limit of SDK ${version} names it, and the next call works`, async (t) => {
    const adapter = clientAdapter({
      async a() {
        const client = new Sdk(CLIENT_INFO);
        const args = ['--import', 'tsx', `${import.meta.dirname}/../support/stdio-server.js`];
        await client.connect(new Transport({ command: process.execPath, args }));
        return client;
      },
    });
    t.after(() => adapter.close());
    const call = (name) => adapter.callTool({ server: 'a', name, arguments: { text: 'hi' } });
    await assert.rejects(call('huge'), {
      code: 'limit-exceeded',
      message: /over 10485760 bytes.*maxBufferSize/,
    });
    assert.deepEqual((await call('echo')).structuredContent, { text: 'hi' });
  });

test('a reader that stalls is kept little progress, and still gets its result', async () => {
  const sent = deferred();
  async function callTool(_, { onProgress }) {
    for (let progress = 0; progress < 1000; progress++)
      onProgress({ progress, message: 'x'.repeat(100_000) });
    sent.resolve();
    return { content: [] };
  }
  const response = await handlerFor(fakeAdapter({ a: [] }, { callTool }))(
    new Request('http://127.0.0.1/tool-call', {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'text/event-stream' },
      body: JSON.stringify({ server: 'a', name: 'x' }),
    }),
  );
  await sent.promise;
  const text = await response.text();
  assert.ok(text.length < 400_000, `${text.length} characters were kept`);
  assert.match(text, /event: result\ndata: {"content":\[\]}\n\n$/);
});

test('the stream of notices ends for a reader that stalls', async () => {
  const server = 'a'.repeat(10_000);
  const adapter = fakeAdapter({ [server]: [] });
  const response = await handlerFor(adapter)(new Request('http://127.0.0.1/events'));
  await until(() => adapter.listeners.size);
  for (let notices = 0; notices < 100; notices++) adapter.notify(server + notices);
  await until(() => !adapter.listeners.size);
  assert.ok((await response.text()).length < 300_000);
});
