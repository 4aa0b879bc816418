import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { clientAdapter, connectAdapter } from '../../../src/entries/client.ts';
import { CLIENT_CAPABILITIES } from '../../../src/entries/index.ts';
import { listen } from '../support/http.js';
import {
  CLIENT_INFO,
  linkedPair,
  sessionServer,
  sessionlessServer,
} from '../support/mcp-servers.js';
import { Scenario } from '../support/scenario.js';
import { settle, until } from '../support/until.js';

const server = 'main';
const STOPPED = {
  code: 'adapter-failed',
  reason: 'unreachable',
  message: /^Server "main" has stopped or cannot be reached/,
};
const CUT_OFF = {
  code: 'adapter-failed',
  reason: 'interrupted',
  message: /^Server "main" stopped, or was cut off, before it answered/,
  effect: 'may-have-run',
};
const LIMIT = { timeout: 20_000 };

for (const version of ['v1', 'v2']) {
  describe(`a page's own client of SDK ${version}`, () => {
    test('a notice that follows an awaited request is heard, until unsubscribed', async (t) => {
      const { client, announce } = await linkedPair(t, new Scenario(), version);
      const adapter = clientAdapter({ main: client });
      const heard = [];
      const unsubscribe = adapter.subscribe(({ kind }) => heard.push(kind));
      assert.deepEqual(await adapter.listServers(), [
        { id: server, title: 'Scenario', name: 'scenario', version: '1.0.0' },
      ]);
      await announce('tools');
      await settle();
      unsubscribe();
      await announce('resources');
      await settle();
      assert.deepEqual(heard, ['tools']);
    });

    test('keeps its notification handlers, and passes changes on itself', async (t) => {
      const { client, announce } = await linkedPair(t, new Scenario(), version);
      const adapter = clientAdapter({ main: client });
      const [own, heard] = [[], []];
      client.setNotificationHandler(
        version === 'v1' ? ToolListChangedNotificationSchema : 'notifications/tools/list_changed',
        () => {
          own.push('handler');
          adapter.notify({ server, kind: 'tools' });
        },
      );
      client.fallbackNotificationHandler = async () => own.push('fallback');
      t.after(adapter.subscribe(({ kind }) => heard.push(kind)));
      await adapter.listServers();
      await announce('tools');
      await announce('resources');
      await settle();
      assert.deepEqual(own, ['handler', 'fallback']);
      assert.deepEqual(heard, ['tools', 'resources']);
    });

    test('outlives the adapter, and gives a clear error once closed', async (t) => {
      const { client } = await linkedPair(t, new Scenario(), version);
      const adapter = clientAdapter({ main: client });
      await adapter.close();
      assert.equal((await adapter.listTools({ server })).tools.length, 2);
      const onProgress = () => void client.close();
      await assert.rejects(adapter.callTool({ server, name: 'hang' }, { onProgress }), CUT_OFF);
      await assert.rejects(adapter.listTools({ server }), STOPPED);
    });
  });
}

test('a stdio server that exits fails alone, and starts again on next use', LIMIT, async (t) => {
  const script = fileURLToPath(new URL('../support/stdio-server.js', import.meta.url));
  let starts = 0;
  const adapter = clientAdapter({
    other: (await linkedPair(t, new Scenario(), 'v2')).client,
    async main() {
      starts++;
      const client = new Client(CLIENT_INFO);
      const args = ['--import', 'tsx', script];
      await client.connect(new StdioClientTransport({ command: process.execPath, args }));
      return client;
    },
  });
  t.after(() => adapter.close());
  await assert.rejects(adapter.callTool({ server, name: 'exits' }), CUT_OFF);
  assert.equal((await adapter.listTools({ server: 'other' })).tools.length, 2);
  assert.equal(starts, 1);
  assert.equal((await adapter.listTools({ server })).tools.length, 2);
  assert.equal(starts, 2);
});

