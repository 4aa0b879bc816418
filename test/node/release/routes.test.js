// The routes are public: a backend or a client of one's own may be written against any release. If
// one of these fails, mend the kit and leave test/release as it is.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { McpUiError, ToolCatalog } from 'mcp-web-components';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { createHandler } from 'mcp-web-components/server';
import { RELEASES } from '../../release/releases.js';
import {
  assertReleased,
  readAsReleased,
  releasedBackend,
  requestOf,
  responseOf,
} from '../../release/wire.js';
import { listenFetch } from '../support/http.js';
import { deferred, until } from '../support/until.js';

const isCall = ({ request }) => request.includes('/tool-call');
const outcomeOf = (row) => readAsReleased(responseOf(row.response), isCall(row));
/** A stream that lacks an event would otherwise be read for ever. */
const BOUNDED = { timeout: 60_000 };

const serve = (t, adapter, options) =>
  listenFetch(t, createHandler({ adapter, authorize: () => true, onError() {}, ...options }));

/** Each error that a release can send, with its HTTP status. */
const errorsOf = ({ ERROR_REASONS }) => {
  const statuses = RELEASES.c5c8c74.ERROR_CODES;
  const errors = ERROR_REASONS
    ? Object.entries(ERROR_REASONS).map(([reason, code]) => ({ code, reason }))
    : Object.keys(statuses).map((code) => ({ code }));
  return errors.map((error) => ({
    status: statuses[error.code],
    error: { ...error, message: 'Why.' },
  }));
};

function testsOfTheHandler(release) {
  const { EXCHANGES, backend } = release;

  for (const [name, row] of Object.entries(EXCHANGES).filter(([, row]) => row.authorize)) {
    test(name, BOUNDED, async (t) => {
      const [actions, asked, adapter] = [[], [], {}];
      for (const method of Object.keys(backend).filter((each) => each !== row.without)) {
        adapter[method] = (params, options) => {
          asked.push([method, params, options?.caller].slice(0, row.upstream?.length));
          return backend[method](params, options);
        };
      }
      function authorize(_, action) {
        actions.push(action);
        return action.server === 'members' ? 'signed-out' : action.server !== 'private';
      }
      const { url } = await serve(t, adapter, { authorize });

      const expected = await outcomeOf(row);
      const response = await fetch(requestOf(row.request, url));
      const type = ({ headers }) => headers.get('content-type')?.split(';')[0];
      assert.equal(type(response), type(responseOf(row.response)));
      const noticeCount = row.isCombined ? Infinity : expected.value?.length;
      const outcome = await readAsReleased(response, isCall(row), noticeCount);
      // The handler's own messages may be reworded, but the client needs one.
      if (expected.error && !row.upstream) expected.error.message = String(outcome.error?.message);
      for (const [key, { error }] of Object.entries(expected.lists))
        if (error) error.message = String(outcome.lists[key]?.error?.message);
      assertReleased(outcome, expected);
      if (row.isCombined) {
        const distinct = (all) =>
          new Set(all.map(({ type, server, uri }) => [type, server, uri].join()));
        assert.deepEqual(distinct(actions), distinct(row.authorize));
      } else {
        assertReleased(actions, row.authorize);
        assertReleased(asked, row.upstream ? [row.upstream] : []);
      }
    });
  }

  test('every error that an adapter can throw', async (t) => {
    const rows = errorsOf(release);
    async function listTools({ server: index }) {
      const { code, message, reason } = rows[index].error;
      throw new McpUiError(code, message, { reason });
    }
    const { url } = await serve(t, { ...backend, listTools });
    for (const [index, row] of rows.entries())
      assertReleased(
        await readAsReleased(await fetch(`${url}/api/mcp/tools?server=${index}`)),
        row,
      );
  });

  test('a client that goes away cancels its call', async (t) => {
    let upstream;
    const callTool = (_, { signal }) => new Promise(() => (upstream = signal));
    const { url } = await serve(t, { ...backend, callTool });
    const response = await fetch(requestOf(EXCHANGES['a call with progress'].request, url));
    assert.equal((await until(() => upstream)).aborted, false);
    await response.body.cancel();
    await until(() => upstream.aborted);
  });
}

