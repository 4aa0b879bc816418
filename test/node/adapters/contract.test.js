// What every adapter promises, against real SDK servers.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { clientAdapter, connectAdapter } from '../../../src/entries/client.ts';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { cleanResult } from '../../../src/core/clean.ts';
import { AdapterCache } from '../../../src/core/cache/adapter-cache.ts';
import { schemaProblemOf } from '../../../src/core/tool-meta.ts';
import { withPolicy } from '../../../src/entries/index.ts';
import { textOf, tool } from '../support/fake-adapter.js';
import { listenFetch } from '../support/http.js';
import { linkedPair, sessionServer, sessionlessServer } from '../support/mcp-servers.js';
import { Scenario } from '../support/scenario.js';
import { deferred, until } from '../support/until.js';

const server = 'main';

const overClient = (version) => async (t, scenario) => {
  const { client, announce } = await linkedPair(t, scenario, version);
  return { adapter: clientAdapter({ [server]: client }), announce };
};

const overHttp = (start) => async (t, scenario) => {
  const { url, announce } = await start(t, scenario);
  const adapter = connectAdapter(url, { id: server });
  t.after(() => adapter.close());
  return { adapter, announce };
};

const SUBJECTS = {
  'clientAdapter, SDK v1': overClient('v1'),
  'clientAdapter, SDK v2': overClient('v2'),
  'connectAdapter, with sessions': overHttp(sessionServer),
  'connectAdapter, sessionless': overHttp(sessionlessServer),
  async 'fetchAdapter and createHandler'(t, scenario) {
    const { adapter, announce } = await overClient('v2')(t, scenario);
    const handler = createHandler({ adapter, authorize: () => true, onError() {} });
    const { url } = await listenFetch(t, handler);
    return { adapter: fetchAdapter(`${url}/api/mcp/`), announce };
  },
  async withPolicy(t, scenario) {
    const { adapter, announce } = await overClient('v1')(t, scenario);
    const policy = { servers: { [server]: { disabledTools: ['admin_*'] } } };
    return { adapter: withPolicy(adapter, policy), announce };
  },
};

