// Questions and tasks, over every adapter and both protocol revisions.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { clientAdapter, connectAdapter } from '../../../src/entries/client.ts';
import { MAX_QUESTION_ROUNDS } from '../../../src/core/limits.ts';
import { CLIENT_CAPABILITIES, ToolCatalog } from '../../../src/entries/index.ts';
import { Asking, SAMPLE, form, visit } from '../support/asking.js';
import { fakeAdapter, textOf, tool } from '../support/fake-adapter.js';
import { listenFetch, listenGateway } from '../support/http.js';
import {
  CLIENT_INFO,
  linkedPair,
  sessionServer,
  sessionlessServer,
} from '../support/mcp-servers.js';
import { settle, until } from '../support/until.js';

const server = 'main';
const capabilities = CLIENT_CAPABILITIES;
const accept = (name) => ({ action: 'accept', content: { name } });
const echo = ({ message }) => accept(message);

function connected(t, url, options) {
  const adapter = connectAdapter(url, { id: server, ...options });
  t.after(() => adapter.close());
  return adapter;
}

async function ownClient(t, url) {
  const client = new Client(CLIENT_INFO, { capabilities, versionNegotiation: { mode: 'auto' } });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  t.after(() => client.close());
  return client;
}

/** Instances that take turns, as behind a load balancer. */
async function served(t, adapters, options) {
  const handlers = adapters.map((adapter) =>
    createHandler({ adapter, authorize: () => true, onError() {}, ...options }),
  );
  let turn = 0;
  return (
    await listenFetch(t, (request) =>
      handlers[request.method === 'POST' ? turn++ % handlers.length : 0](request),
    )
  ).url;
}

const linked = async (t, asking) =>
  clientAdapter({ main: (await linkedPair(t, asking, 'v1', { capabilities })).client });

const SUBJECTS = {
  '2025, connectAdapter': async (t, asking) => connected(t, (await sessionServer(t, asking)).url),
  '2025, a client of SDK v1': linked,
  '2025, a client of SDK v2': async (t, asking) =>
    clientAdapter({ main: await ownClient(t, (await sessionServer(t, asking)).url) }),
  '2025, the handler': async (t, asking) =>
    fetchAdapter(await served(t, [await linked(t, asking)], { userOf: () => 'ada' })),
  '2026, connectAdapter': async (t, asking) =>
    connected(t, (await sessionlessServer(t, asking)).url),
  '2026, a client of SDK v2': async (t, asking) =>
    clientAdapter({ main: await ownClient(t, (await sessionlessServer(t, asking)).url) }),
  async '2026, two handlers that take turns'(t, asking) {
    const { url } = await sessionlessServer(t, asking);
    return fetchAdapter(await served(t, [connected(t, url), connected(t, url)]));
  },
};

async function callerOn(t, adapter) {
  const catalog = new ToolCatalog(adapter);
  await catalog.refresh();
  catalog.close();
  return async (name, args, options) =>
    JSON.parse(textOf((await catalog.call(name, args, { user: 'ada', ...options })).result));
}

async function setUp(t, start) {
  const asking = new Asking();
  t.after(() => asking.close());
  const adapter = await start(t, asking);
  return { asking, adapter, call: await callerOn(t, adapter) };
}

