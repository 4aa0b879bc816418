import type { Translate } from '../strings.js';

/** One column of a result's main table. */
export interface Column {
  /** The member of each record that it shows. */
  key: string;
  title?: string;
  /** The text of a cell that is not blank. Sorting and the CSV use the value. */
  format?(value: unknown, row: Record<string, unknown>): string;
}

/** What the page wants of a result's main table. */
export interface MainTable {
  /** As the page gave them, and so not yet checked. */
  columns: unknown;
  /** Present if a row can be picked. */
  onSelect: ((row: Record<string, unknown>) => void) | undefined;
  /** Gets what is wrong with `columns`. */
  onProblem(problem: string): void;
}

/** A better view of something than its text. Its code and its styles load on demand. */
export interface Rendition {
  render(t: Translate, mainTable?: MainTable): unknown;
}

/** The view of a whole result's data. */
export interface ResultRendition extends Rendition {
  /** What it draws, as JSON. */
  json: string;
  /** The blocks that would only say the same again. */
  repeats: Set<unknown>;
}
