import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  NO_PROPS,
  assign,
  propertyErrorOf,
  takeBatch,
  valueOf,
} from '../../../src/browser/app-frame/props.ts';
import { FIRST_CALL, transition } from '../../../src/core/call/state.ts';
import { plainCopy } from '../../../src/core/util/json.ts';

const SOURCE_KEYS = ['adapter', 'server', 'tool', 'resourceUri'];
const text = (value) => ({ content: [{ type: 'text', text: value }] });

/** The call after these renders, each a list of assignments. */
function afterRenders(renders) {
  let [props, call] = [NO_PROPS, FIRST_CALL];
  const source = {};
  for (const render of renders) {
    for (const [key, value] of render) {
      if (SOURCE_KEYS.includes(key)) source[key] = value;
      else props = assign(props, key, value);
    }
    const batch = takeBatch(props, source);
    props = batch.props;
    call = batch.events.reduce(transition, call);
  }
  return call;
}

const [one, two, old] = [{ n: 1 }, { n: 2 }, text('old')];

// Renders, then the call's id, input and result.
const TABLE = {
  'equal values in fresh objects': [
    [
      { input: one, result: old },
      { input: { n: 1 }, result: text('old') },
    ],
    0,
    one,
    old,
  ],
  'JSON text and its object': [[{ input: '{ "n": 1 }', result: old }, { input: one }], 0, one, old],
  'a second input': [[{ input: one, result: old }, { input: two }], 1, two, undefined],
  'a result that comes with the second input': [
    [{ input: one }, { result: old, input: two }],
    1,
    two,
    old,
  ],
  'the same result for the second input': [
    [
      { input: one, result: old },
      { input: two, result: old },
    ],
    1,
    two,
    old,
  ],
  'a name that is only late': [
    [{ input: one, result: old }, { tool: 't' }, { server: 's' }],
    0,
    one,
    old,
  ],
  'a name that is unset and set again': [
    [{ tool: 't', result: old }, { tool: undefined }, { tool: 't' }],
    0,
    undefined,
    old,
  ],
  'another tool': [[{ tool: 't', input: one, result: old }, { tool: 'u' }], 1, one, undefined],
  'a new adapter for the same URL': [
    [{ adapter: { url: 'a' }, result: old }, { adapter: { url: 'a' } }],
    0,
    undefined,
    old,
  ],
  'an adapter for another URL': [
    [{ adapter: { url: 'a' }, result: old }, { adapter: { url: 'b' } }],
    1,
    undefined,
    undefined,
  ],
  'the next stream': [
    [
      { input: one, result: old },
      { partialInput: two, input: undefined },
    ],
    1,
    undefined,
    undefined,
  ],
};

for (const [name, [renders, ...expected]] of Object.entries(TABLE)) {
  test(`${name} ${expected[0] ? 'begins a new call' : 'stays one call'}`, () => {
    const { id, input, result } = afterRenders(renders.map(Object.entries));
    assert.deepEqual([id, input, result], expected);
  });
}

test('a value reads back at once, and a bad one is an error until it is mended', () => {
  const given = assign(NO_PROPS, 'input', '{"a":1}');
  assert.deepEqual(valueOf(given, FIRST_CALL, 'input'), { a: 1 });
  const broken = assign(given, 'input', '{"a":');
  assert.match(propertyErrorOf(broken).message, /toolInput/);
  assert.equal(propertyErrorOf(assign(broken, 'input', '{"a":')), propertyErrorOf(broken));
  assert.equal(propertyErrorOf(assign(broken, 'input', undefined)), undefined);
});

const render = fc
  .record(
    {
      input: fc.constantFrom(undefined, one, two),
      partialInput: fc.constantFrom(undefined, one, two),
      result: fc.constantFrom(undefined, old, text('new')),
      cancelReason: fc.constantFrom(undefined, 'stopped'),
      viewState: fc.constantFrom(undefined, one),
      tool: fc.constantFrom(undefined, 't', 'u'),
    },
    { requiredKeys: [] },
  )
  .map(Object.entries);
const SEEDED = { seed: 20261225, numRuns: 1_000 };

test('the order of assignments within a render changes nothing', () => {
  const shuffled = render.chain((each) =>
    fc.tuple(fc.constant(each), fc.shuffledSubarray(each, { minLength: each.length })),
  );
  fc.assert(
    fc.property(fc.array(shuffled, { maxLength: 6 }), (pairs) =>
      assert.deepEqual(...[0, 1].map((side) => afterRenders(pairs.map((pair) => pair[side])))),
    ),
    SEEDED,
  );
});

test('repeating a render changes nothing', () => {
  fc.assert(
    fc.property(fc.array(render, { maxLength: 6 }), (renders) => {
      const twice = renders.flatMap((each) => [each, structuredClone(each)]);
      assert.deepEqual(plainCopy(afterRenders(twice)), plainCopy(afterRenders(renders)));
    }),
    SEEDED,
  );
});
