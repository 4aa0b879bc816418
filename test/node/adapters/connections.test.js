// The SDK adapters' connections, through refusals, lost sessions and hangs.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { clientAdapter, connectAdapter } from '../../../src/entries/client.ts';
import { ToolCatalog, resetCaches } from '../../../src/entries/index.ts';
import { textOf, tool } from '../support/fake-adapter.js';
import { listenGateway } from '../support/http.js';
import {
  CLIENT_INFO,
  linkedPair,
  sessionServer,
  sessionlessServer,
} from '../support/mcp-servers.js';
import { Scenario } from '../support/scenario.js';
import { deferred, until } from '../support/until.js';

const server = 'main';
const overFactory = (SdkClient, Transport) => (url) =>
  clientAdapter({
    async main() {
      const client = new SdkClient(CLIENT_INFO);
      await client.connect(new Transport(new URL(url)));
      return client;
    },
  });
const ADAPTERS = {
  connectAdapter: (url) => connectAdapter(url, { id: server }),
  'a function that connects SDK v1': overFactory(ClientV1, TransportV1),
  'a function that connects SDK v2': overFactory(Client, StreamableHTTPClientTransport),
};

async function setUp(
  t,
  { start = sessionServer, adapterFor = ADAPTERS.connectAdapter, intercept, ...options } = {},
) {
  const scenario = new Scenario();
  const remote = await start(t, scenario, options);
  const { url } = intercept ? await listenGateway(t, remote.url, intercept) : remote;
  const adapter = adapterFor(url);
  t.after(() => adapter.close());
  const call = (name, more, args) => adapter.callTool({ server, name, arguments: args }, more);
  const catalog = new ToolCatalog(adapter);
  t.after(() => catalog.close());
  return { scenario, remote, adapter, call, catalog };
}

for (const [name, adapterFor] of Object.entries(ADAPTERS)) {
  describe(name, () => {
    for (const [status, reason] of [
      [429, 'rate-limited'],
      [401, 'signed-out'],
    ]) {
      test(`HTTP ${status} for one call, and all that follows it, ends no other call`, async (t) => {
        let refuses = false;
        const intercept = () => (refuses ? new Response(null, { status }) : undefined);
        const { scenario, call } = await setUp(t, { adapterFor, intercept });
        const end = deferred();
        scenario.stepsEnd = end.promise;
        const others = [1, 2, 3].map(() => call('steps'));
        await until(() => scenario.calls.length === 3);
        refuses = true;
        for (let i = 0; i < 2; i++) await assert.rejects(call('echo'), { reason });
        end.resolve();
        assert.deepEqual((await Promise.all(others)).map(textOf), ['done', 'done', 'done']);
      });
    }

    for (const lostStatus of [404, 400]) {
      test(`a session that is gone (${lostStatus}) is renewed, and the call runs once`, async (t) => {
        const { scenario, remote, call } = await setUp(t, { adapterFor, lostStatus });
        await call('nulls').catch(() => {});
        remote.sessions.clear();
        await call('echo');
        assert.deepEqual(scenario.calls, ['nulls', 'echo']);
      });
    }

    test('closing deletes the session', async (t) => {
      const methods = [];
      const { adapter, call } = await setUp(t, {
        adapterFor,
        intercept: ({ method }) => void methods.push(method),
      });
      await call('echo');
      await adapter.close();
      assert.equal(methods.at(-1), 'DELETE');
    });
  });
}

