// A list of records as rows and columns: which lists are tables, and what their cells say.
import { isExact } from '../../../core/schema/exact-json.js';
import { asArray, asRecord, asString, isRecord, type JsonObject } from '../../../core/util/json.js';
import { clip, oneLine } from '../../../core/util/text.js';

/** If a smaller share of the cells would be filled, the list is not drawn as a table. */
const MIN_FILLED_SHARE = 0.1;
const PREVIEW_VALUES = 3;
const PREVIEW_CHARS = 40;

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

/** A SQL-style result, as in `{ columns: ['a', 'b'], rows: [[1, 2]] }`. */
export interface Grid {
  rowsKey: string;
  names: string[];
}

export function gridOf(object: JsonObject): Grid | undefined {
  const given = asArray(object.columns).map((each) => asString(asRecord(each).name ?? each));
  const fits = (row: unknown): boolean =>
    Array.isArray(row) ? row.length === given.length : isRecord(row);
  const rowsKey = ['rows', 'data'].find((key) => Array.isArray(object[key]));
  if (!rowsKey || !given.length || !asArray(object[rowsKey]).every(fits)) return undefined;
  const names = new Set<string>();
  for (const [index, name] of given.entries()) {
    if (name === undefined) return undefined;
    // A SQL join can give two columns the same name.
    names.add(names.has(name) ? `${name} (${index + 1})` : name);
  }
  return names.size === given.length ? { rowsKey, names: [...names] } : undefined;
}

export const recordsOf = (rows: unknown[], names: string[]): unknown[] =>
  rows.map((row) =>
    Array.isArray(row) ? Object.fromEntries(names.map((name, i) => [name, row[i]])) : row,
  );

/**
 * A copy of displayed data for the host page's callbacks. A number that was kept as a string, such
 * as `1.10`, becomes a number again, unless that would round it.
 */
export function withNumbers(shown: unknown, parsed: unknown): unknown {
  if (typeof parsed === 'number') return isExact(String(shown)) ? parsed : shown;
  if (Array.isArray(shown)) return shown.map((item, i) => withNumbers(item, asArray(parsed)[i]));
  if (!isRecord(shown)) return shown;
  const members = Object.entries(shown);
  return Object.fromEntries(
    members.map(([key, member]) => [key, withNumbers(member, asRecord(parsed)[key])]),
  );
}

/** Reads own keys only, so that a missing `constructor` is not inherited from `Object`. */
export const cellOf = (record: JsonObject, key: string): unknown =>
  Object.hasOwn(record, key) ? record[key] : undefined;

export const cellText = (value: unknown): string =>
  typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '');

/** An object's first texts and numbers, which mostly say what it is: a name, or an amount. */
export function previewOf(object: JsonObject): string {
  const values = Object.values(object);
  const texts = values
    .filter((value) => typeof value === 'number' || asString(value))
    .slice(0, PREVIEW_VALUES)
    .map((value) => clip(String(value), PREVIEW_CHARS));
  // Mark that values were left out, or the preview would look like the whole object.
  if (texts.length && texts.length < values.length) texts.push('…');
  return oneLine(texts.join(', '), PREVIEW_CHARS);
}

/** Letters whose stroke Unicode does not count as an accent. */
const STROKED: Record<string, string> = { Ø: 'O', Ł: 'L', Đ: 'D' };

/** Text without its case and accents, so that "jose" finds José. */
export const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[\u0300-\u036fØŁĐ]/g, (mark) => STROKED[mark] ?? '');

/** What a filter looks through: a record's values at any depth, and not its keys. */
export const searchText = (value: unknown): string =>
  typeof value === 'object' && value
    ? Object.values(value).map(searchText).join('\n')
    : String(value ?? '');
