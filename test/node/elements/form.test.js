import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { shapeOf } from '../../../src/core/schema/shape.ts';
import { Draft, pathsOf } from '../../../src/browser/ui/form/draft.ts';
import { editorFor, toInstant, toLocalTime } from '../../../src/browser/ui/form/editors.ts';

const SEEDED = { seed: 3, numRuns: 500 };
const key = fc.oneof(
  fc.string({ maxLength: 3 }),
  fc.constantFrom('__proto__', 'constructor', 'a.b'),
);
const wire = (value) => JSON.parse(JSON.stringify(value));

/** A schema together with a value that it accepts. */
const { pair } = fc.letrec((tie) => ({
  pair: fc.oneof(
    { maxDepth: 3 },
    fc.string({ unit: 'binary' }).map((value) => [{ type: 'string' }, value]),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => [{ type: 'number' }, value]),
    fc.maxSafeInteger().map((value) => [{ type: 'integer', default: 1 }, value]),
    fc.boolean().map((value) => [{ type: 'boolean' }, value]),
    fc.jsonValue({ maxDepth: 1 }).map((value) => [{ enum: ['', 2, wire(value)] }, value]),
    fc.jsonValue({ maxDepth: 2 }).map((value) => [true, value]),
    tie('pair').map(([schema]) => [{ anyOf: [schema, { type: 'null' }] }, null]),
    fc
      .tuple(tie('pair'), tie('pair'))
      .map(([[other], [schema, value]]) => [{ anyOf: [other, schema] }, value]),
    fc
      .tuple(tie('pair'), fc.nat(3))
      .map(([[items, value], length]) => [{ type: 'array', items }, Array(length).fill(value)]),
    fc
      .tuple(tie('pair'), key)
      .map(([[schema, value], name]) => [
        { type: 'object', additionalProperties: schema },
        { [name]: value },
      ]),
    fc
      .uniqueArray(fc.tuple(key, tie('pair'), fc.boolean()), {
        selector: ([name]) => name,
        maxLength: 3,
      })
      .map((fields) => [
        {
          type: 'object',
          properties: Object.fromEntries(fields.map(([name, [schema]]) => [name, schema])),
        },
        Object.fromEntries(
          fields.filter(([, , given]) => given).map(([name, [, value]]) => [name, value]),
        ),
      ]),
  ),
}));

function throughFields(schema, value) {
  const draft = new Draft({ type: 'object', properties: { p: schema } });
  draft.setMode('json');
  draft.editJson(JSON.stringify({ p: value }));
  assert.ok(draft.setMode('form'));
  return draft;
}

test('a value that fits its schema is sent unchanged', () => {
  fc.assert(
    fc.property(pair, ([schema, value]) =>
      assert.deepEqual(throughFields(schema, value).submit(), wire({ p: value })),
    ),
    SEEDED,
  );
});

test('a value that fits no schema still comes back unchanged as JSON', () => {
  fc.assert(
    fc.property(pair, fc.jsonValue({ maxDepth: 3 }), ([schema], value) => {
      const draft = throughFields(schema, value);
      assert.ok(draft.setMode('json'));
      assert.deepEqual(JSON.parse(draft.json), wire({ p: value }));
    }),
    SEEDED,
  );
});

test('a schema that requires ever more of itself makes a bounded form', () => {
  const names = [...'abcdefghij'];
  const properties = Object.fromEntries(names.map((name) => [name, { $ref: '#' }]));
  const draft = new Draft({ type: 'object', properties, required: names });
  assert.ok(pathsOf(draft.root).size < 2_500);
  assert.equal(draft.submit(), undefined);
});

test('a draft keeps its values when the schema changes', () => {
  const draft = throughFields({ type: 'string' }, 'oak');
  draft.follow({ type: 'object', properties: { q: { type: 'integer' } } });
  assert.deepEqual(draft.submit(), { p: 'oak' });
});

const ORDERS = {
  type: 'object',
  required: ['tenant', 'note'],
  properties: {
    tenant: { type: 'string' },
    note: { type: ['string', 'null'] },
    limit: { type: 'integer', default: 20 },
    total: { type: 'number' },
    paid: { type: 'boolean' },
  },
};
const namesIn = (draft) => [...pathsOf(draft.root).values()].filter(Boolean);

test('a fixed argument has no field, is always sent, and cannot be replaced', () => {
  const draft = new Draft(ORDERS, { fixed: { tenant: 'acme' } });
  draft.fill({ tenant: 'other', note: 'x' });
  assert.deepEqual(namesIn(draft), ['note', 'limit', 'total', 'paid']);
  assert.deepEqual(draft.submit(), { tenant: 'acme', note: 'x', limit: 20 });
  draft.follow(ORDERS, { tenant: 'globex', limit: 5 });
  assert.deepEqual(draft.submit(), { tenant: 'globex', note: 'x', limit: 5 });
  draft.editJson('{"note":"x","tenant":"other"}');
  assert.equal(draft.submit(), undefined);
});

test('a fixed argument picks the branch of a union that it belongs to', () => {
  const branch = (kind) => ({ properties: { kind: { const: kind }, [kind]: { type: 'string' } } });
  const draft = new Draft({ oneOf: ['mail', 'phone'].map(branch) }, { fixed: { kind: 'phone' } });
  assert.deepEqual(namesIn(draft), ['phone']);
});

test("values from a link's query become the numbers and booleans that they spell exactly", () => {
  const draft = new Draft(ORDERS);
  draft.fill({ tenant: '007', total: '1.50', paid: 'false' });
  assert.deepEqual(draft.submit(), { tenant: '007', note: '', limit: 20, total: 1.5, paid: false });
  draft.fill({ total: '9007199254740993' });
  assert.equal(draft.submit(), undefined);
});

test('in a plain form, a blank required field is missing, or null where that is allowed', () => {
  const draft = new Draft(ORDERS, { isPlain: true });
  assert.deepEqual([...draft.read().issues.values()], [['missing']]);
  draft.fill({ tenant: 'acme' });
  assert.deepEqual(draft.submit(), { tenant: 'acme', note: null, limit: 20 });
});

test('a time comes back from its picker as the same instant, in any time zone', (t) => {
  const { TZ } = process.env;
  t.after(() => (TZ === undefined ? delete process.env.TZ : (process.env.TZ = TZ)));
  process.env.TZ = 'Asia/Kathmandu';
  assert.equal(toLocalTime('2030-03-04T10:30:00Z'), '2030-03-04T16:15');
  const slot = { name: 'at', shape: shapeOf({ type: 'string', format: 'date-time' }) };
  const times = fc.date({ min: new Date('0002'), max: new Date('9998'), noInvalidDate: true });
  fc.assert(
    fc.property(times, (time) => {
      assert.equal(editorFor(slot, time.toISOString()), 'datetime-local');
      assert.deepEqual(new Date(toInstant(toLocalTime(time.toISOString()))), time);
    }),
    SEEDED,
  );
  for (const text of ['2030-03-04T10:30:00', '2030-02-30T10:30:00Z', '2030-03-04T10:30:00.0001Z'])
    assert.equal(editorFor(slot, text), 'text');
});
