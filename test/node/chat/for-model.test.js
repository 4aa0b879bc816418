// No result can make a provider refuse a request.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { toMessageParts, toModelMessages } from '../../../src/entries/ai-sdk.ts';
import { forModel } from '../../../src/entries/chat.ts';
import { chatBackend, openChat } from '../support/chat.js';
import { fakeAdapter, harmless } from '../support/fake-adapter.js';
import { GIF, imageBlock, png } from '../support/images.js';

const text = (value) => ({ type: 'text', text: value });
const cardOf = (result, more) => ({ version: 1, id: 'c', tool: 't', result, ...more });
const told = (...content) => forModel(cardOf({ content }));
const imagesIn = ({ content }) => content.filter(({ type }) => type === 'image');
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

test('an image reaches the model only if every provider takes it, under its true type', () => {
  assert.deepEqual(told(imageBlock(png(), 'image/jpg')).content, [imageBlock()]);
  assert.equal(imagesIn(told(imageBlock(png(8000, 2)))).length, 1);
  for (const block of [
    imageBlock(png(1280, 9000)),
    imageBlock(png(1, 1, 4e6)),
    imageBlock(GIF, 'image/gif'),
    imageBlock(GIF),
    imageBlock('AAAA'),
    imageBlock('https://example.com/a.png'),
  ]) {
    const result = told(block);
    assert.deepEqual(imagesIn(result), []);
    assert.match(result.text, /left out/);
  }
});

test('the images of a request share one budget, in which the oldest give way', () => {
  const many = (count, data) => cardOf({ content: Array(count).fill(imageBlock(data)) });
  const counts = (cards) => forModel(cards).map((result) => imagesIn(result).length);
  assert.deepEqual(counts([many(15), many(15)]), [5, 15]);
  assert.deepEqual(counts([many(1, png(1, 1, 3e6)), many(30, png(1, 1, 3e6))]), [0, 3]);
});

test('so do its texts, and every result keeps its start', () => {
  const cards = [...'abcde'].map((letter) => cardOf({ content: [text(letter.repeat(200_000))] }));
  const results = forModel(cards);
  assert.equal(results[4].text, 'e'.repeat(200_000));
  assert.match(results[0].text, /^a{299}…\n\[The rest/);
  assert.ok(sum(results.map((result) => result.text.length)) < 302_000);
});

test('the errors of a request take their room from older results', () => {
  const failed = { version: 1, error: { message: 'e'.repeat(4_000) } };
  const cards = [cardOf({ content: [text('a'.repeat(200_000))] }), ...Array(50).fill(failed)];
  assert.ok(sum(forModel(cards).map((result) => result.text.length)) < 301_000);
});

test('structured data reaches the model unless a text repeats it, or an app is to show it', () => {
  const orders = { orders: [{ id: 1 }, { id: 2 }] };
  const textFor = (said, structuredContent, more) =>
    forModel(cardOf({ content: [text(said)], structuredContent }, more)).text;
  assert.equal(textFor('Found 2.', orders), `Found 2.\n${JSON.stringify(orders)}`);
  assert.equal(textFor('Found 2.', orders, { hasApp: true }), 'Found 2.');
  for (const [said, data] of [
    [JSON.stringify(orders, null, 2), orders],
    ['Sunny', { result: 'Sunny' }],
    ['[1, 2]', { result: [1, 2] }],
  ])
    assert.equal(textFor(said, data), said);
  const content = orders.orders.map((order) => text(JSON.stringify(order)));
  const list = cardOf({ content, structuredContent: { result: orders.orders } });
  assert.equal(forModel(list).text, '{"id":1}\n{"id":2}');
});

test('any JSON gives a text that is well-formed and not empty', () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom({ toString: 0 }, '\ud83d', 'text', 'image', 'resource', 'resource_link'),
  );
  const fields = (names, value = odd) =>
    fc.record(Object.fromEntries(names.map((name) => [name, value])), { requiredKeys: [] });
  const inner = fields(['uri', 'text', 'message', 'reason', 'effect']);
  const names = ['type', 'text', 'name', 'uri', 'data', 'mimeType', 'resource', 'annotations'];
  const content = fc.array(fields(names, fc.oneof(odd, inner)));
  const card = fc.record(
    {
      version: fc.constantFrom(1, 1, 1, 2),
      result: fc.record({ content, structuredContent: odd }),
      error: inner,
      stopped: inner,
    },
    { requiredKeys: ['version'] },
  );
  const property = fc.property(fc.oneof(card, card, odd), (value) =>
    [forModel(value)].flat().every(({ text }) => text && text.isWellFormed()),
  );
  fc.assert(property, { seed: 26, numRuns: 2_000 });
});

function sizeOf(prompt) {
  const json = JSON.stringify(prompt);
  return { chars: json.length, images: json.split('"mediaType"').length - 1 };
}

test('with the AI SDK, the results of one step and of earlier turns fit one request', async () => {
  const callTool = async ({ arguments: { letter } }) => ({
    content: [text(letter.repeat(200_000)), ...Array(8).fill(imageBlock())],
  });
  const backend = chatBackend(fakeAdapter({ main: [harmless('t')] }, { callTool }));
  const tab = openChat(backend);
  for (const letters of ['abcde', 'f', 'g', '']) {
    await tab.call(...[...letters].map((letter) => ['mcp_t', { letter }]));
    const { chars, images } = sizeOf(backend.prompt());
    assert.ok(chars < 320_000 && images <= 20, `${chars} characters and ${images} images`);
  }
  const outputs = backend.results().map(({ output }) => JSON.stringify(output));
  assert.match(outputs.at(-1), /g{200000}/);
  assert.doesNotMatch(outputs[0], /a{300}/);
});

test("an app's messages and contexts are within that budget too", async () => {
  const content = [
    text('x'.repeat(1e6)),
    imageBlock(png(9000, 1)),
    ...Array(30).fill(imageBlock()),
  ];
  const message = { id: 'm', role: 'user', parts: toMessageParts(content) };
  const contexts = [{ content }, { content }];
  const prompt = await toModelMessages([message, message], { tools: {}, contexts });
  const { chars, images } = sizeOf(prompt);
  assert.ok(chars < 220_000 && images <= 20, `${chars} characters and ${images} images`);
  assert.ok(!JSON.stringify(prompt).includes(png(9000, 1)));
});

test("an app's words count as they are quoted, also against the results of the request's own steps", async () => {
  const contexts = [{ content: [text('<'.repeat(200_000))] }];
  const callTool = async () => ({ content: [text('r'.repeat(200_000))] });
  const backend = chatBackend(fakeAdapter({ main: [harmless('t')] }, { callTool }), {
    convert: (messages, options) => toModelMessages(messages, { ...options, contexts }),
  });
  await openChat(backend).call(['mcp_t']);
  const texts = backend.prompt().flatMap(({ content }) => content);
  const chars = sum(texts.map((part) => (part.text ?? part.output?.value ?? '').length));
  assert.ok(chars > 290_000 && chars < 302_000, `${chars} characters`);
});

test("the images in a user's messages take their room from the request's own results", async () => {
  const image = png(1, 1, 3e6);
  const callTool = async () => ({ content: Array(3).fill(imageBlock(image)) });
  const backend = chatBackend(fakeAdapter({ main: [harmless('t')] }, { callTool }));
  const file = { type: 'file', mediaType: 'image/png', url: `data:image/png;base64,${image}` };
  await openChat(backend).chat.sendMessage({ parts: [text('[["mcp_t"]]'), file, file] });
  assert.equal(sizeOf(backend.prompt()).images, 3);
});
