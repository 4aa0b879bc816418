// A list of records as a table. It is drawn a page at a time, so it stays a real table for a
// screen reader and costs the same however long it is.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { JsonObject } from '../../core/json.js';
import { pacer } from '../../core/pacing.js';
import { clip } from '../../core/text.js';
import { fileNameOf, saveFile } from '../files.js';
import type { Translate } from '../strings.js';
import { toCsv } from './csv.js';
import type { Member } from './members.js';
import { cellOf, isNumeric, searchText, sortedRows } from './records.js';

const MAX_ROWS = 20_000;
const MAX_COLUMNS = 200;
const PAGE_ROWS = 25;
/** A wide table has fewer rows on a page, since drawing takes its time for each cell. */
const PAGE_CELLS = 600;
/** A table of up to this many rows is read faster than it is filtered. */
const SHORT_ROWS = 10;

export interface TableOptions {
  records: JsonObject[];
  columns: Member[];
  /** What the list is called, unless it is the whole result. */
  name: string | undefined;
  onChange(): void;
}

export type CellView = (value: unknown, row: number, column: Member) => unknown;

export class Table {
  readonly #options: TableOptions;
  readonly #pageRows: number;
  /** The columns that are lined up as numbers, judged by the first page. */
  readonly #numeric: Set<Member>;
  /** Each record's text in lower case, from the first time that the filter needed it. */
  readonly #searchTexts: string[] = [];
  #sort: { column: Member; isDescending: boolean } | undefined;
  #query = '';
  /** The indexes of all records, in the order shown. */
  #order: number[];
  /** The indexes of the records that the filter lets through, if there is one. */
  #matches: Set<number> | undefined;
  #page = 0;

  constructor(options: TableOptions) {
    const { records, columns } = (this.#options = options);
    const sample = records.slice(0, PAGE_ROWS);
    this.#pageRows = Math.min(PAGE_ROWS, Math.ceil(PAGE_CELLS / columns.length));
    this.#numeric = new Set(
      columns.filter(({ key }) => sample.every((record) => isNumeric(cellOf(record, key)))),
    );
    this.#order = [...records.keys()];
  }

  render(t: Translate, cellView: CellView): TemplateResult {
    const { records, columns, name = t('resultTable') } = this.#options;
    const rows = this.#order.filter((row) => this.#matches?.has(row) ?? true);
    const save = html`<button class="button" @click=${(event: Event) => this.#save(rows, event)}>
      ${t('downloadCsv')}
    </button>`;
    if (records.length > MAX_ROWS || columns.length > MAX_COLUMNS) {
      const size = { rows: records.length.toLocaleString(), columns: columns.length };
      return html`<div class="invitation">
        <p>${t('tableTooLarge', size)}</p>
        ${save}
      </div>`;
    }
    const start = this.#page * this.#pageRows;
    const shown = rows.slice(start, start + this.#pageRows);
    const isLong = records.length > Math.min(SHORT_ROWS, this.#pageRows);
    const cell = (row: number, column: Member): TemplateResult =>
      html`<td class=${this.#numeric.has(column) ? 'numeric' : nothing}>
        ${cellView(cellOf(records[row]!, column.key), row, column)}
      </td>`;
    return html`<div class="records">
      ${isLong ? html`<div class="actions">${this.#filter(t)}${save}</div>` : nothing}
      <div class="scroller" tabindex="0" role="group" aria-label=${name}>
        <table part="table" aria-label=${name}>
          <thead>
            <tr>
              ${columns.map((column) => this.#header(column))}
            </tr>
          </thead>
          <tbody>
            ${shown.map(
              (row) =>
                html`<tr>
                  ${columns.map((column) => cell(row, column))}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>
      ${isLong ? this.#pager(start, shown.length, rows.length, t) : save}
    </div>`;
  }

  #header(column: Member): TemplateResult {
    const sort = this.#sort?.column === column ? this.#sort : undefined;
    return html`<th
      scope="col"
      class=${this.#numeric.has(column) ? 'numeric' : nothing}
      aria-sort=${sort ? (sort.isDescending ? 'descending' : 'ascending') : nothing}
    >
      <button
        title=${clip(column.description ?? column.key, 500)}
        @click=${() => this.#sortBy(column)}
      >
        ${column.label}
      </button>
    </th>`;
  }

  #filter(t: Translate): TemplateResult {
    return html`<input
      type="search"
      aria-label=${t('filterRows')}
      placeholder=${t('filterRows')}
      .value=${live(this.#query)}
      @input=${({ target }: Event) => this.#filterBy((target as HTMLInputElement).value)}
    />`;
  }

  #pager(start: number, count: number, total: number, t: Translate): TemplateResult {
    const range = {
      first: (start + 1).toLocaleString(),
      last: (start + count).toLocaleString(),
      count: total.toLocaleString(),
    };
    // A button that became `disabled` at the last page would lose the focus.
    const turn = (label: string, step: number, isPossible: boolean): TemplateResult =>
      html`<button
        class="button"
        aria-disabled=${!isPossible}
        @click=${() => isPossible && this.#show(this.#page + step)}
      >
        ${label}
      </button>`;
    const buttons = [
      turn(t('previousPage'), -1, start > 0),
      turn(t('nextPage'), 1, start + count < total),
    ];
    return html`<div class="actions">
      <span class="muted" role="status">${total ? t('rowRange', range) : t('noRowMatch')}</span>
      ${total > count ? buttons : nothing}
    </div>`;
  }

  /** Ascending, then descending, then back to the server's order. */
  async #sortBy(column: Member): Promise<void> {
    const { records } = this.#options;
    const last = this.#sort?.column === column ? this.#sort : undefined;
    const sort = (this.#sort = last?.isDescending ? undefined : { column, isDescending: !!last });
    const order = sort ? await sortedRows(records, column.key, !!last) : [...records.keys()];
    if (sort !== this.#sort) return;
    this.#order = order;
    this.#show(0);
  }

  /** Keeps the rows that have every word, in any column. */
  async #filterBy(query: string): Promise<void> {
    this.#query = query;
    const words = query.toLowerCase().match(/\S+/g) ?? [];
    const matches = new Set<number>();
    const pace = pacer();
    for (const [row, record] of this.#options.records.entries()) {
      const text = (this.#searchTexts[row] ??= searchText(record).toLowerCase());
      if (words.every((word) => text.includes(word))) matches.add(row);
      await pace();
      if (query !== this.#query) return;
    }
    this.#matches = matches;
    this.#show(0);
  }

  #show(page: number): void {
    this.#page = page;
    this.#options.onChange();
  }

  async #save(rows: number[], { target }: Event): Promise<void> {
    const { records, columns, name = 'result' } = this.#options;
    const { ownerDocument } = target as Element;
    const chosen = rows.map((row) => records[row]!);
    saveFile(
      fileNameOf(`${name.replace(/[/?#]/g, ' ')}.csv`),
      await toCsv(chosen, columns),
      ownerDocument,
    );
  }
}
