// A table's columns and what their cells say, with the `columns` that a page has chosen.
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
  /** The same records, with a number wherever the server sent one. */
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
  /** Each record's folded text, from the first time that the filter needed it. */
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

  /** A record as the page's code gets it. */
  copyOf(row: number): JsonObject {
    return withNumbers(this.#data.records[row], this.#data.parsed[row]) as JsonObject;
  }

  /** The page's text for a cell, or else its value. A format would make "0.00" of a blank. */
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

  /** What a column sorts by. A JSON number such as `1.200` is in no locale's notation. */
  valuesOf(key: string): unknown[] {
    return this.#data.records.map((record, row) => {
      const [shown, sent] = [cellOf(record, key), cellOf(this.#data.parsed[row]!, key)];
      return typeof sent === 'number' ? withNumbers(shown, sent) : shown;
    });
  }

  /** Both what a row shows and what it holds, so that "1,299" and "1299" find it. */
  searchTextOf(row: number, t: Translate): string {
    const textsOf = (column: Column): unknown[] => {
      const value = cellOf(this.#data.records[row]!, column.key);
      if (column.format) return [value, this.shown(row, column)];
      return [typeof value === 'boolean' ? t(value ? 'yes' : 'no') : value];
    };
    return (this.#searchTexts[row] ??= folded(searchText(this.columns.map(textsOf))));
  }
}
