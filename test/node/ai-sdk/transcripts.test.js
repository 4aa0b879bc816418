// Whatever a chat has stored, and whichever tools exist now, the next turn reaches the model.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { jsonSchema } from 'ai';
import fc from 'fast-check';
import { appTextOf, toMessageParts, toModelMessages } from '../../../src/entries/ai-sdk.ts';
import { chatBackend, openChat } from '../support/chat.js';
import { fakeAdapter, harmless, tool } from '../support/fake-adapter.js';

const RELEASED = Object.values(
  JSON.parse(
    readFileSync(new URL('../../release/01a3055/chat-parts.json', import.meta.url), 'utf8'),
  ),
).map(({ part }) => part);
const NAMES = ['cart', 'photo', 'stock', 'track', 'empty_cart'];
const say = (text) => ({ id: 'u', role: 'user', parts: [{ type: 'text', text }] });
const reply = (...parts) => ({ id: 'a', role: 'assistant', parts });
const cartResult = RELEASED.find((part) => part.type === 'tool-mcp_cart' && part.output?.result);

const toolsOfServer = fc
  .tuple(fc.subarray(NAMES), fc.boolean())
  .map(([names, hasApp]) =>
    names.map((name) => tool(name, '', hasApp && { _meta: { ui: { resourceUri: 'ui://a' } } })),
  );
const steps = fc.array(fc.array(fc.constantFrom(...RELEASED), { maxLength: 3 }), { maxLength: 2 });

// The process remembers each approval, so no two runs may share an id.
let count = 0;

function transcriptOf(turns) {
  const unique = (part) => ({
    ...structuredClone(part),
    toolCallId: `call-${++count}`,
    ...(part.approval && { approval: { ...part.approval, id: `approval-${count}` } }),
  });
  return turns.flatMap((turn) => [
    say('[]'),
    reply(...turn.flatMap((step) => [{ type: 'step-start' }, ...step.map(unique)])),
  ]);
}

/** The AI SDK sends no approval from a step in which another is open, or a call is under way. */
const holdsApprovalsBack = (step) =>
  step.some(({ state, preliminary }) => preliminary || /^input-|requested/.test(state));

function expectedOf({ state, preliminary, approval, output }, step) {
  if (approval?.approved === false) return /did not approve.*did not run/;
  if (state === 'input-streaming' || state === 'approval-requested') return /did not run/;
  if (state === 'approval-responded' && holdsApprovalsBack(step)) return /did not run/;
  if (state === 'output-error' || (output?.result && !preliminary)) return /^(?!.*was stopped)/;
  return /may have run/;
}

test('after any transcript and any change of tools, each call has one true result', async () => {
  const scenario = fc.record({
    turns: fc.array(steps, { minLength: 1, maxLength: 3 }),
    servers: fc.record({ shop: toolsOfServer, other: toolsOfServer }, { requiredKeys: [] }),
    deferred: fc.boolean(),
  });
  const property = fc.asyncProperty(scenario, async ({ turns, servers, deferred }) => {
    const adapter = fakeAdapter(servers);
    const backend = chatBackend(adapter, { deferred });
    const tab = openChat(backend, transcriptOf(turns));
    const stored = tab.parts();
    await tab.call();
    assert.deepEqual([tab.chat.error, adapter.calls], [undefined, []]);
    assert.doesNotMatch(JSON.stringify(backend.prompt()), /PRIVATE|_meta/);
    const results = backend.results();
    assert.deepEqual(
      results.map((each) => each.toolCallId),
      stored.map((each) => each.toolCallId),
    );
    const expected = turns.flat().flatMap((step) => step.map((part) => expectedOf(part, step)));
    for (const [i, { output }] of results.entries())
      assert.match(JSON.stringify(output), expected[i]);
  });
  await fc.assert(property, { seed: 22, numRuns: 150 });
});

test('an old call goes by the name that its tool has now, and never by that of another', async () => {
  for (const [servers, name] of [
    [{ shop: [tool('cart')], other: [tool('cart')] }, 'mcp_shop_cart'],
    [{ other: [tool('cart')] }, 'former_mcp_cart'],
    [{}, 'mcp_cart'],
  ]) {
    const backend = chatBackend(fakeAdapter(servers));
    await openChat(backend, [say('[]'), reply(cartResult)]).call();
    const [{ toolName, output }] = backend.results();
    assert.deepEqual([toolName, output.value], [name, 'Added']);
  }
});

test('a reply with no parts, and calls that the model got wrong, do not fail a later turn', async () => {
  const backend = chatBackend(fakeAdapter({ main: [tool('look')] }));
  const tab = openChat(backend, [say('[]'), reply()]);
  await tab.call(['mcp_gone'], ['mcp_look', ['not', 'an object']]);
  await tab.call();
  assert.deepEqual(
    [tab.chat.error, backend.results().map(({ output }) => output.type)],
    [undefined, ['error-text', 'error-text']],
  );
});

test("a product's own tools keep their results, and their unfinished calls get one", async () => {
  const tools = { weather: { inputSchema: jsonSchema({ type: 'object' }) } };
  const call = { type: 'tool-weather', input: {} };
  const parts = [
    { ...call, toolCallId: '1', state: 'output-available', output: { sky: 'blue' } },
    {
      ...call,
      toolCallId: '2',
      type: 'tool-gone',
      state: 'approval-requested',
      approval: { id: 'a' },
    },
  ];
  const [, , { content }] = await toModelMessages([say('Hi'), reply(...parts), say('And?')], {
    tools,
  });
  assert.deepEqual(content[0].output, { type: 'json', value: { sky: 'blue' } });
  assert.match(content[1].output.value, /withdrawn/);
});

test("an app's context stands before the user's last message", async () => {
  const contexts = { a: { structuredContent: { n: 1 } } };
  const messages = await toModelMessages([say('One'), say('Two')], { tools: {}, contexts });
  assert.deepEqual(
    messages.map(({ content }) => content[0].text.slice(0, 7)),
    ['One', 'Context', 'Two'],
  );
});

test('messages that are not a transcript are refused with the cause', async () => {
  await assert.rejects(toModelMessages(undefined, { tools: {} }), /array of messages/);
  await assert.rejects(toModelMessages([{ role: 'pilot', parts: [null] }], { tools: {} }), /role/);
});

for (const [name, content, expected] of [
  ['ends in half an emoji', [{ type: 'text', text: 'Hi \ud83d' }], /^Hi \ufffd$/],
  ['is only white space', [{ type: 'text', text: ' \n' }], /returned no text/],
  [
    'has an image that is not base64',
    [{ type: 'image', mimeType: 'image/png', data: 'data:,' }],
    /left out/,
  ],
  ['is too long for a model', [{ type: 'text', text: 'x'.repeat(1e6) }], /^x{199999}…\n\[The rest/],
])
  test(`a result that ${name} reaches the model in a form that providers take`, async () => {
    const backend = chatBackend(
      fakeAdapter({ main: [harmless('t')] }, { callTool: async () => ({ content }) }),
    );
    const tab = openChat(backend);
    for (const calls of [[['mcp_t']], []]) {
      await tab.call(...calls);
      assert.match(backend.results()[0].output.value, expected);
    }
    assert.deepEqual(tab.cards()[0].toolResult.content, content);
  });

test("an app's message reads back as the app's own words", () => {
  const parts = toMessageParts([{ type: 'text', text: 'Why <b>"this"</b>?' }]);
  assert.deepEqual([...parts, ...say('Hi').parts].map(appTextOf), [
    'Why <b>"this"</b>?',
    undefined,
  ]);
});