for (const [subject, start] of Object.entries(SUBJECTS)) {
  describe(subject, () => {
    for (const name of ['ask', 'task']) {
      test(`${name}: several questions in several rounds are answered, in one run`, async (t) => {
        const { asking, call } = await setUp(t, start);
        const onElicit = ({ message }) =>
          ['decline', 'cancel'].includes(message) ? { action: message } : accept(message);
        const rounds = [[form('a'), form('decline')], [form('cancel')], [form('b')]];
        assert.deepEqual(await call(name, { rounds }, { onElicit }), [
          [accept('a'), { action: 'decline' }],
          [{ action: 'cancel' }],
          [accept('b')],
        ]);
        assert.deepEqual(asking.starts, [name]);
      });

      test(`${name}: cancelling withdraws the question, and ends what waits for it`, async (t) => {
        const { asking, call } = await setUp(t, start);
        const user = new AbortController();
        let withdrawn;
        const onElicit = (_, { signal }) => new Promise(() => ((withdrawn = signal), user.abort()));
        await assert.rejects(
          call(name, { rounds: [[form('a')]] }, { onElicit, signal: user.signal }),
          { name: 'AbortError' },
        );
        assert.equal(withdrawn.aborted, true);
        if (name === 'task') await until(() => asking.hasCancelledTask());
        else if (subject.startsWith('2025')) await until(() => asking.ended);
        assert.deepEqual(await call('ask', { rounds: [[form('next')]] }, { onElicit: echo }), [
          [accept('next')],
        ]);
        assert.deepEqual(asking.starts, [name, 'ask']);
      });
    }

    test('with nobody to answer, a question ends the call', async (t) => {
      const { asking, call } = await setUp(t, start);
      await assert.rejects(call('ask', { rounds: [[form('a')]] }), {
        code: 'adapter-failed',
        reason: 'needs-input',
      });
      assert.deepEqual(asking.starts, ['ask']);
    });

    test('a URL question is passed on, and one with a script URL is not', async (t) => {
      const { call } = await setUp(t, start);
      const seen = [];
      const onElicit = ({ url }) => (seen.push(url), { action: 'accept', content: { extra: 1 } });
      assert.deepEqual(
        await call('ask', { rounds: [[visit('https://pay.example/1')]] }, { onElicit }),
        [[{ action: 'accept' }]],
      );
      await assert.rejects(
        call('ask', { rounds: [[visit('javascript:alert(1)')]] }, { onElicit }),
        { reason: 'bad-question' },
      );
      assert.deepEqual(seen, ['https://pay.example/1']);
    });

    test('endless rounds end at the limit', async (t) => {
      const { asking, call } = await setUp(t, start);
      let asked = 0;
      const rounds = Array(MAX_QUESTION_ROUNDS + 5).fill([form('again')]);
      await assert.rejects(call('ask', { rounds }, { onElicit: () => (asked++, accept('x')) }), {
        code: 'limit-exceeded',
      });
      assert.deepEqual([asked, asking.starts], [MAX_QUESTION_ROUNDS, ['ask']]);
    });

    test("a task's status is progress, and Cancel reaches the server", async (t) => {
      const { asking, call } = await setUp(t, start);
      asking.hold();
      const user = new AbortController();
      const onProgress = ({ message }) => message === 'Counting' && user.abort();
      await assert.rejects(call('task', {}, { onProgress, signal: user.signal }), {
        name: 'AbortError',
      });
      await until(() => asking.hasCancelledTask());
    });
  });
}

for (const start of [sessionServer, sessionlessServer]) {
  test(`${start.name}: lost polls are repeated, and the task is not`, async (t) => {
    const failures = [
      new Response(null, { status: 502 }),
      new Response(null, { status: 429 }),
      new Response('', { headers: { 'content-type': 'text/event-stream' } }),
    ];
    const intercept = (_, { method }) => (method === 'tasks/get' ? failures.pop() : undefined);
    const { asking, call } = await setUp(t, async (_, scenario) =>
      connected(t, (await listenGateway(t, (await start(t, scenario)).url, intercept)).url),
    );
    const open = asking.hold();
    const said = [];
    const result = call('task', {}, { onProgress: ({ message }) => said.push(message) });
    await until(() => !failures.length);
    assert.match(said.join(), /is not answering. Trying again/);
    open();
    assert.deepEqual([await result, asking.starts], [[], ['task']]);
  });

  test(`${start.name}: sampling is declared only to be answered`, async (t) => {
    const asking = new Asking();
    const remote = await start(t, asking);
    const reply = {
      role: 'assistant',
      model: 'scripted',
      content: { type: 'text', text: 'Hello' },
    };
    await (
      await callerOn(t, connected(t, remote.url))
    )('ask', {}, { onElicit: echo });
    assert.equal(remote.clientCapabilities().sampling, undefined);
    const call = await callerOn(t, connected(t, remote.url, { canSample: true }));
    assert.deepEqual(await call('ask', { rounds: [[SAMPLE]] }, { onSample: () => reply }), [
      [reply],
    ]);
  });
}

