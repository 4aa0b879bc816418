import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import express from 'express';
import { Hono } from 'hono';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { McpUiError } from '../../../src/entries/index.ts';
import { fakeAdapter, textOf, tool } from '../support/fake-adapter.js';
import { listen, listenFetch, listenerOf } from '../support/http.js';
import { until } from '../support/until.js';

const BASE = 'http://127.0.0.1/api/mcp';
const CALL = { server: 'a', name: 'run', arguments: { n: 1 } };
const JSON_TYPE = { 'content-type': 'application/json' };
const post = (body, headers) => ({
  method: 'POST',
  headers: { ...JSON_TYPE, ...headers },
  body: typeof body === 'string' ? body : JSON.stringify(body),
});
const EVERY_ROUTE = [
  ['servers'],
  ['tools?server=a&cursor=2'],
  ['resources?server=a'],
  ['resource?server=a&uri=ui://view'],
  ['tool-call', post({ ...CALL, caller: 'user' })],
  ['events'],
];

function setUp(options, overrides) {
  const adapter = fakeAdapter({ a: [tool('run')], b: [] }, overrides);
  const handler = createHandler({ adapter, authorize: () => true, ...options });
  return { adapter, handler, ask: (path, init) => handler(new Request(`${BASE}/${path}`, init)) };
}

const outcome = async (response) => [response.status, (await response.json()).error?.code];
const untouched = ({ lists, calls, reads }) => assert.deepEqual([...lists, ...calls, ...reads], []);
const through = (handler, options) =>
  fetchAdapter(BASE, { fetch: (url, init) => handler(new Request(url, init)), ...options });

const MOUNTS = {
  Express: (t, handler) =>
    listen(t, express().use('/api/mcp', listenerOf(handler)).use(express.json())),
  Hono: (t, handler) =>
    listenFetch(t, new Hono().all('/api/mcp/*', (c) => handler(c.req.raw)).fetch),
  'a Next route': (t, handler) => {
    const route = { GET: handler, POST: handler };
    return listenFetch(t, (request) =>
      route[request.method](request, { params: Promise.resolve({}) }),
    );
  },
};

for (const [host, mount] of Object.entries(MOUNTS)) {
  describe(`mounted in ${host}`, () => {
    test('serves lists, reads, calls and notices', async (t) => {
      const { adapter, handler } = setUp();
      const remote = fetchAdapter(`${(await mount(t, handler)).url}/api/mcp`);
      const heard = [];
      t.after(remote.subscribe((change) => heard.push(change)));
      assert.deepEqual(await remote.listServers(), [{ id: 'a' }, { id: 'b' }]);
      assert.equal((await remote.listTools({ server: 'a' })).tools[0].name, 'run');
      assert.deepEqual(await remote.listResources({ server: 'a' }), { resources: [] });
      const uri = 'ui://view/a b?c=1&d=%2F#é';
      assert.equal((await remote.readResource({ server: 'a', uri })).contents[0].uri, uri);
      assert.equal(textOf(await remote.callTool(CALL)), 'a/run');
      await until(() => adapter.listeners.size);
      adapter.notify('b');
      const change = await until(() => heard.find(({ server }) => server === 'b'));
      assert.deepEqual(change, { server: 'b', kind: 'tools' });
    });

    for (const accept of ['application/json', 'text/event-stream']) {
      test(`a client that goes away cancels the call, as ${accept}`, async (t) => {
        const client = new AbortController();
        let upstream;
        const callTool = (_, { signal }) =>
          new Promise(() => ((upstream = signal), client.abort()));
        const { url } = await mount(t, setUp({}, { callTool }).handler);
        const init = { ...post(CALL, { accept }), signal: client.signal };
        const answer = fetch(`${url}/api/mcp/tool-call`, init).then((response) => response.text());
        await assert.rejects(answer, { name: 'AbortError' });
        await until(() => upstream.aborted);
      });
    }

    test('bounds a body, declared or chunked', async (t) => {
      const { adapter, handler } = setUp({ maxBodyBytes: 1000 });
      const { url } = await mount(t, handler);
      const init = post({ ...CALL, arguments: { text: 'é'.repeat(600) } });
      for (const body of [init.body, new Blob([init.body]).stream()]) {
        const response = await fetch(`${url}/api/mcp/tool-call`, { ...init, body, duplex: 'half' });
        assert.deepEqual(await outcome(response), [413, 'limit-exceeded']);
      }
      untouched(adapter);
    });
  });
}

