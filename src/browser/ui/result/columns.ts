// A table's columns and cell texts, with the host page's `columns` property applied.
import { messageOf } from '../../../core/errors.js';
import type { Shape } from '../../../core/schema/shape.js';
import { isRecord, type JsonObject } from '../../../core/util/json.js';
import { quote } from '../../../core/util/text.js';
import type { Translate } from '../strings.js';
import { membersOf, type Member } from './members.js';
import { cellOf, cellText, folded, searchText, withNumbers } from './records.js';
import type { Column, MainTable } from './rendition.js';

export interface TableData {
  records: JsonObject[];
  /** The records from `JSON.parse`. In `records`, a number such as `1.10` is kept as a string. */
  parsed: JsonObject[];
  keys: string[];
  /** The schema of one record. */
  shape: Shape;
}

/** A `MainTable` whose columns have been checked. */
export type TableSetup = Omit<MainTable, 'columns'> & { columns: Column[] };

const isColumn = (column: unknown): column is Column =>
  isRecord(column) &&
  typeof column.key === 'string' &&
  typeof (column.title ?? '') === 'string' &&
  (column.format == null || typeof column.format === 'function');

/** Invalid `columns` are reported and ignored, so the table shows every column of the data. */
export function readColumns(given: unknown, report: (problem: string) => void): Column[] {
  if (!given) return [];
  if (Array.isArray(given) && given.every(isColumn)) return given;
  report('it must be a list of { key, title, format }, in which format is a function');
  return [];
}

export class Cells {
  columns: (Member & Column)[] = [];
  setup: TableSetup | undefined;

  readonly #data: TableData;
  readonly #allColumns: Member[];
  /** The copies that `format` functions get, so that they cannot change the result. */
  readonly #copies: JsonObject[] = [];
  /** Each record's text without case or accents, cached when the filter first needs it. */
  #searchTexts: string[] = [];

  constructor(data: TableData) {
    this.#data = data;
    this.#allColumns = membersOf(data.keys, data.shape);
  }

  follow(setup: TableSetup | undefined): void {
    const { keys, shape } = this.#data;
    const given = setup?.columns ?? [];
    if (given[0] !== this.setup?.columns[0]) this.#searchTexts = [];
    this.setup = setup;
    this.columns = this.#allColumns;
    if (!given.length) return;
    if (!given.some(({ key }) => keys.includes(key)))
      return setup!.onProblem('the table has none of its keys');
    this.columns = given.map(({ key, title, format }) => {
      const [member] = membersOf([key], shape);
      return { ...member!, label: title ?? member!.label, format };
    });
  }

  /** A copy of a record for the host page's callbacks, so that they cannot change the result. */
  copyOf(row: number): JsonObject {
    return withNumbers(this.#data.records[row], this.#data.parsed[row]) as JsonObject;
  }

  /** A cell's value, through its column's `format`. Blanks skip it, lest they show as "0.00". */
  shown(row: number, { key, format }: Column): unknown {
    const value = cellOf(this.#data.records[row]!, key);
    if (!format || value == null || value === '') return value;
    const record = (this.#copies[row] ??= this.copyOf(row));
    try {
      return cellText(format(record[key], record));
    } catch (error) {
      this.setup?.onProblem(`the format of ${quote(key)} threw: ${messageOf(error)}`);
      return value;
    }
  }

  /** The values to sort by. A JSON number stays a number, so `1.200` is never read as 1200. */
  valuesOf(key: string): unknown[] {
    return this.#data.records.map((record, row) => {
      const [shown, sent] = [cellOf(record, key), cellOf(this.#data.parsed[row]!, key)];
      return typeof sent === 'number' ? withNumbers(shown, sent) : shown;
    });
  }

  /** A row's formatted and raw values, so that the filter finds it by "1,299" and by "1299". */
  searchTextOf(row: number, t: Translate): string {
    const textsOf = (column: Column): unknown[] => {
      const value = cellOf(this.#data.records[row]!, column.key);
      if (column.format) return [value, this.shown(row, column)];
      return [typeof value === 'boolean' ? t(value ? 'yes' : 'no') : value];
    };
    return (this.#searchTexts[row] ??= folded(searchText(this.columns.map(textsOf))));
  }
}
