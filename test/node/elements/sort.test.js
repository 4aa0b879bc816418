import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { sortedRows } from '../../../src/browser/ui/result/sort.ts';

const sorted = async (values, isDescending = false, locale = 'en') =>
  (await sortedRows(values, isDescending, locale)).map((row) => values[row]);

const LOCALES =
  'en-US en-IN de-DE de-CH de-AT fr-FR es-ES pt-BR nl-NL sv-SE nb-NO pl-PL tr-TR ru-RU ja-JP he-IL ar-EG fa-IR mr-IN bn-BD';
const FORMATS = [
  {},
  { maximumFractionDigits: 0 },
  { minimumFractionDigits: 3 },
  { signDisplay: 'always' },
  { style: 'percent', maximumFractionDigits: 1 },
  ...['USD', 'EUR', 'JPY', 'CHF', 'SEK', 'KWD'].map((currency) => ({
    style: 'currency',
    currency,
  })),
  { style: 'currency', currency: 'USD', currencySign: 'accounting' },
  { style: 'currency', currency: 'EUR', currencyDisplay: 'code' },
  { style: 'unit', unit: 'kilogram' },
  { style: 'unit', unit: 'megabyte', unitDisplay: 'narrow' },
  { style: 'unit', unit: 'kilometer-per-hour' },
];
/** Each is at least 3 away from the others, so that no format rounds two of them to one text. */
const NUMBERS = fc
  .uniqueArray(fc.oneof(fc.integer({ min: -40, max: 400 }), fc.integer({ min: -1e6, max: 1e7 })), {
    minLength: 3,
    maxLength: 12,
  })
  .map((steps) => steps.map((step) => step * 3.125));

for (const locale of LOCALES.split(' ')) {
  test(`numbers as ${locale} writes them sort by value`, async () => {
    for (const options of FORMATS) {
      const { format } = new Intl.NumberFormat(locale, options);
      const holds = fc.asyncProperty(NUMBERS, async (numbers) => {
        const inOrder = numbers.toSorted((a, b) => a - b).map(format);
        // Bengali writes "kph" for speeds up to 1, and "km/h" for others. Nothing in the cells says
        // that these are one unit, and amounts in different units are kept apart.
        const isApart = (text) => locale === 'bn-BD' && text.endsWith('kph');
        const expected = inOrder.toSorted((a, b) => isApart(a) - isApart(b));
        assert.deepEqual(await sorted(numbers.map(format), false, locale), expected);
      });
      await fc.assert(holds, { seed: 7, numRuns: 25 });
    }
  });
}

test("a column that has cents needs no help from the page's locale", async () => {
  for (const locale of LOCALES.split(' ')) {
    const { format } = new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' });
    const expected = [-1200, 5, 100.41, 1189.16, 1_000_000].map(format);
    for (const page of ['en', 'de'])
      assert.deepEqual(await sorted(expected.toReversed(), false, page), expected);
  }
});

test("an ambiguous column is read in the page's locale, unless one cell settles it", async () => {
  assert.deepEqual(await sorted(['5', '1.200'], false, 'en'), ['1.200', '5']);
  assert.deepEqual(await sorted(['1.200', '5'], false, 'de'), ['5', '1.200']);
  assert.deepEqual(await sorted(['5', '1.200', '2.5'], false, 'de'), ['1.200', '2.5', '5']);
  assert.deepEqual(await sorted(['1.200', '5', '2,5'], false, 'en'), ['2,5', '5', '1.200']);
});

for (const [kind, ascending] of Object.entries({
  dollars: ['-$5.00', '$100.41', '$1,189.16'],
  euros: ['5,00 €', '1.200,00 €'],
  weights: ['1.25 kg', '1.5 kg', '10 kg'],
  'a unit with a plural': ['0.5 days', '1 day', '1.25 days', '2 days'],
  'two units': ['5 g', '900 g', '1.25 kg', '1.5 kg'],
  'numbers, some in text': [-2, '1.25', 1.5, '1e3'],
  'amounts as objects': [-5, 19.25, 19.5].map((amount) => ({ currency: 'EUR', amount })),
  'times with a space and an offset': [
    '2026-01-01 12:00:00 +09:00',
    '2026-01-01 06:00:00.123456+02',
    '2026-01-01 05:00:00 UTC',
    '2026-01-01 01:00:00 -0500 EST',
    '2026-01-02',
  ],
  'dates that name their month': ['Dec 30, 2025', '4 Feb 2026', 'Wed, 01 Apr 2026 10:00:00 GMT'],
  'dates that could be read two ways, as text': ['01/05/2027', '03/04/2026', '04/03/2026'],
  ids: ['INV-9', 'INV-10', 'INV-200'],
  versions: ['v1.2', 'v1.9', 'v1.10'],
  addresses: ['10.0.0.2', '10.0.0.10', '192.168.100.200'],
  ordinals: ['1st', '2nd', '3rd', '10th'],
})) {
  test(`a column of ${kind} sorts both ways`, async () => {
    const given = [null, ...ascending.slice(1).reverse(), ascending[0]];
    assert.deepEqual(await sorted(given), [...ascending, null]);
    assert.deepEqual(await sorted(given, true), [...ascending.toReversed(), null]);
  });
}

test('an odd cell comes after the values and before the blanks, both ways', async () => {
  for (const [low, high] of [
    [1.25, 1.5],
    ['$9.50', '$1,000.00'],
    ['2026-01-01 12:00+09:00', '2026-01-01 08:00Z'],
  ]) {
    const given = ['', 'n/a', high, 'n/a', 'n/a', low];
    assert.deepEqual(await sorted(given), [low, high, 'n/a', 'n/a', 'n/a', '']);
    assert.deepEqual(await sorted(given, true), [high, low, 'n/a', 'n/a', 'n/a', '']);
  }
});
