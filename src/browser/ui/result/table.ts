// A list of records as a table. It is drawn a page at a time, so it stays a real table for a
// screen reader and costs the same however long it is.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { pacer } from '../../../core/util/pacing.js';
import { clip } from '../../../core/util/text.js';
import { fileNameOf, saveFile } from '../files.js';
import type { Translate } from '../strings.js';
import { ancestry } from '../theme.js';
import { windowOf } from '../window.js';
import { areAmounts } from './amounts.js';
import { Cells, type TableData, type TableSetup } from './columns.js';
import { toCsv } from './csv.js';
import type { Member } from './members.js';
import { cellOf, cellText, folded, searchText } from './records.js';
import { sortedRows } from './sort.js';

const MAX_ROWS = 20_000;
const MAX_COLUMNS = 200;
const PAGE_ROWS = 25;
/** A wide table has fewer rows on a page, since rendering time grows with the number of cells. */
const PAGE_CELLS = 600;
/** A table of up to this many rows gets no filter field. */
const SHORT_ROWS = 10;

export interface TableOptions extends TableData {
  /** What the list is called, unless it is the whole result. */
  name: string | undefined;
  onChange(): void;
}

export type CellView = (value: unknown, parsed: unknown, row: number, column: Member) => unknown;

export class Table {
  readonly #options: TableOptions;
  readonly #cells: Cells;
  /** By key, whether a column is lined up as numbers, judged by the first page that shows it. */
  readonly #numeric = new Map<string, boolean>();
  #sort: { key: string; isDescending: boolean } | undefined;
  #selected: number | undefined;
  #query = '';
  /** The indexes of all records, in the order shown. */
  #order: number[];
  /** The indexes of the records that the filter lets through, if there is one. */
  #matches: Set<number> | undefined;
  /** The index of the current page's first row, after sorting and filtering. */
  #start = 0;

  constructor(options: TableOptions) {
    this.#options = options;
    this.#cells = new Cells(options);
    this.#order = [...options.records.keys()];
  }