for (const [subject, start] of Object.entries(SUBJECTS)) {
  const promises = (name, check) =>
    test(name, { timeout: 20_000 }, async (t) => {
      const scenario = new Scenario();
      const started = await start(t, scenario);
      const call = (name, options, args) =>
        started.adapter.callTool({ server, name, arguments: args }, options);
      await check({ ...started, scenario, call, t });
    });

  describe(subject, () => {
    promises('lists its server, and tools page by page', async ({ adapter, scenario }) => {
      assert.deepEqual(
        (await adapter.listServers()).map(({ id }) => id),
        [server],
      );
      const first = await adapter.listTools({ server });
      assert.deepEqual([first.tools.length, first.nextCursor], [2, '2']);
      const all = await AdapterCache.of(adapter).list('tools', server).read();
      assert.deepEqual(
        [...all.keys()],
        scenario.tools.map(({ name }) => name),
      );
    });

    promises('passes arguments and the whole result', async ({ call }) => {
      const args = { text: 'Größe\n🧭', nothing: null, list: [1, { deep: true }] };
      const result = await call('echo', undefined, args);
      assert.deepEqual(result.structuredContent, args);
      assert.equal(result._meta.tag, 'z');
      assert.equal((await call('fails')).isError, true);
    });

    promises('lists and reads resources', async ({ adapter }) => {
      assert.equal((await adapter.listResources({ server })).resources[0].uri, 'ui://view');
      const read = (uri) => AdapterCache.of(adapter).app({ server, uri });
      assert.equal((await read('ui://view')).html, '<p>Größe 🧭</p>');
      await assert.rejects(read('ui://gone'), { code: 'bad-resource' });
    });

    promises('lists resource templates, if the server knows any', async ({ adapter, scenario }) => {
      const list = async () => (await adapter.listResourceTemplates({ server })).resourceTemplates;
      assert.deepEqual(await list(), []);
      scenario.templates = [{ name: 'doc', uriTemplate: 'doc://{id}', title: null }];
      assert.deepEqual(await list(), scenario.templates);
      await assert.rejects(adapter.listResourceTemplates({ server: 'gone' }), {
        code: 'unknown-tool',
      });
    });

    promises("passes a call's _meta, without the reserved keys", async ({ adapter }) => {
      const reserved = ['progressToken', 'traceparent', 'io.modelcontextprotocol/x', 'mcp.dev/x'];
      const _meta = Object.fromEntries(reserved.map((key) => [key, 'forged']));
      Object.assign(_meta, { 'com.example/mcp': 1, view: { id: 2 } });
      const seen = (await adapter.callTool({ server, name: 'meta', _meta })).structuredContent;
      assert.deepEqual([seen['com.example/mcp'], seen.view], [1, { id: 2 }]);
      assert.doesNotMatch(JSON.stringify(seen), /forged/);
    });

    promises('an abort reaches the handler of the tool', async ({ call, scenario }) => {
      const controller = new AbortController();
      const reason = new Error('stop');
      const onProgress = () => controller.abort(reason);
      await assert.rejects(call('hang', { signal: controller.signal, onProgress }), reason);
      await until(() => scenario.cancelled === 1);
      assert.deepEqual((await call('echo')).structuredContent, {});
    });

    promises('an aborted signal sends nothing', async ({ adapter, call, scenario }) => {
      const options = { signal: AbortSignal.abort() };
      const aborted = { name: 'AbortError' };
      await assert.rejects(adapter.listServers(options), aborted);
      await assert.rejects(adapter.listTools({ server }, options), aborted);
      await assert.rejects(adapter.readResource({ server, uri: 'ui://view' }, options), aborted);
      await assert.rejects(call('steps', options), aborted);
      await call('echo');
      assert.deepEqual(scenario.calls, ['echo']);
    });

    promises('reports progress while the tool runs', async ({ call, scenario }) => {
      const end = deferred();
      scenario.stepsEnd = end.promise;
      const seen = [];
      const onProgress = ({ progress, total }) => {
        if (seen.push(`${progress}/${total}`) === 2) end.resolve();
      };
      assert.equal(textOf(await call('steps', { onProgress })), 'done');
      assert.deepEqual(seen, ['1/2', '2/2']);
    });

    promises('passes on change notices of both kinds', async ({ adapter, announce, t }) => {
      const heard = [];
      t.after(adapter.subscribe((change) => heard.push(change)));
      for (const kind of ['tools', 'resources']) {
        // Over HTTP the stream opens beside the requests, and nothing says when.
        const change = await until(async () => {
          await announce(kind);
          return heard.find((each) => each.kind === kind);
        });
        assert.deepEqual(change, { server, kind });
      }
    });

    promises('gives coded errors, without internals', async ({ adapter, call }) => {
      await assert.rejects(adapter.listTools({ server: 'other' }), { code: 'unknown-tool' });
      await assert.rejects(call('missing'), {
        name: 'McpUiError',
        code: 'adapter-failed',
        rpcCode: -32602,
        message: /Server "main".*Unknown tool missing/,
      });
      await assert.rejects(call('crashes'), {
        rpcCode: -32603,
        message: 'Server "main" had an internal error. Its log has the cause.',
        effect: 'ended',
      });
    });

    promises('a malformed tool spoils no other', async ({ adapter, scenario }) => {
      scenario.tools = [
        tool('good'),
        { name: 'array', inputSchema: { type: 'object', properties: [] } },
        { name: 'empty', inputSchema: {} },
        { name: 'open', inputSchema: { type: 'object', properties: { p: true } } },
        { description: 'No name.' },
        null,
      ];
      const tools = await AdapterCache.of(adapter).list('tools', server).read();
      assert.deepEqual([...tools.keys()], ['good', 'array', 'empty', 'open']);
      assert.match(schemaProblemOf(tools.get('array')), /properties/);
    });

    promises('null in an optional field means absent', async ({ adapter, call, scenario }) => {
      const inputSchema = { type: 'object', properties: { p: { default: null } } };
      const nulls = { title: null, outputSchema: null, annotations: null, _meta: null };
      scenario.tools = [{ name: 'python', inputSchema, ...nulls }];
      const tools = await AdapterCache.of(adapter).list('tools', server).read();
      assert.deepEqual(tools.get('python'), { name: 'python', inputSchema });
      const { content, structuredContent, isError } = cleanResult(await call('nulls'));
      assert.deepEqual(content, [{ type: 'text', text: 'ok' }]);
      assert.deepEqual([structuredContent, isError], [{ kept: null }, undefined]);
    });

    promises('carries a result of 10 MB', async ({ call }) => {
      assert.ok(textOf(await call('large')) === 'é🧭\n'.padEnd(1000, 'x').repeat(10_000));
    });
  });
}
