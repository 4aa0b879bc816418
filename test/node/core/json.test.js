import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { plainCopy, sameJson } from '../../../src/core/util/json.ts';

test('a plain copy is what JSON would make of a value, also through a proxy', () => {
  const key = fc.oneof(fc.string({ maxLength: 2 }), fc.constant('__proto__'));
  const anything = fc.anything({ key, withDate: true, withMap: true });
  fc.assert(
    fc.property(anything, (member) => {
      const value = { member, method() {}, list: [undefined, NaN] };
      const wire = JSON.stringify(value);
      const copy = plainCopy(new Proxy(value, {}));
      assert.equal(JSON.stringify(copy), wire);
      assert.ok(sameJson(copy, JSON.parse(wire)));
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('a plain copy shares nothing with its source, and names a cycle', () => {
  const source = { rows: [{ n: 1 }] };
  const copy = plainCopy(source);
  source.rows[0].n = 2;
  assert.deepEqual(copy, { rows: [{ n: 1 }] });
  source.rows.push(source, source);
  assert.throws(() => plainCopy(source), /circular/);
});