test('behind a body parser it names the mistake', async (t) => {
  const app = express().use(express.json()).use(listenerOf(setUp().handler));
  await assert.rejects(fetchAdapter((await listen(t, app)).url).callTool(CALL), /body parser/);
});

test('refuses every malformed request before the adapter sees it', async () => {
  const { adapter, ask } = setUp();
  for (const [status, path, init] of [
    [404, 'nothing'],
    [404, 'constructor'],
    [405, 'tool-call'],
    [405, 'tools?server=a', post({})],
    [400, 'tools'],
    [400, 'resources?server='],
    [400, 'resource?server=a'],
    [415, 'tool-call', post(CALL, { 'content-type': 'text/plain' })],
    [415, 'tool-call', post(CALL, { 'content-type': 'text/plain; application/json' })],
    ...['', '{', '[]', 'null'].map((body) => [400, 'tool-call', post(body)]),
    ...[{ server: 1 }, { name: '' }, { arguments: [] }, { arguments: 'x' }, { caller: 'root' }].map(
      (fault) => [400, 'tool-call', post({ ...CALL, ...fault })],
    ),
  ]) {
    const expected = [status, 'adapter-failed'];
    assert.deepEqual(await outcome(await ask(path, init)), expected, `${path} ${init?.body}`);
  }
  untouched(adapter);
});

