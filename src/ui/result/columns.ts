// The `columns` that a page chooses for a result's main table.
import { messageOf } from '../../core/errors.js';
import { isRecord } from '../../core/json.js';
import { quote } from '../../core/text.js';
import type { Column } from './rendition.js';

const isColumn = (column: unknown): column is Column =>
  isRecord(column) &&
  typeof column.key === 'string' &&
  typeof (column.title ?? '') === 'string' &&
  (column.format == null || typeof column.format === 'function');

/** Reports what is wrong with them, and then gives none, so that the table has all of its own. */
export function readColumns(given: unknown, report: (problem: string) => void): Column[] {
  if (!given) return [];
  if (Array.isArray(given) && given.every(isColumn)) return given;
  report('it must be a list of { key, title, format }, in which format is a function');
  return [];
}

/** A cell as the page words it. A blank stays blank, since a format would make "0.00" of it. */
export function formatted(
  { key, format }: Column,
  row: Record<string, unknown>,
  report: (problem: string) => void,
): string | undefined {
  if (!Object.hasOwn(row, key) || row[key] === null || row[key] === '') return undefined;
  try {
    return String(format!(row[key], row) ?? '');
  } catch (error) {
    report(`the format of ${quote(key)} threw: ${messageOf(error)}`);
    return undefined;
  }
}