  render(t: Translate, setup: TableSetup | undefined, cellView: CellView): TemplateResult {
    this.#cells.follow(setup);
    const { columns } = this.#cells;
    const { records, name = t('resultTable') } = this.#options;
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
    const shown = rows.slice(this.#start, this.#start + this.#pageRows);
    const isLong = records.length > Math.min(SHORT_ROWS, this.#pageRows);
    for (const column of columns) {
      if (this.#numeric.has(column.key)) continue;
      const values = shown.map((row) => this.#cells.shown(row, column)).filter(cellText);
      this.#numeric.set(column.key, areAmounts(values));
    }
    return html`<div class="records">
      ${isLong ? html`<div class="actions">${this.#filter(t)}${save}</div>` : nothing}
      <div class="scroller" tabindex="0" role="group" aria-label=${name}>
        <table part="table" aria-label=${name}>
          <thead>
            <tr>
              ${setup?.onSelect ? html`<th class="pick" scope="col"><span class="unseen">${t('selectedRow')}</span></th>` : nothing}
              ${columns.map((column) => this.#header(column))}
            </tr>
          </thead>
          <tbody>
            ${shown.map((row) => this.#row(row, t, cellView))}
          </tbody>
        </table>
      </div>
      ${isLong ? this.#pager(shown.length, rows.length, t) : save}
    </div>`;
  }

  get #pageRows(): number {
    return Math.min(PAGE_ROWS, Math.ceil(PAGE_CELLS / this.#cells.columns.length));
  }

  #row(row: number, t: Translate, cellView: CellView): TemplateResult {
    const values = this.#cells.columns.map((column) => this.#cells.shown(row, column));
    const cells = this.#cells.columns.map(
      (column, index) =>
        html`<td class=${this.#numeric.get(column.key) ? 'numeric' : nothing}>
          ${cellView(values[index], cellOf(this.#options.parsed[row]!, column.key), row, column)}
        </td>`,
    );
    if (!this.#cells.setup?.onSelect)
      return html`<tr>
        ${cells}
      </tr>`;
    // Radio buttons are one tab stop, and an arrow key on one fires the `click` that selects a row.
    return html`<tr class="selectable" @click=${(event: MouseEvent) => this.#select(row, event)}>
      <td class="pick">
        <input
          type="radio"
          name="row"
          aria-label=${clip(values.slice(0, 2).map(searchText).join(' '), 200).trim() || t('selectedRow')}
          .checked=${live(row === this.#selected)}
          @keydown=${({ key, repeat, target }: KeyboardEvent) => key === 'Enter' && !repeat && (target as HTMLElement).click()}
        />
      </td>
      ${cells}
    </tr>`;
  }

  #select(row: number, { target, detail }: MouseEvent): void {
    const clicked = target as Element;
    const isCopying = windowOf(clicked).getSelection()?.type === 'Range';
    const isForCell = isCopying || clicked.closest('details, button');
    if ((isForCell && !clicked.matches('input')) || (detail > 1 && row === this.#selected)) return;
    this.#selected = row;
    this.#options.onChange();
    this.#cells.setup?.onSelect?.(this.#cells.copyOf(row));
  }

  #header(column: Member): TemplateResult {
    const sort = this.#sort?.key === column.key ? this.#sort : undefined;
    return html`<th
      scope="col"
      class=${this.#numeric.get(column.key) ? 'numeric' : nothing}
      aria-sort=${sort ? (sort.isDescending ? 'descending' : 'ascending') : nothing}
    >
      <button
        title=${(!this.#cells.setup?.columns.length && clip(column.description ?? column.key, 500)) || nothing}
        @click=${({ target }: Event) => this.#sortBy(column, localeOf(target as Element))}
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
      @input=${({ target }: Event) => this.#filterBy((target as HTMLInputElement).value, t)}
    />`;
  }

  #pager(count: number, total: number, t: Translate): TemplateResult {
    const start = this.#start;
    const range = {
      first: (start + 1).toLocaleString(),
      last: (start + count).toLocaleString(),
      count: total.toLocaleString(),
    };
    // `aria-disabled`, since a button that became `disabled` on the last page would lose the focus.
    const turn = (label: string, step: number, isPossible: boolean): TemplateResult =>
      html`<button
        class="button"
        aria-disabled=${!isPossible}
        @click=${() => isPossible && this.#show(Math.max(0, start + step * this.#pageRows))}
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
  async #sortBy({ key }: Member, locale: string | undefined): Promise<void> {
    const { records } = this.#options;
    const last = this.#sort?.key === key ? this.#sort : undefined;
    const sort = (this.#sort = last?.isDescending ? undefined : { key, isDescending: !!last });
    const order = sort
      ? await sortedRows(this.#cells.valuesOf(key), !!last, locale)
      : [...records.keys()];
    if (sort !== this.#sort) return;
    this.#order = order;
    this.#show(0);
  }

  /** Keeps the rows that have every word, in any column that is shown. */
  async #filterBy(query: string, t: Translate): Promise<void> {
    this.#query = query;
    const words = folded(query).match(/\S+/g) ?? [];
    const matches = new Set<number>();
    const pace = pacer();
    for (const row of this.#options.records.keys()) {
      const text = this.#cells.searchTextOf(row, t);
      if (words.every((word) => text.includes(word))) matches.add(row);
      await pace();
      if (query !== this.#query) return;
    }
    this.#matches = matches;
    this.#show(0);
  }

  #show(start: number): void {
    this.#start = start;
    this.#options.onChange();
  }

  async #save(rows: number[], { target }: Event): Promise<void> {
    const { records, name = 'result' } = this.#options;
    const { ownerDocument } = target as Element;
    const chosen = rows.map((row) => records[row]!);
    saveFile(
      fileNameOf(`${name.replace(/[/?#]/g, ' ')}.csv`),
      await toCsv(chosen, this.#cells.columns),
      ownerDocument,
    );
  }
}

function localeOf(element: Element): string | undefined {
  const lang = ancestry(element).find((node) => node.getAttribute('lang'));
  try {
    return Intl.getCanonicalLocales(lang?.getAttribute('lang') ?? [])[0];
  } catch {
    // An invalid `lang`, such as `en_US`, falls back to the browser's locale.
    return undefined;
  }
}