test('refuses other origins on every route', async () => {
  const { adapter, ask } = setUp({ allowedOrigins: ['https://friend.example'] });
  for (const headers of [
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:81' },
    { origin: 'http://other.example', host: 'public.example' },
    { origin: 'http://public.example:81', host: 'public.example' },
    { origin: 'http://other.example', 'x-forwarded-host': 'other.example' },
    { origin: 'http://public.example', host: 'public.example', 'sec-fetch-site': 'same-site' },
    { origin: 'null' },
    { origin: 'null', 'sec-fetch-site': 'same-origin' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    for (const [path, init] of [...EVERY_ROUTE, ['tool-call', { method: 'OPTIONS' }]]) {
      const response = await ask(path, { ...init, headers: { ...JSON_TYPE, ...headers } });
      assert.equal(response.headers.get('access-control-allow-origin'), null);
      assert.deepEqual(await outcome(response), [403, 'denied']);
    }
  }
  untouched(adapter);
});

test('accepts its own origin, also behind a proxy that rewrites the host', async () => {
  for (const headers of [
    { origin: 'http://127.0.0.1' },
    { origin: 'https://public.example', 'sec-fetch-site': 'same-origin' },
  ]) {
    assert.equal((await setUp().ask('tool-call', post(CALL, headers))).status, 200);
  }
});

test('accepts the origin that Host names, when the URL has the address that the server listens on', async () => {
  const headers = { origin: 'http://public.example:3000', host: 'public.example:3000' };
  assert.equal((await setUp().ask('tool-call', post(CALL, headers))).status, 200);
});

test('a listed origin gets its preflight, and can read results and errors', async () => {
  const origin = 'https://friend.example';
  const { ask } = setUp({ allowedOrigins: [origin] });
  const headers = {
    origin,
    'sec-fetch-site': 'cross-site',
    'access-control-request-headers': 'x-key',
  };
  const preflight = await ask('tool-call', { method: 'OPTIONS', headers });
  assert.equal(preflight.headers.get('access-control-allow-headers'), 'x-key');
  const answers = [
    preflight,
    await ask('tool-call', post(CALL, headers)),
    await ask('tools', { headers }),
  ];
  assert.deepEqual(
    answers.map(({ status }) => status),
    [204, 200, 400],
  );
  for (const answer of answers) {
    assert.equal(answer.headers.get('access-control-allow-origin'), origin);
    assert.equal(answer.headers.get('access-control-allow-credentials'), 'true');
  }
});

test('authorize is required, is asked on every route, and only `true` allows', async () => {
  assert.throws(() => createHandler({ adapter: fakeAdapter() }), /needs authorize/);
  const actions = [];
  const { adapter, ask } = setUp({ authorize: async (_, action) => actions.push(action) });
  for (const route of EVERY_ROUTE)
    assert.deepEqual(await outcome(await ask(...route)), [403, 'denied']);
  assert.deepEqual(actions, [
    { type: 'servers' },
    { type: 'tools', server: 'a' },
    { type: 'resources', server: 'a' },
    { type: 'resource', server: 'a', uri: 'ui://view' },
    { type: 'tool-call', ...CALL },
    { type: 'events' },
  ]);
  untouched(adapter);
});

test('a server that authorize refuses is named in no list and no notice', async (t) => {
  const { adapter, handler } = setUp({ authorize: (_, { server }) => server !== 'a' });
  const remote = through(handler);
  const heard = [];
  t.after(remote.subscribe(({ server }) => heard.push(server)));
  assert.deepEqual(await remote.listServers(), [{ id: 'b' }]);
  await until(() => adapter.listeners.size);
  adapter.notify('a');
  adapter.notify('b');
  assert.equal(await until(() => heard[0]), 'b');
});

test('picks an adapter per request', async () => {
  const { handler } = setUp({
    adapter: async ({ headers }) => fakeAdapter({ [headers.get('x-user')]: [] }),
  });
  for (const id of ['one', 'two']) {
    assert.deepEqual(await through(handler, { headers: { 'x-user': id } }).listServers(), [{ id }]);
  }
});

test('an adapter without notices answers `events` with 204', async () => {
  assert.equal((await setUp({}, { subscribe: undefined }).ask('events')).status, 204);
});

test('errors keep their code across the wire, and lose their cause', async () => {
  for (const code of ['unknown-tool', 'tool-not-allowed', 'bad-resource', 'limit-exceeded']) {
    const fail = () => Promise.reject(new McpUiError(code, 'Public.', { cause: 'secret' }));
    const { handler, ask } = setUp({}, { callTool: fail, listTools: fail });
    await assert.rejects(through(handler).callTool(CALL), { code, message: 'Public.' });
    assert.deepEqual(await (await ask('tools?server=a')).json(), {
      error: { code, message: 'Public.' },
    });
  }
});

test('any other failure goes to onError alone', async () => {
  const secret = new Error('password at /srv/secret');
  const fail = () => {
    throw secret;
  };
  const streamed = ['tool-call', post(CALL, { accept: 'text/event-stream' })];
  for (const [options, overrides, route] of [
    [{ authorize: fail }, {}, ['servers']],
    [{ adapter: fail }, {}, ['servers']],
    [{}, { listTools: fail }, ['tools?server=a']],
    [{}, { callTool: fail }, streamed],
    [{}, { subscribe: fail }, ['events']],
  ]) {
    const logged = [];
    const { ask } = setUp({ ...options, onError: (error) => logged.push(error) }, overrides);
    assert.doesNotMatch(await (await ask(...route)).text(), /secret/);
    assert.deepEqual(logged, [secret], route[0]);
  }
});

test('app HTML is never served as a page', async () => {
  const headers = { accept: 'text/html', 'sec-fetch-site': 'none' };
  const response = await setUp().ask('resource?server=a&uri=ui://view', { headers });
  assert.match(response.headers.get('content-type'), /^application\/json/);
  assert.equal(response.headers.get('x-content-type-options'), 'nosniff');
  assert.match(response.headers.get('content-security-policy'), /sandbox/);
  assert.equal(response.headers.get('cache-control'), 'private, no-cache, must-revalidate');
});
