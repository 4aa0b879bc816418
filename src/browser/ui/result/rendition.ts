import type { Translate } from '../strings.js';

/** One column of a result's main table. */
export interface Column {
  /** The member of each record that it shows. */
  key: string;
  title?: string;
  /** The text of a cell that is not blank. Sorting and the CSV use the value. */
  format?(value: unknown, row: Record<string, unknown>): string;
}

/** The host page's `columns` and row selection, which apply to a result's main table. */
export interface MainTable {
  /** The `columns` property, not yet validated. */
  columns: unknown;
  /** Present if a row can be picked. */
  onSelect: ((row: Record<string, unknown>) => void) | undefined;
  /** Gets what is wrong with `columns`. */
  onProblem(problem: string): void;
}

/** A rich view, such as a table or Markdown, that replaces plain text. It loads on demand. */
export interface Rendition {
  render(t: Translate, mainTable?: MainTable): unknown;
}

/** The view of a whole result's data. */
export interface ResultRendition extends Rendition {
  /** The same data as JSON text, for "Raw data". */
  json: string;
  /** The result's content blocks that only repeat this data, and so are hidden. */
  repeats: Set<unknown>;
}
