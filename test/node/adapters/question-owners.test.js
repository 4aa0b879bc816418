// A question is shown, and its answer is taken, only when it cannot be another user's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { clientAdapter, connectAdapter } from '../../../src/entries/client.ts';
import { toTools } from '../../../src/entries/ai-sdk.ts';
import { callThrough } from '../../../src/core/call/call-through.ts';
import { CLIENT_CAPABILITIES as capabilities, ToolCatalog } from '../../../src/entries/index.ts';
import { Asking, form } from '../support/asking.js';
import { textOf } from '../support/fake-adapter.js';
import { listenFetch } from '../support/http.js';
import { linkedPair, sessionlessServer } from '../support/mcp-servers.js';
import { until } from '../support/until.js';

const server = 'main';
const accepts = ['elicitation'];
const ACCEPT = { action: 'accept', content: { name: 'x' } };
const ASK = { server, name: 'ask', arguments: { rounds: [[form('Which card?')]] } };
const REFUSED = { reason: 'needs-input', message: /cannot tell which call/ };

function setUp(t) {
  t.mock.method(console, 'warn', () => {});
  const asking = new Asking();
  t.after(() => asking.close());
  const connect = async () => (await linkedPair(t, asking, 'v1', { capabilities })).client;
  return { asking, connect };
}

function newerAdapter(t, url) {
  const adapter = connectAdapter(url, { id: server });
  t.after(() => adapter.close());
  return adapter;
}

/** Returns a function that gives the page of a user, who is named by a cookie. */
async function serve(t, adapter, authorize = () => true) {
  const userOf = ({ headers }) => headers.get('cookie');
  const { url } = await listenFetch(t, createHandler({ adapter, authorize, userOf, onError() {} }));
  return (cookie) => fetchAdapter(url, { headers: () => ({ cookie: cookie() }) });
}

/** Starts a call whose tool is yet to ask, and cancels it. Returns what lets the tool go on. */
async function abandon(asking, start) {
  const open = asking.hold();
  const stop = new AbortController();
  const call = start({ ...ASK.arguments, unrelated: true }, stop.signal);
  await Promise.race([call, until(() => asking.starts.length)]);
  stop.abort();
  await assert.rejects(call, { name: 'AbortError' });
  await until(() => asking.cancelled);
  asking.gate = Promise.resolve();
  return open;
}

const starterOn = (adapter, user) => (args, signal) =>
  callThrough(adapter, { ...ASK, arguments: args }, { signal, user, onElicit: assert.fail });

for (const [users, alice, bob] of [
  ['named', 'alice', 'bob'],
  ['not named', undefined, undefined],
]) {
  test(`a chat that was stopped an hour ago cannot ask the next user, with users ${users}`, async (t) => {
    const { asking, connect } = setUp(t);
    const adapter = clientAdapter({ main: await connect() });
    const catalog = new ToolCatalog(adapter);
    t.after(() => catalog.close());
    await catalog.refresh();
    const tools = toTools(catalog, { user: alice, onElicit: assert.fail });
    const ask = tools[catalog.resolve('ask').alias];
    const letAliceAsk = await abandon(asking, async (args, abortSignal) => {
      let last;
      for await (last of ask.execute(args, { abortSignal, toolCallId: '1' }));
      assert.ok(last.stopped);
      abortSignal.throwIfAborted();
    });
    t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 3_600_000 });

    const letBobEnd = asking.hold();
    const shown = [];
    const onElicit = (question) => (shown.push(question), ACCEPT);
    const bobsCall = catalog.call('ask', {}, { user: bob, onElicit });
    await until(() => asking.starts.length === 2);
    letAliceAsk();
    await until(() => asking.ended);
    letBobEnd();
    assert.deepEqual([textOf((await bobsCall).result), shown], ['[]', []]);
  });
}

test("a user's cancelled call blocks other users' questions, and not their own", async (t) => {
  const { asking, connect } = setUp(t);
  const adapter = clientAdapter({ main: await connect() });
  await abandon(asking, starterOn(adapter, 'alice'));
  const askAs = (user) => callThrough(adapter, ASK, { user, onElicit: () => ACCEPT });
  await assert.rejects(askAs('bob'), REFUSED);
  await assert.rejects(askAs(undefined), REFUSED);
  assert.match(textOf(await askAs('alice')), /accept/);
});

