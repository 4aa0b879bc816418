// A backend or an adapter of the host's own that is slightly wrong gets an error that says how.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ToolCatalog } from 'mcp-web-components';
import { connectAdapter } from 'mcp-web-components/client';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { AdapterCache } from '../../../src/core/cache/adapter-cache.ts';
import { callThrough } from '../../../src/core/call/call-through.ts';
import { listenFetch } from '../support/http.js';

const TOOL = { name: 'refund', inputSchema: { type: 'object' } };
const CALL = { server: 'shop', name: 'refund' };
const PROPER = {
  servers: [{ id: 'shop' }],
  tools: { tools: [TOOL] },
  'tool-call': { content: [] },
};

function routes(answers) {
  const all = { ...PROPER, ...answers };
  async function fetch(url, { body }) {
    const given = all[new URL(url).pathname.slice(1)];
    const answer = typeof given === 'function' ? given(JSON.parse(body)) : given;
    if (answer instanceof Response) return answer;
    return answer ? Response.json(answer) : Response.json({ detail: 'Not Found' }, { status: 404 });
  }
  return fetchAdapter('http://127.0.0.1', { fetch });
}

function inPage(answers) {
  const all = { ...PROPER, ...answers };
  const answering = (route) => async () => all[route];
  return {
    listServers: answering('servers'),
    listTools: answering('tools'),
    callTool: answering('tool-call'),
    readResource: answering('resource'),
  };
}

async function listError(adapter) {
  const catalog = new ToolCatalog(adapter);
  await catalog.refresh();
  catalog.close();
  return (catalog.error ?? catalog.servers[0].error)?.message;
}

const naming = (given, right) => new RegExp(`"${given}", where MCP has "${right}".*by_alias=True`);

for (const adapterWith of [routes, inPage]) {
  test(`${adapterWith.name}: a misspelled key of a list is named`, async () => {
    const listing = (tool) => ({ tools: [{ name: 'refund', ...tool }] });
    for (const [tools, given, right] of [
      [listing({ input_schema: {} }), 'input_schema', 'inputSchema'],
      [listing({ annotations: { destructive_hint: true } }), 'destructive_hint', 'destructiveHint'],
      [listing({ meta: { ui: { visibility: ['app'] } } }), 'meta', '_meta'],
      [{ tools: [TOOL], next_cursor: '2' }, 'next_cursor', 'nextCursor'],
      [{ tools: [{ Name: 'refund' }] }, 'Name', 'name'],
    ])
      assert.match(await listError(adapterWith({ tools })), naming(given, right));
    assert.match(await listError(adapterWith({ servers: [{ name: 'shop' }] })), /the key "id"/);
    const harmless = listing({
      meta: null,
      inputSchema: { input_schema: 1 },
      input_schema: {},
      own_key: 1,
    });
    assert.equal(await listError(adapterWith({ tools: harmless })), undefined);
  });

  test(`${adapterWith.name}: a misspelled key of a result or an app is named`, async () => {
    for (const [given, right] of [
      ['is_error', 'isError'],
      ['structured_content', 'structuredContent'],
      ['meta', '_meta'],
    ]) {
      const adapter = adapterWith({ 'tool-call': { content: [], [given]: true } });
      await assert.rejects(callThrough(adapter, CALL, {}), {
        message: naming(given, right),
        effect: 'may-have-run',
      });
    }
    const resource = {
      contents: [{ uri: 'ui://a', mime_type: 'text/html;profile=mcp-app', text: '<p>' }],
    };
    const app = AdapterCache.of(adapterWith({ resource })).app({ server: 'shop', uri: 'ui://a' });
    await assert.rejects(app, naming('mime_type', 'mimeType'));
  });
}

test("an MCP server's stray meta is passed over", async (t) => {
  const results = {
    initialize: {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'a', version: '1' },
    },
    'tools/list': { tools: [{ ...TOOL, meta: { a: 1 } }] },
    'tools/call': { content: [], meta: { a: 1 } },
  };
  const { url } = await listenFetch(t, async (request) => {
    const { id, method } = await request.json().catch(() => ({}));
    if (results[method]) return Response.json({ jsonrpc: '2.0', id, result: results[method] });
    return new Response(null, { status: method?.startsWith('notifications') ? 202 : 405 });
  });
  const adapter = connectAdapter(url, { id: 'shop' });
  t.after(() => adapter.close());
  assert.equal(await listError(adapter), undefined);
  assert.deepEqual(await callThrough(adapter, CALL, {}), { content: [] });
});

test('a question can come as JSON, and is asked again after a gateway has refused its answer', async () => {
  const params = { message: 'Why?', requestedSchema: { type: 'object', properties: {} } };
  const asked = {
    resultType: 'input_required',
    inputRequests: { why: { method: 'elicitation/create', params } },
  };
  const answers = [asked, new Response(null, { status: 401 }), { content: [] }];
  const seen = [];
  const answer = ({ message }) => (seen.push(message), { action: 'accept', content: {} });
  await callThrough(routes({ 'tool-call': () => answers.shift() }), CALL, {
    onElicit: answer,
    onElicitAgain: answer,
  });
  assert.deepEqual(seen, ['Why?', 'Why?']);
});

test("a backend's own error keeps its message, and proves nothing", async () => {
  const stream = { headers: { 'content-type': 'text/event-stream' } };
  for (const answer of [
    Response.json({ detail: 'Already refunded' }, { status: 400 }),
    Response.json({ detail: [{ msg: 'Already refunded' }] }, { status: 422 }),
    Response.json({ error: { message: 'Already refunded' } }, { status: 404 }),
    Response.json({ error: { code: 'denied', message: 'Already refunded' } }, { status: 403 }),
    new Response('event: error\ndata: {"message":"Already refunded"}\n\n', stream),
  ])
    await assert.rejects(callThrough(routes({ 'tool-call': answer }), CALL, {}), {
      message: /Already refunded.*may have run/,
      effect: 'may-have-run',
    });
});

test('a backend needs no route for resources', async () => {
  assert.deepEqual(await routes().listResources({ server: 'shop' }), { resources: [] });
});