function testsOfFetchAdapter(release) {
  const { EXCHANGES } = release;

  async function connect(t, rows) {
    const stub = releasedBackend(release, rows);
    const { url } = await listenFetch(t, stub.fetch);
    return { ...stub, adapter: fetchAdapter(`${url}/api/mcp`) };
  }

  async function notices(adapter, count) {
    const heard = [];
    await until(() => heard.length >= count).finally(
      adapter.subscribe((change) => heard.push(change)),
    );
    return heard;
  }

  for (const [name, row] of Object.entries(EXCHANGES).filter(([, row]) => row.client)) {
    test(name, BOUNDED, async (t) => {
      const { adapter, served, strays } = await connect(t);
      const outcome = { progress: [] };
      const onProgress = (progress) => outcome.progress.push(progress);
      await row.client(adapter, { onProgress, notices }).then(
        (value) => (outcome.value = value),
        (error) => (outcome.error = error),
      );
      const { progress, value, error } = await outcomeOf(row);
      assert.deepEqual(strays, []);
      assertReleased(outcome, { progress, value, error });
      if (error) assert.ok(outcome.error instanceof McpUiError);
      assert.ok(served.includes(name));
      // Whatever the answer was, a call must not be sent again.
      if (isCall(row))
        assert.deepEqual(
          served.filter((each) => isCall(EXCHANGES[each])),
          [name],
        );
    });
  }

  test('every error that the backend can send', async (t) => {
    const errors = errorsOf(release);
    const rows = errors.map(({ status, error }, index) => ({
      request: `GET /api/mcp/tools?server=${index}`,
      response: `${status}\ncontent-type: application/json\n\n${JSON.stringify({ error })}`,
    }));
    const { adapter } = await connect(t, { ...EXCHANGES, ...rows });
    for (const [index, { error }] of errors.entries())
      await assert.rejects(adapter.listTools({ server: `${index}` }), {
        name: 'McpUiError',
        ...error,
      });
  });

  const unfinished = {
    request: EXCHANGES['a call without arguments, whose tool reports an error'].request,
    response: '200\ncontent-type: text/event-stream\n\n:',
  };

  test('a call whose stream ends early fails, and is not sent again', BOUNDED, async (t) => {
    const { adapter, served, strays } = await connect(t, { unfinished });
    await assert.rejects(adapter.callTool({ server: 'shop', name: 'pay' }), {
      code: 'adapter-failed',
    });
    assert.deepEqual([served, strays], [['unfinished'], []]);
  });

  test(
    "an abort closes the call's connection, and is sent to a backend that has `cancel`",
    BOUNDED,
    async (t) => {
      const cancel = EXCHANGES['a cancel of a call that has ended'];
      const { adapter, served, streams } = await connect(t, {
        unfinished: { ...unfinished, staysOpen: true },
        ...(cancel && { cancel }),
      });
      const controller = new AbortController();
      const call = adapter.callTool({ server: 'shop', name: 'pay' }, { signal: controller.signal });
      const stream = await until(() => streams[0]);
      controller.abort();
      await assert.rejects(call, { name: 'AbortError' });
      await until(() => !stream.open);
      if (cancel) await until(() => served.includes('cancel'));
    },
  );

  test('a ToolCatalog lists, calls and follows changes', BOUNDED, async (t) => {
    const quiet = { ...EXCHANGES['change notices'], response: unfinished.response };
    const rows = { ...EXCHANGES, 'change notices': quiet };
    const { adapter, strays, streams } = await connect(t, rows);
    const catalog = new ToolCatalog(adapter);
    t.after(() => catalog.close());
    await catalog.refresh();
    const tools = [{ alias: 'mcp_cart' }, { alias: 'mcp_pay' }];
    assertReleased(catalog.servers, [{ id: 'shop', title: 'The shop', status: 'ready', tools }]);

    assertReleased(await catalog.call('mcp_cart', { item: 'thé' }), {
      result: (await outcomeOf(EXCHANGES['a call with progress'])).value,
      app: { server: 'shop', tool: 'cart', resourceUri: 'ui://cart' },
    });

    for (const [name, row] of Object.entries(rows))
      rows[name] = { ...row, response: row.response.replace('"name":"pay"', '"name":"ship"') };
    (await until(() => streams[0])).write(
      'event: change\ndata: {"server":"shop","kind":"tools"}\n\n',
    );
    await until(() => catalog.tools.at(-1).alias === 'mcp_ship');
    assert.deepEqual(strays, []);
  });
}

for (const [commit, release] of Object.entries(RELEASES)) {
  describe(`the handler answers a page of ${commit} as that release did`, () =>
    testsOfTheHandler(release));
  describe(`fetchAdapter works with a backend of ${commit}`, () => testsOfFetchAdapter(release));
}

describe('the handler keeps what a page of 01a3055 relies on between requests', () => {
  const { EXCHANGES, backend } = RELEASES['01a3055'];
  const CALL = EXCHANGES['a call with progress'].request;

  test('a call that is repeated with its callId runs once', BOUNDED, async (t) => {
    const callTool = t.mock.fn(backend.callTool);
    const { url } = await serve(t, { ...backend, callTool });
    const send = async () => (await readAsReleased(await fetch(requestOf(CALL, url)), true)).value;
    const { value } = await outcomeOf(EXCHANGES['a call with progress']);
    assertReleased([await send(), await send()], [value, value]);
    assert.equal(callTool.mock.callCount(), 1);
  });

  test('`cancel` ends a call whose connection is still open', BOUNDED, async (t) => {
    const upstream = deferred();
    const callTool = (_, { signal }) => new Promise(() => upstream.resolve(signal));
    const { url } = await serve(t, { ...backend, callTool });
    const response = await fetch(requestOf(CALL, url));
    const signal = await upstream.promise;
    const [callId] = /"callId":"\w+"/.exec(CALL);
    const { request } = EXCHANGES['a cancel of a call that has ended'];
    await fetch(requestOf(request.replace(/"callId":"\w+"/, callId), url));
    await until(() => signal.aborted);
    await response.body.cancel();
  });

  test('a stream begins with the pause between its heartbeats', BOUNDED, async (t) => {
    const { url } = await serve(t, backend, { heartbeatMs: 1234 });
    assert.match(await (await fetch(requestOf(CALL, url))).text(), /^: heartbeat 1234\n\n/);
  });

  test('an app is confirmed by its ETag', async (t) => {
    const { url } = await serve(t, backend);
    for (const name of ['a resource', 'an app by its URI']) {
      const { request } = EXCHANGES[name];
      const etag = (await fetch(requestOf(request, url))).headers.get('etag');
      assert.equal((await fetch(requestOf(`${request}\nif-none-match: ${etag}`, url))).status, 304);
    }
  });
});
