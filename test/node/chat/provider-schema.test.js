// One schema that a provider refuses would fail the whole request, for every tool of every server.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { providerSchema } from '../../../src/chat/provider-schema.ts';
import { chatBackend, openChat } from '../support/chat.js';
import { fakeAdapter, tool } from '../support/fake-adapter.js';
import { providerProblems } from '../support/provider-rules.js';

const object = (properties, more) => ({ type: 'object', properties, ...more });
const TEXT = { type: 'string' };

test('a schema that providers take stays as it is', () => {
  const schema = object(
    {
      name: { ...TEXT, title: 'Name', description: 'Who.', minLength: 1, pattern: '^[a-z]+$' },
      size: { type: 'string', enum: ['s', 'm'], default: 's' },
      tags: { type: 'array', items: TEXT, maxItems: 3 },
      note: { anyOf: [{ ...TEXT, maxLength: 9 }, { type: 'null' }] },
    },
    { required: ['name'], additionalProperties: false },
  );
  assert.deepEqual(providerSchema(schema), schema);
});

/** Each has arguments that its server takes, and what the description must still say. */
const ODD = {
  'anyOf at its root': [
    object({ id: TEXT, path: TEXT }, { anyOf: [{ required: ['id'] }, { required: ['path'] }] }),
    { path: 'a' },
    /one of these forms: \{ id \(required\), path \}; or \{ id, path \(required\) \}/,
  ],
  'a union of objects at its root': [
    {
      oneOf: ['add', 'drop'].map((op) =>
        object({ op: { const: op }, [op]: TEXT }, { required: ['op', op] }),
      ),
    },
    { op: 'drop', drop: 'a' },
    /op = \\"drop\\" \(required\), drop \(required\)/,
  ],
  'allOf and not at its root': [
    { allOf: [object({ a: TEXT }), object({ b: TEXT })], not: { required: ['a', 'b'] } },
    { b: 'x' },
    /Also: \{\\"not/,
  ],
  'an array without items': [object({ list: { type: ['array', 'string'] } }), { list: [1, 'a'] }],
  'a tuple': [
    object({ at: { type: 'array', items: [{ type: 'number' }, TEXT] } }),
    { at: [1, 'a'] },
    /first items are, in order/,
  ],
  'a recursive reference': [
    object({ name: TEXT, child: { $ref: '#' } }),
    { child: { child: { child: { name: 'a' } } } },
    /form of an enclosing object/,
  ],
  'a reference that leads nowhere': [object({ a: { $ref: 'other.json' } }), { a: 1 }],
  'names that Anthropic refuses': [
    object({ $filter: TEXT, 城市: TEXT }, { required: ['城市'], additionalProperties: false }),
    { $filter: 'a', 城市: 'b' },
    /also needs the property \\"城市/,
  ],
  "draft 4's keywords and Python's types": [
    object(
      { n: { type: 'int', exclusiveMinimum: true, minimum: 0, required: true } },
      { required: ['m', 'm'] },
    ),
    { n: 1, m: 1 },
    /exclusiveMinimum/,
  ],
  'a pattern with lookahead': [
    object({ a: { ...TEXT, pattern: '^(?!x)' } }),
    { a: 'y' },
    /\(\?!x\)/,
  ],
  'half an emoji': [object({ a: { ...TEXT, description: 'Cut \ud83d' } }), {}, /Cut \ufffd/],
};

for (const [name, [original, args, words = /./]] of Object.entries(ODD))
  test(`a schema with ${name} is mended, and still allows its arguments`, () => {
    const schema = providerSchema(original);
    assert.deepEqual(providerProblems(schema), []);
    assert.ok(new Ajv({ strict: false }).validate(schema, args));
    assert.match(JSON.stringify(schema), words);
  });

test('any mixture of keywords and values gives a schema that providers take', () => {
  const { schema } = fc.letrec((tie) => {
    const some = fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), tie('schema'));
    const list = fc.oneof(fc.array(some, { maxLength: 3 }), some);
    const type = fc.constantFrom('object', 'array', 'string', 'integer', 'null', 'dict');
    const key = fc.constantFrom('a', 'b', '$c', '__proto__');
    const keywords = {
      type: fc.oneof(type, fc.array(type, { maxLength: 3 })),
      properties: fc.dictionary(key, some),
      required: fc.oneof(fc.array(key), fc.boolean()),
      $ref: fc.constantFrom('#', '#/properties/a', '#/nowhere'),
      ...Object.fromEntries(
        ['items', 'anyOf', 'oneOf', 'allOf', 'prefixItems'].map((name) => [name, list]),
      ),
      ...Object.fromEntries(
        [
          'additionalProperties',
          'enum',
          'const',
          'default',
          'minimum',
          'maxItems',
          'pattern',
          'description',
          'nullable',
        ].map((name) => [name, fc.jsonValue({ maxDepth: 1 })]),
      ),
    };
    const entry = fc.oneof(
      ...Object.entries(keywords).map(([name, value]) => value.map((each) => [name, each])),
    );
    return { schema: fc.array(entry, { maxLength: 5 }).map(Object.fromEntries) };
  });
  const property = fc.property(schema, (inner) => {
    for (const each of [inner, object({ a: inner })])
      assert.deepEqual(providerProblems(providerSchema(each)), []);
  });
  fc.assert(property, { seed: 22, numRuns: 1000 });
});

test('references that multiply are cut off, and a tool that is still too large is left out', async (t) => {
  const warn = t.mock.method(console, 'warn', () => {});
  const many = (count, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i}`, value(i)]));
  const $defs = many(30, (i) => object(many(10, () => ({ $ref: `#/$defs/p${i + 1}` }))));
  const tools = [
    tool('deep', 'x'.repeat(1e6), { inputSchema: { $ref: '#/$defs/p0', $defs } }),
    tool('wide', '', { inputSchema: object(many(3000, () => TEXT)) }),
    tool('wordy', '', { inputSchema: object({ a: { ...TEXT, description: 'x'.repeat(1e6) } }) }),
  ];
  const backend = chatBackend(fakeAdapter({ main: tools }));
  await openChat(backend).call();
  const [{ name, description, inputSchema }, ...others] = backend.model.doStreamCalls[0].tools;
  assert.deepEqual([name, providerProblems(inputSchema), others], ['mcp_deep', [], []]);
  assert.equal(description.length, 100_000);
  assert.match(warn.mock.calls[0].arguments[0], /"mcp_wide".*too large/);
});