describe('an older server', () => {
  const ONE = { rounds: [[form('a')]] };
  const ASK = { server, name: 'ask', arguments: ONE };
  const accepts = ['elicitation'];
  const answerTo = ({ inputRequests, requestState }) => ({
    ...ASK,
    requestState,
    inputResponses: { [Object.keys(inputRequests)[0]]: accept('x') },
  });

  test('that wants a visit first is called again after it, and not after a refusal', async (t) => {
    const { asking, call } = await setUp(t, linked);
    const args = { url: 'https://pay.example/1' };
    await assert.rejects(call('visit', args), { reason: 'needs-input' });
    await assert.rejects(call('visit', args, { onElicit: () => ({ action: 'decline' }) }), {
      code: 'denied',
      reason: 'declined',
    });
    let asked = 0;
    const onElicit = () => ((asking.hasVisited = ++asked === 2), { action: 'accept' });
    assert.deepEqual(
      [await call('visit', args, { onElicit }), asking.starts],
      ['visited', ['visit']],
    );
  });

  test("over the kit's own HTTP, each of two calls gets its own question", async (t) => {
    const { asking, call } = await setUp(t, SUBJECTS['2025, connectAdapter']);
    const open = asking.hold();
    const calls = ['a', 'b'].map((id) =>
      call('ask', { rounds: [[form(id)]] }, { onElicit: ({ message }) => accept(message + id) }),
    );
    await until(() => asking.starts.length === 2);
    open();
    assert.deepEqual(await Promise.all(calls), [[[accept('aa')]], [[accept('bb')]]]);
  });

  test("can ask on the session's stream", async (t) => {
    const { call } = await setUp(t, SUBJECTS['2025, connectAdapter']);
    assert.deepEqual(await call('ask', { ...ONE, unrelated: true }, { onElicit: echo }), [
      [accept('a')],
    ]);
  });

  async function twoUsers(t, options) {
    t.mock.method(console, 'warn', () => {});
    const asking = new Asking();
    const url = await served(t, [await linked(t, asking)], options);
    const adapters = ['a', 'b'].map((user) =>
      fetchAdapter(url, { headers: { cookie: `user=${user}` } }),
    );
    return {
      asking,
      adapters,
      calls: await Promise.all(adapters.map((each) => callerOn(t, each))),
    };
  }

  test('on a connection that two calls share has its questions refused, and both are told why', async (t) => {
    const { asking, calls } = await twoUsers(t);
    const open = asking.hold();
    const running = calls.map((call) =>
      assert.rejects(call('ask', ONE, { onElicit: assert.fail }), {
        reason: 'needs-input',
        message: /cannot tell which call/,
      }),
    );
    await until(() => asking.starts.length === 2);
    open();
    await Promise.all(running);
  });

  test("that asks for one user's cancelled call does not reach the next user", async (t) => {
    const {
      asking,
      calls: [first, second],
    } = await twoUsers(t);
    const openFirst = asking.hold();
    const user = new AbortController();
    const cancelled = first(
      'ask',
      { ...ONE, unrelated: true },
      { onElicit: echo, signal: user.signal },
    );
    await until(() => asking.starts.length);
    user.abort();
    await assert.rejects(cancelled);
    await until(() => asking.cancelled);
    const openSecond = asking.hold();
    const running = second('ask', {}, { onElicit: assert.fail });
    await until(() => asking.starts.length === 2);
    openFirst();
    await settle();
    openSecond();
    assert.deepEqual(await running, []);
  });

  test('a state that is forged, reused, stolen or for another tool runs nothing', async (t) => {
    const {
      asking,
      adapters: [owner, other],
    } = await twoUsers(t, { userOf: ({ headers }) => headers.get('cookie') });
    const answer = answerTo(await owner.callTool(ASK, { accepts }));
    const refused = (adapter, change) =>
      assert.rejects(adapter.callTool({ ...answer, ...change }, { accepts }), {
        reason: 'expired',
      });
    await refused(other);
    for (const requestState of [
      `${answer.requestState}0`,
      'forged',
      'mcp-web-components:forged',
      undefined,
    ])
      await refused(owner, { requestState });
    await refused(owner, { name: 'view' });
    assert.match(textOf(await owner.callTool(answer, { accepts })), /"x"/);
    await refused(owner);
    assert.deepEqual(asking.starts, ['ask']);
  });

  test('an answer that reaches another instance is told so', async (t) => {
    const { asking, call } = await setUp(t, async (_, each) =>
      fetchAdapter(await served(t, [await linked(t, each), await linked(t, each)])),
    );
    await assert.rejects(call('ask', ONE, { onElicit: echo }), {
      reason: 'expired',
      message: /another instance.*sticky sessions/,
    });
    assert.deepEqual(asking.starts, ['ask']);
  });

  test("the page's own handler keeps its questions", async (t) => {
    const { client } = await linkedPair(t, new Asking(), 'v1', { capabilities });
    client.setRequestHandler(ElicitRequestSchema, () => accept('page'));
    const call = await callerOn(t, clientAdapter({ main: client }));
    assert.deepEqual(await call('ask', ONE, { onElicit: assert.fail }), [[accept('page')]]);
  });
});

