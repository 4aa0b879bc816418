// An approval means one run of what its card showed, and an unfinished call is told as it is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MemoryStore } from '../../../src/adapters/http/call-store.ts';
import { errorFor } from '../../../src/core/errors.ts';
import { chatBackend, openChat } from '../support/chat.js';
import { fakeAdapter, tool } from '../support/fake-adapter.js';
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
    const store = new MemoryStore(1e6);
    const { adapter, tab, card } = await asked({}, { store });
    const second = openChat(
      chatBackend(adapter, { deferred: isDeferred, store }),
      tab.chat.messages,
    );
    await Promise.all([tab.answer(card()), second.answer(second.cards()[0])]);
    await Promise.all([tab.ended(), second.ended()]);
    assert.equal(adapter.calls.length, 1);
    const errors = [card(), second.cards()[0]].flatMap(({ toolError }) => toolError ?? []);
    assert.equal(errors.length, 1);
    assert.match(errors[0], /^This approval has been used before.*may have run/);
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
  const store = { add: () => Promise.reject(new Error('private address')) };
  const tab = openChat(chatBackend(adapter, { store }));
  await tab.call(['mcp_deploy']);
  await tab.answer(tab.cards()[0]);
  await tab.ended();
  assert.equal(
    tab.cards()[0].toolError,
    'The approval could not be recorded. The tool did not run.',
  );
  assert.deepEqual(adapter.calls, []);
});

test('several calls and approvals in one message each get their own outcome', async () => {
  const adapter = fakeAdapter({ main: [deploy(), tool('look')] });
  const backend = chatBackend(adapter);
  const tab = openChat(backend);
  await tab.call(['mcp_deploy', { n: 1 }], ['mcp_look'], ['mcp_deploy', { n: 2 }]);
  await tab.answer(tab.cards()[0]);
  assert.match(tab.cards()[0].toolProgress.message, /other approvals/);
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

test('a Stop leaves no approval beside the stopped call waiting for ever', async () => {
  const servers = { main: [deploy(), tool('look')] };
  const backend = chatBackend(fakeAdapter(servers, { callTool: () => deferred().promise }));
  const tab = openChat(backend);
  void tab.call(['mcp_deploy'], ['mcp_deploy'], ['mcp_look']);
  await until(() => tab.parts()[2]?.preliminary);
  await tab.answer(tab.cards()[0]);
  await tab.chat.stop();
  assert.deepEqual(
    tab.cards().map(({ approvalId, toolEffect }) => approvalId ?? toolEffect),
    ['may-have-run', 'not-sent', 'may-have-run'],
  );
  await tab.call();
  assert.deepEqual(
    backend.results().map(({ output }) => /may have run|did not run/.exec(output.value)[0]),
    ['may have run', 'did not run', 'may have run'],
  );
});

test('a sign-in that ends during a call, or between turns, reaches the card as signed-out', async () => {
  const signedOut = () => Promise.reject(errorFor('signed-out', 'Sign in again.'));
  const servers = { main: [tool('look')] };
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
