import type { Translate } from '../strings.js';
import type { Content, Field } from './field.js';

/** Autocompletes a form's top-level text fields, by field name. */
export interface Suggester {
  valuesFor(name: string): readonly string[];
  /** Called when a field gets the focus or is typed in. */
  ask(name: string, text: string): unknown;
}

export interface Control {
  field: Field;
  id: string;
  label: string;
  describedBy: string;
  invalid: boolean;
  /** The form is for end users: it has labels, and no types or JSON terms. */
  isPlain: boolean;
  suggester: Suggester | undefined;
  t: Translate;
  /** If the change swaps the control, as for a text area, the new one is focused at `caret`. */
  set(content: Content | undefined, caret?: number): void;
  /** Marks the field as edited, so that its validation error can be shown. */
  touch(): void;
  /** For an item of a list: replaces it with one item for each line. */
  spread?(lines: string[]): void;
}
