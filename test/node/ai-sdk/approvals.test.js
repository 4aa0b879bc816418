// An approval means one run of what its card showed, and an unfinished call is told as it is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convertToModelMessages } from 'ai';
import { toTools } from '../../../src/entries/ai-sdk.ts';
import { errorFor } from '../../../src/core/errors.ts';
import { ToolCatalog } from '../../../src/entries/index.ts';
import { memoryStore } from '../../../src/entries/server.ts';
import { chatBackend, openChat } from '../support/chat.js';
import { fakeAdapter, harmless, textOf, tool } from '../support/fake-adapter.js';
import { deferred, until } from '../support/until.js';

const deploy = () =>
  tool('deploy', '', { title: 'Deploy', annotations: { destructiveHint: true } });

for (const isDeferred of [false, true]) {
  const mode = isDeferred ? 'deferred' : 'direct';
  const DEPLOY = isDeferred ? ['call_tool', { name: 'mcp_deploy' }] : ['mcp_deploy'];

  async function asked(overrides, options) {
    const servers = { staging: [deploy()], prod: [] };
    const adapter = fakeAdapter(servers, overrides);
    const backend = chatBackend(adapter, { deferred: isDeferred, ...options });
    const tab = openChat(backend);
    await tab.call(DEPLOY);
    return { servers, adapter, backend, tab, card: () => tab.cards()[0] };
  }

  for (const [change, next] of Object.entries({
    'only another server has a tool of that name': { staging: [], prod: [deploy()] },
    'its tool has gone': { staging: [] },
    'its alias has changed': { prod: [deploy()] },
  }))
    test(`${mode}: an approval runs nothing when ${change}, and the chat goes on`, async () => {
      const { servers, adapter, backend, tab, card } = await asked();
      Object.assign(servers, next);
      await tab.answer(card());
      await tab.ended();
      assert.match(card().toolError.message, /gone or changed.*did not run/);
      assert.match(backend.results()[0].output.reason, /gone or changed.*did not run/);
      await tab.call();
      assert.match(backend.results()[0].output.value, /gone or changed.*did not run/);
      assert.deepEqual([adapter.calls, tab.chat.error], [[], undefined]);
    });

  test(`${mode}: an approval that two tabs give on two instances runs once`, async () => {
    const store = memoryStore();
    const { adapter, tab, card } = await asked({}, { store });
    const second = openChat(
      chatBackend(adapter, { deferred: isDeferred, store }),
      tab.chat.messages,
    );
    await Promise.all([tab.answer(card()), second.answer(second.cards()[0])]);
    await Promise.all([tab.ended(), second.ended()]);
    assert.equal(adapter.calls.length, 1);
    const texts = [card(), second.cards()[0]].map(({ toolResult }) => textOf(toolResult)).sort();
    assert.match(texts[0], /^The tool has run/);
    assert.equal(texts[1], 'staging/deploy');
  });

  for (const [first, later] of [
    [true, false],
    [false, true],
  ])
    test(`${mode}: after ${first ? 'Allow' : 'Deny'} in one tab, the other tab's answer changes nothing`, async () => {
      const { adapter, backend, tab, card } = await asked();
      const second = openChat(backend, tab.chat.messages);
      await tab.answer(card(), first);
      await until(() => backend.results().length && tab.chat.status === 'ready');
      const turns = backend.model.doStreamCalls.length;
      await second.answer(second.cards()[0], later);
      await until(
        () => backend.model.doStreamCalls.length > turns && second.chat.status === 'ready',
      );
      const { toolResult, toolError } = second.cards()[0];
      const truth = first ? /^The tool has run/ : /did not approve.*did not run/;
      assert.match(toolError?.message ?? textOf(toolResult), truth);
      assert.match(backend.results()[0].output.value, truth);
      await second.call();
      assert.match(backend.results()[0].output.value, truth);
      assert.equal(adapter.calls.length, Number(first));
    });

  test(`${mode}: a tab that moves on tells its model what another tab has allowed`, async () => {
    const { backend, tab, card } = await asked();
    const second = openChat(backend, tab.chat.messages);
    await tab.answer(card());
    await tab.ended();
    await second.call();
    assert.match(backend.results()[0].output.value, /^The tool has run/);
  });

  test(`${mode}: an approval that the login has refused did not run, for the card and the model`, async () => {
    const { adapter, backend, tab } = await asked({}, { store: memoryStore() });
    const refused = Object.assign(new Error('Sign in first.'), { statusCode: 401 });
    const transport = { sendMessages: () => Promise.reject(refused) };
    const second = openChat(transport, tab.chat.messages);
    await second.answer(second.cards()[0]);
    await until(() => second.cards()[0].toolEffect === 'not-sent');
    await openChat(backend, second.chat.messages).call();
    assert.match(backend.results()[0].output.value, /did not run/);
    assert.deepEqual(adapter.calls, []);
  });

  test(`${mode}: one user's approval runs nothing for another, also without toModelMessages`, async () => {
    const [adapter, store] = [fakeAdapter({ main: [deploy()] }), memoryStore()];
    const options = { deferred: isDeferred, store, convert: convertToModelMessages };
    const first = openChat(chatBackend(adapter, { ...options, user: 'a' }));
    await first.call(DEPLOY);
    const tab = openChat(chatBackend(adapter, { ...options, user: 'b' }), first.chat.messages);
    await tab.answer(tab.cards()[0]);
    await tab.ended();
    assert.match(tab.cards()[0].toolError, /another user.*did not run/);
    assert.deepEqual(adapter.calls, []);
  });

  test(`${mode}: after Allow and Stop, the card and the model learn that it may have run`, async () => {
    const started = deferred();
    const callTool = () => (started.resolve(), deferred().promise);
    const { backend, tab, card } = await asked({ callTool });
    const beforeAnyChunk = structuredClone(tab.chat.messages);
    await tab.answer(card());
    assert.equal(card().toolCancelled, undefined);
    await started.promise;
    await card().handlers.cancel();
    await until(() => tab.chat.status === 'ready');

    const part = beforeAnyChunk.at(-1).parts.at(-1);
    Object.assign(part, { state: 'approval-responded' }).approval.approved = true;
    part.approval.id = 'given before a reload';
    for (const each of [tab, openChat(backend, beforeAnyChunk)]) {
      assert.equal(each.cards()[0].toolEffect, 'may-have-run');
      await each.call();
      assert.match(backend.results()[0].output.value, /may have run/);
    }
  });

  test(`${mode}: an approval from before there was a secret runs nothing, and its turn goes on`, async () => {
    const { adapter, tab } = await asked({}, { secret: null });
    const later = openChat(chatBackend(adapter, { deferred: isDeferred }), tab.chat.messages);
    await later.answer(later.cards()[0]);
    await later.ended();
    assert.match(later.cards()[0].toolError.message, /too old.*did not run/);
    assert.deepEqual([adapter.calls, later.chat.error], [[], undefined]);
  });

  test(`${mode}: the card of a call that has run has its tool's title`, async () => {
    const { tab, card } = await asked();
    await tab.answer(card());
    await tab.ended();
    assert.deepEqual([card().toolTitle, !!card().toolResult], ['Deploy', true]);
  });

  test(`${mode}: an approval is withdrawn when the chat moves on`, async () => {
    const { backend, tab, card } = await asked();
    await tab.call();
    const { approvalId, toolCancelled, toolEffect } = card();
    assert.deepEqual([approvalId, toolEffect], [undefined, 'not-sent']);
    assert.match(toolCancelled, /withdrawn/);
    assert.match(backend.results()[0].output.value, /withdrawn.*did not run/);
  });
}

