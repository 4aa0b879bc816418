import assert from 'node:assert/strict';
import { test } from 'node:test';
import { labelOf } from '../../../src/core/schema/label.ts';

test('a name becomes a label in sentence case, whatever its spelling', () => {
  const labels = {
    min_total: 'Min total',
    minTotal: 'Min total',
    MinTotal: 'Min total',
    'min-total': 'Min total',
    MIN_TOTAL: 'Min total',
    user_id: 'User ID',
    orderIDs: 'Order IDs',
    HTMLBody: 'HTML body',
    priceEUR: 'Price EUR',
    SKU: 'SKU',
    line2: 'Line2',
    größe_ändern: 'Größe ändern',
    城市: '城市',
  };
  for (const [name, label] of Object.entries(labels)) assert.equal(labelOf(name), label);
});

test('a name that is no identifier keeps all of its characters', () => {
  for (const name of ['_id', '$ref', 'a.b', '-1', '2024-01-05', 'Total (net)', ''])
    assert.equal(labelOf(name), name);
});

test("a schema's title is the label, on one line, unless it only repeats the name", () => {
  assert.equal(labelOf('min_total', { title: 'Smallest\norder' }), 'Smallest order');
  for (const title of ['min_total', ' ', 7, null])
    assert.equal(labelOf('min_total', { title }), 'Min total');
});
