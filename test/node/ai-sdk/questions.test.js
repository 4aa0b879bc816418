// A server's question in a chat: out on the chat's stream, and back through the handler of any instance.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MemoryStore } from '../../../src/core/store/call-store.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { chatBackend, openChat } from '../support/chat.js';
import { fakeAdapter, harmless, textOf } from '../support/fake-adapter.js';
import { until } from '../support/until.js';

const callTool = async ({ arguments: { ask }, inputResponses }) =>
  inputResponses
    ? { content: [{ type: 'text', text: `${ask} ${inputResponses.q.content.day}` }] }
    : {
        resultType: 'input_required',
        inputRequests: {
          q: {
            method: 'elicitation/create',
            params: {
              message: ask,
              requestedSchema: { type: 'object', properties: { day: { type: 'string' } } },
            },
          },
        },
      };

async function setUp(...asks) {
  const [store, adapter] = [
    new MemoryStore(1e6),
    fakeAdapter({ main: [harmless('book')] }, { callTool }),
  ];
  const userOf = (request) => request.headers.get('x-user');
  const authorize = (request) => !!userOf(request) || 'signed-out';
  const handler = createHandler({ adapter, callStore: store, userOf, authorize, onError() {} });
  const tab = openChat(chatBackend(adapter, { store, user: 'first' }));
  void tab.call(...asks.map((ask) => ['mcp_book', { ask }]));
  await until(() => tab.cards().filter((card) => card.toolQuestion).length === asks.length);
  async function answer({ id }, day, user = 'first') {
    const response = await handler(
      new Request('http://localhost/answer', {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'x-user': user },
        body: JSON.stringify({ id, answer: { action: 'accept', content: { day } } }),
      }),
    );
    return (await response.json()).error?.reason;
  }
  return { tab, answer, questions: tab.cards().map((card) => card.toolQuestion) };
}

test('two questions in one message each get their own answer, once', async () => {
  const { tab, answer, questions } = await setUp('Start?', 'End?');
  assert.deepEqual(
    questions.map(({ params }) => params.message),
    ['Start?', 'End?'],
  );
  await answer(questions[1], 'Friday');
  assert.equal(await answer(questions[1], 'Saturday'), undefined);
  await answer(questions[0], 'Monday');
  await tab.ended();
  assert.deepEqual(
    tab.cards().map(({ toolResult }) => textOf(toolResult)),
    ['Start? Monday', 'End? Friday'],
  );
});

test('only the user who was asked can answer', async () => {
  const { tab, answer, questions } = await setUp('When?');
  assert.equal(await answer(questions[0], 'Monday', 'second'), 'expired');
  assert.equal(await answer(questions[0], 'Monday', ''), 'signed-out');
  await answer(questions[0], 'Tuesday');
  await tab.ended();
  assert.equal(textOf(tab.cards()[0].toolResult), 'When? Tuesday');
});

test('Stop takes the question off its card, and closes it', async () => {
  const { tab, answer, questions } = await setUp('When?');
  await tab.chat.stop();
  await until(() => tab.cards()[0].toolCancelled);
  assert.equal(tab.cards()[0].toolQuestion, undefined);
  await until(async () => (await answer(questions[0], 'Monday')) === 'expired');
});

test('without a store, a question fails its call and does not wait', async () => {
  const tab = openChat(chatBackend(fakeAdapter({ main: [harmless('book')] }, { callTool })));
  await tab.call(['mcp_book', { ask: 'When?' }]);
  assert.match(tab.cards()[0].toolError, /^Server "main" asked for input/);
});