test("on a newer server too, the page's own handler keeps its questions", async (t) => {
  const client = await ownClient(t, (await sessionlessServer(t, new Asking())).url);
  client.setRequestHandler('elicitation/create', () => accept('page'));
  const call = await callerOn(t, clientAdapter({ main: client }));
  assert.deepEqual(await call('ask', { rounds: [[form('a')]] }, { onElicit: assert.fail }), [
    [accept('page')],
  ]);
});

test('authorize sees an answer as a tool call, without the answer', async (t) => {
  const actions = [];
  const authorize = (_, action) => action.type !== 'tool-call' || actions.push(action) > 0;
  const { call } = await setUp(t, async (_, asking) =>
    fetchAdapter(await served(t, [await linked(t, asking)], { authorize })),
  );
  const args = { rounds: [[form('a')]] };
  await call('ask', args, { onElicit: echo });
  assert.deepEqual(
    actions,
    Array(2).fill({ type: 'tool-call', server, name: 'ask', arguments: args }),
  );
});

describe('a faulty question or answer ends the call, which is not sent again', () => {
  const withSchema = (requestedSchema) => [
    { method: 'elicitation/create', params: { message: 'm', requestedSchema } },
  ];
  const fields = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [i, { type: 'string' }]));
  const [faulty, tooLarge] = [{ reason: 'bad-question' }, { code: 'limit-exceeded' }];
  for (const [name, requests, expected, onElicit = assert.fail] of [
    ['no schema', withSchema(null), faulty],
    ['a schema for text', withSchema({ type: 'string' }), faulty],
    ['properties in a list', withSchema({ properties: [] }), faulty],
    ['a nested object', [form('m', { a: { type: 'object' } })], faulty],
    ['a required field that is missing', withSchema({ required: ['a'] }), faulty],
    ['a URL with a user name', [visit('https://bank.example@evil.example')], faulty],
    ['a good question before a bad one', [form('m'), visit('data:text/html,x')], faulty],
    ['101 fields', [form('m', fields(101))], tooLarge],
    ['a huge message', [form('m'.repeat(300_000))], tooLarge],
    ['11 questions at once', Array(11).fill(form('m')), tooLarge],
    ['a request for roots', [{ method: 'roots/list' }], { reason: 'needs-input' }],
    [
      'an answer with no action',
      [form('m')],
      { reason: 'needs-input', message: /action must be/ },
      () => ({}),
    ],
    [
      'a handler that throws',
      [form('m')],
      { reason: 'needs-input', message: /broken/ },
      () => Promise.reject(new Error('broken')),
    ],
  ]) {
    test(name, async (t) => {
      let calls = 0;
      const callTool = async () => (
        calls++,
        { resultType: 'input_required', inputRequests: { ...requests }, requestState: 's' }
      );
      const call = await callerOn(t, fakeAdapter({ a: [tool('x')] }, { callTool }));
      await assert.rejects(call('x', {}, { onElicit }), expected);
      assert.equal(calls, 1);
    });
  }
});
