// A schema's cost is judged by what is counted here, from outside: each look at the schema, and the
// size of all that is made from it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { providerSchema } from '../../../src/chat/provider-schema.ts';
import { exampleArguments } from '../../../src/core/schema/example.ts';
import { extraOf, itemOf, propertiesOf, shapeOf } from '../../../src/core/schema/shape.ts';
import { MULTIPLYING_SCHEMAS, many, named, ref } from '../support/large-schemas.js';

const MAX_LOOKS = 1_500_000;
const MAX_PARTS = 300_000;
const MAX_EXAMPLE_CHARS = 2_000_000;

/** The schema behind a proxy that throws once it has been looked at too often. */
function watched(schema) {
  let looks = 0;
  const proxies = new WeakMap();
  const count = (more) => assert.ok((looks += more) < MAX_LOOKS, 'too many looks at the schema');
  const traps = {
    get: (target, key) => (count(1), wrap(target[key])),
    ownKeys: (target) => (count(Object.keys(target).length), Reflect.ownKeys(target)),
  };
  function wrap(value) {
    if (typeof value !== 'object' || !value) return value;
    if (!proxies.has(value)) proxies.set(value, new Proxy(value, traps));
    return proxies.get(value);
  }
  return wrap(schema);
}

/** Opens every part, as a user of the catalog's tree could. */
function openAll(schema) {
  const shapes = new Set([shapeOf(schema)]);
  let parts = 0;
  for (const shape of shapes) {
    const properties = propertiesOf(shape).map((each) => each.shape);
    parts += 1 + shape.choices.length + shape.branches.length + properties.length;
    assert.ok(parts < MAX_PARTS, 'too many parts');
    for (const each of [...shape.branches, ...properties, itemOf(shape, 0), extraOf(shape)])
      shapes.add(each);
  }
  return shapes;
}

function assertBounded(schema) {
  const shapes = openAll(watched(schema));
  assert.ok(JSON.stringify(exampleArguments(watched(schema))).length < MAX_EXAMPLE_CHARS);
  assert.ok(JSON.stringify(providerSchema(watched(schema)) ?? {}).length <= 200_000);
  return [...shapes].some(({ fault }) => fault?.reason === 'complex');
}

for (const [name, schema] of Object.entries(MULTIPLYING_SCHEMAS))
  test(`${name} takes bounded work`, () => void assertBounded(schema));

test('any wide, deep or self-referring schema takes bounded work', () => {
  const width = fc.constantFrom(1, 2, 30, 400);
  const target = fc.nat(5).map(ref);
  const keywords = fc.oneof(
    fc
      .tuple(fc.constantFrom('allOf', 'anyOf', 'oneOf'), width, fc.oneof(target, fc.constant({})))
      .map(([key, count, part]) => ({ [key]: many(count, () => ({ ...part, title: 't' })) })),
    fc.tuple(width, target).map(([count, part]) => named(count, () => ({ ...part, title: 't' }))),
    fc
      .tuple(fc.nat(150), target)
      .map(([depth, part]) => many(depth).reduce((inner) => ({ anyOf: [inner, {}] }), part)),
    target,
    target.map((items) => ({ items, type: ['array', 'object', 'string'] })),
    width.map((count) => ({ enum: many(count, (i) => i) })),
    fc.constantFrom('description', 'default').map((key) => ({ [key]: 'x'.repeat(50_000) })),
  );
  const definition = fc
    .array(keywords, { minLength: 1, maxLength: 3 })
    .map((all) => Object.assign({}, ...all));
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(definition, { minLength: 6, maxLength: 6 }), (definitions) => {
      outcomes.add(assertBounded({ $defs: { ...definitions }, ...named(6, ref) }));
    }),
    { seed: 1, numRuns: 40, endOnFailure: true },
  );
  assert.equal(outcomes.size, 2, 'some are read whole, and some are cut short');
});

test('a field that is too complex keeps its words, and spoils no other', () => {
  const bad = { ...MULTIPLYING_SCHEMAS['oneOf beside anyOf'], description: 'Bad.' };
  const properties = { bad, good: { anyOf: [{ type: 'string' }, { type: 'null' }] } };
  const [first, second] = propertiesOf(shapeOf({ properties })).map(({ shape }) => shape);
  assert.deepEqual(
    [first.kind, first.fault.reason, first.schema.description],
    ['any', 'complex', 'Bad.'],
  );
  assert.equal(second.kind, 'string');
  assert.equal(providerSchema(bad), undefined);
});

test('large schemas that do not multiply are read whole', () => {
  const description = 'A sentence of the length that real fields have, or a little more than that.';
  const $defs = { address: named(30, () => ({ type: 'string', description })) };
  for (const schema of [
    named(1_500, () => ({ anyOf: [{ type: 'string' }, { type: 'null' }], description })),
    { $defs, ...named(500, () => ref('address')) },
    { $defs, ...named(300, () => ({ ...ref('address'), description })) },
    named(1, () => ({ oneOf: many(2_000, (i) => ({ const: `c${i}`, title: `City ${i}` })) })),
    named(1, () => ({ enum: many(20_000, (i) => `code-${i}`) })),
  ])
    assert.equal(assertBounded(schema), false);
});