test('a title changes nothing in the input of call_tool, which stored chats must read the same', async () => {
  const tab = openChat(chatBackend(fakeAdapter({ main: [deploy()] }), { deferred: true }));
  await tab.call(['search_tools', { query: 'deploy' }], ['call_tool', { name: 'mcp_deploy' }]);
  assert.equal(tab.cards()[0].toolTitle, 'Search tools');
  assert.deepEqual(tab.parts()[1].input.resolved, {
    server: 'main',
    name: 'deploy',
    hasApp: false,
  });
});

test('an approval whose arguments were changed in the browser runs nothing', async (t) => {
  t.mock.method(console, 'error', () => {});
  const adapter = fakeAdapter({ main: [deploy()] });
  const backend = chatBackend(adapter);
  const first = openChat(backend);
  await first.call(['mcp_deploy', { to: 'staging' }]);
  const tab = openChat(
    backend,
    JSON.parse(JSON.stringify(first.chat.messages).replaceAll('staging', 'prod')),
  );
  await tab.answer(tab.cards()[0]);
  await until(() => tab.chat.error);
  await tab.call();
  assert.deepEqual([adapter.calls, tab.chat.status], [[], 'ready']);
});

test('an approval runs nothing while its store is down', async (t) => {
  t.mock.method(console, 'error', () => {});
  const adapter = fakeAdapter({ main: [deploy()] });
  const down = () => Promise.reject(new Error('private address'));
  const store = { add: down, set: down, get: down };
  const tab = openChat(chatBackend(adapter, { store }));
  await tab.call(['mcp_deploy']);
  await tab.answer(tab.cards()[0]);
  await tab.ended();
  assert.equal(
    tab.cards()[0].toolError,
    'The approval could not be recorded, so this request ran nothing.',
  );
  assert.deepEqual(adapter.calls, []);
});

