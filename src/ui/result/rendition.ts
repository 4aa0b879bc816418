import type { Translate } from '../strings.js';

/** A better view of something than its text. Its code and its styles load on demand. */
export interface Rendition {
  render(t: Translate): unknown;
}

/** The view of a whole result's data. */
export interface ResultRendition extends Rendition {
  /** What it draws, as JSON. */
  json: string;
  /** The blocks that would only say the same again. */
  repeats: Set<unknown>;
}