for (const [era, start] of Object.entries({ sessionServer, sessionlessServer })) {
  describe(`connectAdapter and a ${era}`, () => {
    async function connected(t, options = { id: server }) {
      const scenario = new Scenario();
      const remote = await start(t, scenario);
      const adapter = connectAdapter(remote.url, options);
      t.after(() => adapter.close());
      return { scenario, remote, adapter };
    }

    test('connects on first use, with the headers and its capabilities', async (t) => {
      const { remote, adapter } = await connected(t, { headers: { 'x-key': 'k' } });
      const [{ id }] = await adapter.listServers();
      assert.equal(id, new URL(remote.url).host);
      assert.equal(remote.headers.length, 0);
      await adapter.listTools({ server: id });
      assert.deepEqual(remote.clientCapabilities().extensions, CLIENT_CAPABILITIES.extensions);
      assert.deepEqual([...new Set(remote.headers.map((headers) => headers['x-key']))], ['k']);
    });

    test(
      'a death in mid-call is an error, not a retry, and the next use recovers',
      LIMIT,
      async (t) => {
        const { scenario, remote, adapter } = await connected(t);
        const call = adapter.callTool({ server, name: 'hang' }, { onProgress: remote.stop });
        await assert.rejects(call, CUT_OFF);
        await assert.rejects(adapter.listTools({ server }), STOPPED);
        await remote.restart();
        await adapter.callTool({ server, name: 'echo' });
        assert.deepEqual(scenario.calls, ['hang', 'echo']);
      },
    );

    test('a call whose connection drops fails, though the server lives', LIMIT, async (t) => {
      const { scenario, remote, adapter } = await connected(t);
      const onProgress = remote.dropConnections;
      await assert.rejects(adapter.callTool({ server, name: 'hang' }, { onProgress }), CUT_OFF);
      await adapter.callTool({ server, name: 'echo' });
      assert.deepEqual(scenario.calls, ['hang', 'echo']);
    });

    test('a list survives a restart between two requests', LIMIT, async (t) => {
      const { remote, adapter } = await connected(t);
      await adapter.listTools({ server });
      remote.stop();
      await remote.restart();
      assert.equal((await adapter.listTools({ server })).tools.length, 2);
    });

    test('a subscriber catches up after a restart', LIMIT, async (t) => {
      const { remote, adapter } = await connected(t);
      const heard = new Set();
      adapter.subscribe(({ kind }) => heard.add(kind));
      await until(async () => (await remote.announce('tools'), heard.size));
      remote.stop();
      await remote.restart();
      await until(() => heard.has('resources'));
      assert.deepEqual([...heard], ['tools', 'resources']);
    });
  });
}

test('the sessionless protocol gets the arguments that a tool wants as headers', async (t) => {
  const scenario = new Scenario();
  const properties = { region: { type: 'string', 'x-mcp-header': 'Region' } };
  scenario.tools = [
    null,
    { name: 'echo', title: null, inputSchema: { type: 'object', properties } },
  ];
  const remote = await sessionlessServer(t, scenario);
  const adapter = connectAdapter(remote.url, { id: server });
  t.after(() => adapter.close());
  remote.requireHeader('mcp-param-region');
  await adapter.callTool({ server, name: 'echo', arguments: { region: 'north' } });
  assert.equal(remote.headers.at(-1)['mcp-param-region'], 'north');
  assert.deepEqual(scenario.calls, ['echo']);
});

test('refused credentials are `denied`', async (t) => {
  for (const status of [401, 403]) {
    const { url } = await listen(t, (_, response) => response.writeHead(status).end());
    await assert.rejects(connectAdapter(url, { id: server }).listTools({ server }), {
      code: 'denied',
    });
  }
});

test('a server without a capability has an empty list', async () => {
  const client = { getServerCapabilities: () => ({}), request: assert.fail };
  assert.deepEqual(await clientAdapter({ main: client }).listTools({ server }), { tools: [] });
});
