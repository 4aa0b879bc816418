// What every control is given.
import type { Translate } from '../strings.js';
import type { Content, Field } from './field.js';

/** Offers values for the text fields at the top of a form, by their names. */
export interface Suggester {
  valuesFor(name: string): readonly string[];
  /** The user has entered a field, or typed in it. */
  ask(name: string, text: string): unknown;
}

/** What a control is drawn with, and how it changes its field. */
export interface Control {
  field: Field;
  id: string;
  label: string;
  describedBy: string;
  invalid: boolean;
  /** The form is for the user of a product, who knows nothing of JSON. */
  isPlain: boolean;
  suggester: Suggester | undefined;
  t: Translate;
  /** If the change replaces a text control, its successor gets the focus, at `caret`. */
  set(content: Content | undefined, caret?: number): void;
  /** The user is done with the field for now, so its issue can be shown. */
  touch(): void;
  /** For an item of a list: replaces it with one item for each line. */
  spread?(lines: string[]): void;
}
