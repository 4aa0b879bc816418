// Changes to the rows of a list or a map.
import { tupleOf } from '../../../core/schema/shape.js';
import { MAX_MEMBERS, emptiedContent, fieldFor, fromText, itemSlot } from './build.js';
import type { Field } from './field.js';
import { readField } from './read.js';

/** Removing the last row unsets the list or map, if it is optional and has no default. */
export function removeRow(owner: Field, rows: Field[], index: number): void {
  rows.splice(index, 1);
  followTuple(owner, rows);
  const hasFields = owner.content?.kind === 'object' && owner.content.fields.length > 0;
  if (!rows.length && !hasFields) owner.content = emptiedContent(owner);
}

/** Replaces a list's item with one for each line. Returns the field that holds the last line. */
export function spreadRow(list: Field, items: Field[], index: number, lines: string[]): Field {
  const added = lines.map((line, i) => {
    const slot = itemSlot(list, index + i);
    return fieldFor(slot, fromText(slot.shape, line));
  });
  const all = [...items.slice(0, index), ...added, ...items.slice(index + 1)];
  followTuple(list, all);
  list.content = { kind: 'list', items: all };
  const { value, unreadable } = readField(list);
  if (all.length <= MAX_MEMBERS || unreadable) return all[index + lines.length - 1]!;
  list.content = fieldFor(list, value).content;
  return list;
}

/** In a tuple, items that have moved take on the schemas of their new places. */
function followTuple(owner: Field, items: Field[]): void {
  if (!tupleOf(owner.shape).length) return;
  for (const [i, item] of items.entries()) {
    const { value, unreadable } = readField(item);
    if (!unreadable) items[i] = fieldFor(itemSlot(owner, i), value);
  }
}
