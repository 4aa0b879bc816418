// Chats store the message parts that `toTools` writes, so those of a release must keep opening.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { convertToModelMessages, generateText, validateUIMessages } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { frameProps, toModelMessages, toTools } from 'mcp-web-components/ai-sdk';
import { chatCatalog } from '../../release/01a3055/chat-catalog.js';
import { assertReleased } from '../../release/wire.js';
import { png } from '../support/images.js';

// The file has three zero bytes in place of a photo, which no provider would take for one.
const STORED = JSON.parse(
  readFileSync(
    new URL('../../release/01a3055/chat-parts.json', import.meta.url),
    'utf8',
  ).replaceAll('"AAAA"', `"${png()}"`),
);
/** JSON has no `undefined`, so a stored row leaves these out when they have no value. */
const NO_PROPS = {
  server: undefined,
  resourceUri: undefined,
  toolInputPartial: undefined,
  toolInput: undefined,
  approvalId: undefined,
  toolProgress: undefined,
  toolResult: undefined,
  toolError: undefined,
  toolCancelled: undefined,
};

/** Goes on with a chat that ends with `part`, as the chat example of 01a3055 did. */
async function continueChat(t, part, deferred) {
  const { catalog, calls } = await chatCatalog();
  t.after(() => catalog.close());
  const tools = toTools(catalog, { deferred });
  const stored = [
    { id: 'u', role: 'user', parts: [{ type: 'text', text: 'Go' }] },
    { id: 'a', role: 'assistant', parts: [structuredClone(part)] },
  ];
  const valid = await validateUIMessages({ messages: stored, tools });
  const messages = await convertToModelMessages(valid, { tools, ignoreIncompleteToolCalls: true });
  const usage = { inputTokens: {}, outputTokens: {} };
  const model = new MockLanguageModelV4({
    doGenerate: { content: [], finishReason: { unified: 'stop' }, usage, warnings: [] },
  });
  await generateText({ model, tools, messages });
  return { calls, messages, seen: JSON.stringify(model.doGenerateCalls[0].prompt) };
}

describe('a chat that 01a3055 stored', () => {
  for (const [name, { part, props, forModel }] of Object.entries(STORED)) {
    const deferred = name.startsWith('deferred');

    test(`shows the same card for ${name}`, () =>
      assertReleased(frameProps(part), { ...NO_PROPS, ...props }));

    if (part.state === 'approval-responded') {
      test(`runs the tool once after ${name}`, async (t) => {
        const { calls, seen } = await continueChat(t, part, deferred);
        assertReleased(calls, [{ server: 'shop', name: 'empty_cart', arguments: props.toolInput }]);
        assert.match(seen, /Emptied/);
      });
    } else {
      test(`goes on, and runs nothing again, after ${name}`, async (t) => {
        const { calls, messages, seen } = await continueChat(t, part, deferred);
        assert.deepEqual(calls, []);
        assert.doesNotMatch(seen, /PRIVATE/);
        if (forModel) assertReleased(messages.at(-1).content.at(-1).output, forModel);
      });
    }
  }
});

// Each row has a `part` that b6d3cc0 wrote, the `props` that it gave, and what it made `forModel`.
describe('a chat that b6d3cc0 stored', () => {
  const file = new URL('../../release/b6d3cc0/chat-parts.json', import.meta.url);
  for (const [name, { part, props, forModel }] of Object.entries(JSON.parse(readFileSync(file)))) {
    test(`shows the same card for ${name}`, () =>
      assertReleased(frameProps(part), { ...NO_PROPS, ...props }));

    test(`goes on after ${name}`, async (t) => {
      const { catalog } = await chatCatalog();
      t.after(() => catalog.close());
      const tools = toTools(catalog, { deferred: name.startsWith('deferred') });
      const stored = [{ id: 'a', role: 'assistant', parts: [part] }];
      const [{ output }] = (await toModelMessages(stored, { tools })).at(-1).content;
      if (forModel) assert.deepEqual(output, forModel);
      else assert.match(output.value, /may have run/);
    });
  }
});
