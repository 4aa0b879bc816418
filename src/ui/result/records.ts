// A list of records as rows and columns: which lists are tables, and how they sort and filter.
import { isRecord, type JsonObject } from '../../core/json.js';
import { pacer } from '../../core/pacing.js';
import { isDecimal } from '../../core/schema/exact-json.js';

/** Records that share fewer of their keys than this would make a table of blanks. */
const MIN_FILLED_SHARE = 0.1;
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;
const RUN_ROWS = 2_000;

/** The keys of a list's records in order of appearance, or nothing if the list is no table. */
export function columnsOf(list: unknown): string[] | undefined {
  if (!Array.isArray(list) || !list.every(isRecord)) return undefined;
  const keys = new Set<string>();
  let filled = 0;
  for (const record of list) {
    for (const key in record) {
      keys.add(key);
      filled++;
    }
  }
  return filled && filled >= keys.size * list.length * MIN_FILLED_SHARE ? [...keys] : undefined;
}

/** A record may lack a key such as `constructor`, which every object inherits. */
export const cellOf = (record: JsonObject, key: string): unknown =>
  Object.hasOwn(record, key) ? record[key] : undefined;

const isBlank = (value: unknown): boolean => value == null || value === '';

/** Servers send money and long ids as text, so that they stay exact. */
export const isNumeric = (value: unknown): boolean =>
  isBlank(value) || typeof value === 'number' || (typeof value === 'string' && isDecimal(value));

const isDateTime = (value: unknown): boolean =>
  isBlank(value) || (typeof value === 'string' && DATE_TIME.test(value));

export const cellText = (value: unknown): string =>
  typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '');

/** The records' indexes, by the type of one column. Blanks come last in both directions. */
export async function sortedRows(
  records: JsonObject[],
  key: string,
  isDescending: boolean,
): Promise<number[]> {
  const pace = pacer();
  const collator = new Intl.Collator(undefined, { numeric: true });
  const values = records.map((record) => cellOf(record, key));
  const texts = values.map(cellText);
  const toNumber = values.every(isNumeric) ? Number : values.every(isDateTime) ? Date.parse : null;
  const numbers = toNumber ? texts.map((text) => toNumber(text)) : [];
  // Ids that are too long for a number to tell apart fall through to their digits.
  const compare = (a: number, b: number): number =>
    numbers[a]! - numbers[b]! ||
    (texts[a] === texts[b] ? 0 : collator.compare(texts[a]!, texts[b]!));
  const order = isDescending ? (a: number, b: number): number => compare(b, a) : compare;
  const rows = [...values.keys()];
  const filled = rows.filter((row) => texts[row]);
  // Comparing texts is slow. The last sort finds these runs in order, and only has to merge them.
  const runs: number[][] = [];
  for (let start = 0; start < filled.length; start += RUN_ROWS) {
    runs.push(filled.slice(start, start + RUN_ROWS).sort(order));
    await pace();
  }
  return [...runs.flat().sort(order), ...rows.filter((row) => !texts[row])];
}

/** What a filter looks through: a record's values at any depth, and not its keys. */
export const searchText = (value: unknown): string =>
  typeof value === 'object' && value
    ? Object.values(value).map(searchText).join('\n')
    : String(value ?? '');