test('with singleUser, a cancelled call blocks no question', async (t) => {
  const { asking, connect } = setUp(t);
  const adapter = clientAdapter({ main: await connect() }, { singleUser: true });
  await abandon(asking, starterOn(adapter));
  assert.match(textOf(await callThrough(adapter, ASK, { onElicit: () => ACCEPT })), /accept/);
});

test('an adapter that can connect again leaves a blocked connection, so that Retry works', async (t) => {
  const { asking, connect } = setUp(t);
  const adapter = clientAdapter({ main: connect });
  await abandon(asking, starterOn(adapter, 'alice'));
  const ask = () => callThrough(adapter, ASK, { user: 'bob', onElicit: () => ACCEPT });
  await assert.rejects(ask(), REFUSED);
  assert.match(textOf(await ask()), /accept/);
});

for (const name of ['ask', 'task']) {
  test(`${name} on a newer server: no instance takes the answer from another user`, async (t) => {
    const { asking } = setUp(t);
    const { url } = await sessionlessServer(t, asking);
    const pages = [await serve(t, newerAdapter(t, url)), await serve(t, newerAdapter(t, url))];
    const asked = await pages[0](() => 'alice').callTool({ ...ASK, name }, { accepts });
    const { requestState } = asked;
    const answer = { ...ASK, name, requestState, inputResponses: { '0.0': ACCEPT } };
    for (const page of pages)
      await assert.rejects(page(() => 'bob').callTool(answer, { accepts }), { reason: 'expired' });
    assert.match(textOf(await pages[1](() => 'alice').callTool(answer, { accepts })), /accept/);
  });
}

test("an adapter does not take the answer to one user's task from another", async (t) => {
  const { asking } = setUp(t);
  const adapter = newerAdapter(t, (await sessionlessServer(t, asking)).url);
  const task = { ...ASK, name: 'task' };
  const { requestState } = await adapter.callTool(task, { accepts, user: 'alice' });
  const answer = { ...task, requestState, inputResponses: { '0.0': ACCEPT } };
  await assert.rejects(adapter.callTool(answer, { accepts, user: 'bob' }), { reason: 'expired' });
  assert.match(textOf(await adapter.callTool(answer, { accepts, user: 'alice' })), /accept/);
});

for (const ending of ['cancels', 'answers']) {
  test(`a user who signs out and ${ending} ends their call, and the next user can be asked`, async (t) => {
    const { asking, connect } = setUp(t);
    const authorize = ({ headers }) => headers.get('cookie') !== 'nobody' || 'signed-out';
    const pageOf = await serve(t, clientAdapter({ main: await connect() }), authorize);
    let cookie = 'alice';
    const stop = new AbortController();
    function onElicit() {
      cookie = 'nobody';
      if (ending === 'cancels') stop.abort();
      return ACCEPT;
    }
    await assert.rejects(
      callThrough(
        pageOf(() => cookie),
        ASK,
        { signal: stop.signal, onElicit },
      ),
      ending === 'cancels' ? { name: 'AbortError' } : { reason: 'signed-out', effect: 'ended' },
    );
    await until(() => asking.ended);
    const result = await callThrough(
      pageOf(() => 'bob'),
      ASK,
      { onElicit: () => ACCEPT },
    );
    assert.match(textOf(result), /accept/);
  });
}

for (const [name, userOf] of [
  ['no userOf', undefined],
  ['an empty id for each guest', () => ''],
])
  test(`with ${name}, another login cannot answer a question`, async (t) => {
    const { connect } = setUp(t);
    const adapter = clientAdapter({ [server]: await connect() });
    const callTool = t.mock.method(adapter, 'callTool');
    const { url } = await listenFetch(
      t,
      createHandler({ adapter, authorize: () => true, userOf, onError() {} }),
    );
    const pageOf = (cookie) => fetchAdapter(url, { headers: { cookie } });
    const { requestState, inputRequests } = await pageOf('a').callTool(ASK, { accepts });
    assert.equal(callTool.mock.calls[0].arguments[1].user, undefined);
    const answer = {
      ...ASK,
      requestState,
      inputResponses: { [Object.keys(inputRequests)[0]]: ACCEPT },
    };
    await assert.rejects(pageOf('b').callTool(answer, { accepts }), { reason: 'expired' });
    assert.match(textOf(await pageOf('a').callTool(answer, { accepts })), /accept/);
  });
