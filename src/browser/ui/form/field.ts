// The form's state: a tree that holds exactly what is shown, and from which the value is read.
import type { Shape } from '../../../core/schema/shape.js';

export type Content =
  | { kind: 'null' }
  | { kind: 'text' | 'number' | 'json'; text: string }
  /** A partly filled date picker, whose `value` the browser reports as empty. */
  | { kind: 'unfinished' }
  | { kind: 'choice'; value: unknown }
  | { kind: 'list'; items: Field[] }
  | { kind: 'object'; fields: Field[]; extras: Field[] }
  | { kind: 'branch'; index: number; field: Field };

/** What edits a text: a `<textarea>`, or an `<input>` of this type. */
export type Editor = 'textarea' | 'text' | 'email' | 'url' | 'date' | 'datetime-local';

/** A field's place in the schema. */
export interface Slot {
  name: string;
  shape: Shape;
  required: boolean;
  depth: number;
}

/** One field. Without `content` it is unset, which is neither null nor empty. */
export interface Field extends Slot {
  content: Content | undefined;
  touched?: boolean;
  /** Replaces the editor that the schema suggests, which could not show the field's text. */
  editor?: Editor;
  /** A union's branches that the user has switched away from, by index. */
  leftBranches?: Map<number, Field>;
  /** The initial value of a row from "Add key". While the row is unchanged, it is not sent. */
  addedWith?: { value: unknown };
}

export const takesNull = ({ nullable, choices }: Shape): boolean =>
  nullable || choices.includes(null);

export const hasDefault = ({ schema }: Shape): boolean => schema.default != null;