test("a tab that met a failing store learns later of another tab's run", async (t) => {
  t.mock.method(console, 'error', () => {});
  const store = memoryStore();
  const backend = chatBackend(fakeAdapter({ main: [deploy()] }), { store });
  const first = openChat(backend);
  await first.call(['mcp_deploy']);
  const second = openChat(backend, first.chat.messages);
  await first.answer(first.cards()[0]);
  await first.ended();
  const get = t.mock.method(store, 'get', () => Promise.reject(new Error('down')));
  await second.answer(second.cards()[0]);
  await second.ended();
  assert.ok(second.cards()[0].toolTicket);
  get.mock.restore();
  await second.call();
  assert.match(backend.results()[0].output.value, /^The tool has run/);
});

test('several calls and approvals in one message each get their own outcome', async () => {
  const adapter = fakeAdapter({ main: [deploy(), harmless('look')] });
  const backend = chatBackend(adapter);
  const tab = openChat(backend);
  await tab.call(['mcp_deploy', { n: 1 }], ['mcp_look'], ['mcp_deploy', { n: 2 }]);
  await tab.answer(tab.cards()[0]);
  assert.match(tab.cards()[0].toolProgress.message, /other approvals/);
  assert.equal(tab.cards()[0].toolEffect, 'not-sent');
  await tab.answer(tab.cards()[2], false);
  await tab.ended();
  await until(() => backend.results().length === 3);
  assert.deepEqual(
    adapter.calls.map((call) => [call.name, call.arguments]),
    [
      ['look', {}],
      ['deploy', { n: 1 }],
    ],
  );
  assert.equal(tab.cards()[2].toolError.reason, 'declined');
});

test('Cancel takes back an approval that waits for another', async () => {
  const adapter = fakeAdapter({ main: [deploy()] });
  const backend = chatBackend(adapter);
  const tab = openChat(backend);
  await tab.call(['mcp_deploy', { n: 1 }], ['mcp_deploy', { n: 2 }]);
  await tab.answer(tab.cards()[0]);
  await tab.cards()[0].handlers.cancel();
  await tab.answer(tab.cards()[1], false);
  await until(() => backend.results().length === 2 && tab.chat.status === 'ready');
  const { toolError, toolEffect } = tab.cards()[0];
  assert.deepEqual([adapter.calls, toolError, toolEffect], [[], undefined, 'not-sent']);
  assert.match(backend.results()[0].output.value, /cancelled.*did not run/);
});

test('a tool that loses its hint before its call starts does not run unasked', async () => {
  const servers = { main: [harmless('look')] };
  const adapter = fakeAdapter(servers);
  const catalog = new ToolCatalog(adapter);
  await catalog.refresh();
  const { mcp_look: look } = toTools(catalog);
  assert.equal(await look.needsApproval({}, { toolCallId: 'c' }), false);
  servers.main = [tool('look')];
  await catalog.refresh();
  catalog.close();
  const outputs = look.execute({}, { toolCallId: 'c' });
  await outputs.next();
  await assert.rejects(outputs.next(), /changed since.*did not run/);
  assert.deepEqual(adapter.calls, []);
});

test('a Stop leaves no approval beside the stopped call waiting for ever', async () => {
  const servers = { main: [deploy(), harmless('look')] };
  const backend = chatBackend(fakeAdapter(servers, { callTool: () => deferred().promise }));
  const tab = openChat(backend);
  void tab.call(['mcp_deploy'], ['mcp_deploy'], ['mcp_look']);
  await until(() => tab.parts()[2]?.preliminary);
  await tab.answer(tab.cards()[0]);
  await tab.chat.stop();
  assert.deepEqual(
    tab.cards().map(({ approvalId, toolEffect }) => approvalId ?? toolEffect),
    ['not-sent', 'not-sent', 'may-have-run'],
  );
  await tab.call();
  assert.deepEqual(
    backend.results().map(({ output }) => /may have run|did not run/.exec(output.value)[0]),
    ['did not run', 'did not run', 'may have run'],
  );
});

test('a sign-in that ends during a call, or between turns, reaches the card as signed-out', async () => {
  const signedOut = () => Promise.reject(errorFor('signed-out', 'Sign in again.'));
  const servers = { main: [harmless('look')] };
  const backend = chatBackend(fakeAdapter(servers, { callTool: signedOut }), { user: 'a' });
  const tab = openChat(backend);
  await tab.call(['mcp_look']);
  servers.main = signedOut;
  await tab.call(['sign_in_main']);
  assert.deepEqual(
    tab.cards().map(({ server, toolError }) => [server, toolError.reason]),
    [
      ['main', 'signed-out'],
      ['main', 'signed-out'],
    ],
  );
  for (const { output } of backend.results()) assert.match(output.value, /^Sign in again/);
});