for (const start of [sessionServer, sessionlessServer]) {
  describe(`connectAdapter and a ${start.name}`, () => {
    test('a change right after the first list is heard, also after close() and new use', async (t) => {
      const { scenario, remote, adapter, catalog } = await setUp(t, { start });
      for (const name of ['first', 'second']) {
        await catalog.refresh();
        scenario.tools = [tool(name)];
        await remote.announce('tools');
        await until(() => catalog.tools[0].name === name);
        await adapter.close();
      }
    });

    test('Retry after a connection that hangs makes a new one', async (t) => {
      let hangs = true;
      const intercept = () => (hangs ? new Promise(() => {}) : undefined);
      const { adapter } = await setUp(t, { start, intercept });
      await adapter.listServers();
      const catalog = new ToolCatalog(adapter, { timeoutMs: 2_000 });
      t.after(() => catalog.close());
      await catalog.refresh();
      assert.equal(catalog.servers[0].error.reason, 'timeout');
      hangs = false;
      await catalog.refresh(catalog.servers[0].id);
      assert.equal(catalog.servers[0].status, 'ready');
    });

    test('a cancelled call gives its connection back', async (t) => {
      let closed = false;
      const intercept = ({ signal }, { method }) =>
        void (method === 'tools/call' && (signal.onabort = () => (closed = true)));
      const { call } = await setUp(t, { start, intercept });
      const user = new AbortController();
      await assert.rejects(call('hang', { signal: user.signal, onProgress: () => user.abort() }));
      await until(() => closed);
    });
  });
}

test('resetCaches ends the session, but not a call under way on it', async (t) => {
  const { scenario, remote, adapter, call } = await setUp(t);
  const end = deferred();
  scenario.stepsEnd = end.promise;
  const running = call('steps');
  await until(() => scenario.calls.length);
  resetCaches(adapter.url);
  await call('echo');
  assert.equal(remote.sessions.size, 2);
  end.resolve();
  assert.equal(textOf(await running), 'done');
});

test('an older server that crashes on server/discover is connected to', async (t) => {
  const intercept = (_, { method }) =>
    method === 'server/discover' ? new Response(null, { status: 500 }) : undefined;
  const { call } = await setUp(t, { intercept });
  assert.deepEqual((await call('echo')).structuredContent, {});
});

test("a client that the page's function connects after close() is closed too", async (t) => {
  const gate = deferred();
  const { client } = await linkedPair(t, new Scenario(), 'v2');
  const adapter = clientAdapter({ main: () => gate.promise });
  const list = adapter.listTools({ server });
  await adapter.close();
  gate.resolve(client);
  await assert.rejects(list, { reason: 'unreachable' });
  await until(() => !client.transport);
});

describe('the sessionless protocol', () => {
  const marked = (name, mark, type = 'string') =>
    tool(name, '', {
      inputSchema: {
        type: 'object',
        properties: { in: { properties: { value: { type, 'x-mcp-header': mark } } } },
      },
    });

  test('an empty cursor leads to a page, which it does not for an older server', async (t) => {
    for (const [start, expected] of [
      [sessionlessServer, ['one', 'two']],
      [sessionServer, ['one']],
    ]) {
      const { scenario, catalog } = await setUp(t, { start });
      scenario.page = (cursor) =>
        cursor === '' ? { tools: [tool('two')] } : { tools: [tool('one')], nextCursor: '' };
      await catalog.refresh();
      assert.deepEqual(
        catalog.tools.map(({ name }) => name),
        expected,
      );
    }
  });

  test('a marked argument is encoded for its header, and a tool with a bad mark is left out', async (t) => {
    const { scenario, remote, catalog, call } = await setUp(t, { start: sessionlessServer });
    scenario.tools = [
      marked('echo', 'Value'),
      marked('spaces', 'a b'),
      marked('object', 'O', 'object'),
    ];
    const warn = t.mock.method(console, 'warn', () => {});
    await catalog.refresh();
    assert.match(
      warn.mock.calls.map((each) => each.arguments[0]).join('\n'),
      /"spaces" is left out.*not a valid header name.\n.*"object" is left out.*not on a string/,
    );
    assert.deepEqual(
      catalog.tools.map(({ name }) => name),
      ['echo'],
    );
    for (const [value, header] of [
      ['eu west', 'eu west'],
      ['a\r\nb: c', '=?base64?YQ0KYjogYw==?='],
      ['Köln', '=?base64?S8O2bG4=?='],
      [null, undefined],
    ]) {
      await call('echo', undefined, { in: { value } });
      const sent = remote.headers.findLast((each) => each['mcp-method'] === 'tools/call');
      assert.equal(sent['mcp-param-value'], header);
    }
  });
});
