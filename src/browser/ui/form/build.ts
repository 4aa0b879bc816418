// Makes fields from a schema, empty or holding a given value.
import { MAX_SCHEMA_DEPTH } from '../../../core/limits.js';
import { isDecimal, isExact } from '../../../core/schema/exact-json.js';
import {
  extraOf,
  hasType,
  isMap,
  itemOf,
  propertiesOf,
  tupleOf,
  type Shape,
} from '../../../core/schema/shape.js';
import { isRecord, type JsonObject } from '../../../core/util/json.js';
import { editorFor } from './editors.js';
import { hasDefault, takesNull, type Content, type Field, type Slot } from './field.js';
import { readField } from './read.js';

/** A list or object with more members than this is edited as JSON. */
export const MAX_MEMBERS = 200;
const MAX_CHOICES = 1_000;
/** How many fields one build may create, since a recursive schema can require them forever. */
const BUDGET = 2_000;
/** A large schema, with long texts or many choices, costs one more field per this many `steps`. */
const STEPS_PER_FIELD = 500;
const MAX_AUTO_DEPTH = 5;

interface Budget {
  left: number;
}

/** Text for a number field that spells no number, such as "1,5". It stays there to be corrected. */
class Misspelled {
  constructor(readonly text: string) {}

  toJSON(): string {
    return this.text;
  }
}

export const itemSlot = ({ shape, depth }: Slot, index: number): Slot => ({
  name: '',
  shape: itemOf(shape, index),
  required: true,
  depth: depth + 1,
});

const extraSlot = ({ shape, depth }: Slot, name: string): Slot => ({
  name,
  shape: extraOf(shape),
  required: true,
  depth: depth + 1,
});

const fieldSlots = ({ shape, depth }: Slot): Slot[] =>
  propertiesOf(shape).map((property) => ({ ...property, depth: depth + 1 }));

const branchSlot = ({ name, shape, depth }: Slot, index: number): Slot => ({
  name,
  shape: shape.branches[index]!,
  required: true,
  depth,
});

/** Whether the schema is too vague or too large for controls, so the value is edited as JSON. */
export const needsJson = ({ shape, depth }: Slot): boolean =>
  shape.kind === 'any' ||
  shape.choices.length > MAX_CHOICES ||
  shape.branches.length > MAX_MEMBERS ||
  depth >= MAX_SCHEMA_DEPTH ||
  (shape.kind === 'object' && propertiesOf(shape).length > MAX_MEMBERS);

/** A fresh field: its declared default, else blank if it is required, else unset. */
export function initialField(slot: Slot, budget: Budget = { left: BUDGET }, level = 0): Field {
  const { shape, required } = slot;
  budget.left -= Math.floor(shape.steps / STEPS_PER_FIELD);
  const declared = shape.schema.default;
  // Python's `x: str = None` declares a default that the schema itself forbids.
  const usable =
    declared === null ? shape.nullable || hasType(shape, null) : hasType(shape, declared);
  if (declared !== undefined && usable && shape.fault?.reason !== 'forbidden') {
    return fieldFor(slot, declared, budget);
  }
  const expands = budget.left-- > 0 && required && level <= MAX_AUTO_DEPTH;
  return { ...slot, content: expands ? blankContent(slot, budget, level) : undefined };
}

/** A field's empty content. A number or a choice has none, since any value would be made up. */
export function blankContent(
  slot: Slot,
  budget: Budget = { left: BUDGET },
  level = 0,
): Content | undefined {
  const { shape } = slot;
  const child = (each: Slot): Field => initialField(each, budget, level + 1);
  if (needsJson(slot)) return undefined;
  switch (shape.kind) {
    case 'string':
      return { kind: 'text', text: '' };
    case 'choice':
      return shape.choices.length === 1 ? { kind: 'choice', value: shape.choices[0] } : undefined;
    case 'array':
      return {
        kind: 'list',
        items: tupleOf(shape)
          .slice(0, MAX_MEMBERS)
          .map((_, i) => child(itemSlot(slot, i))),
      };
    case 'object':
      return { kind: 'object', fields: fieldSlots(slot).map(child), extras: [] };
    case 'union':
      return { kind: 'branch', index: 0, field: initialField(branchSlot(slot, 0), budget, level) };
    default:
      return undefined;
  }
}

/**
 * What a field holds once the user has emptied it. It is left out of the arguments only if it is
 * optional and has no default, since the server would apply the default in its place.
 */
export function emptiedContent(slot: Slot): Content | undefined {
  const { shape, required } = slot;
  if (!required && !hasDefault(shape)) return undefined;
  if (shape.kind === 'array') return { kind: 'list', items: [] };
  if (shape.kind === 'object') return blankContent(slot);
  // `""` is invalid for a `format` such as a date, so such a field becomes null if it can.
  if (shape.kind === 'string' && !(shape.nullable && shape.schema.format))
    return { kind: 'text', text: '' };
  if (shape.nullable) return { kind: 'null' };
  return takesNull(shape) ? { kind: 'choice', value: null } : undefined;
}

/** A union's branch as the user last left it. */
export const branchContent = (union: Field, index: number): Content => ({
  kind: 'branch',
  index,
  field: union.leftBranches?.get(index) ?? initialField(branchSlot(union, index)),
});

/** A row for "Add key". */
export function newExtra(owner: Slot): Field {
  const extra = initialField(extraSlot(owner, ''));
  return { ...extra, addedWith: { value: readField(extra).value } };
}

/** The field that shows `value`. A value that no control can show exactly is edited as JSON. */
export function fieldFor(slot: Slot, value: unknown, budget: Budget = { left: BUDGET }): Field {
  budget.left--;
  if (value === undefined) return { ...slot, content: undefined };
  const json = (): Content => ({ kind: 'json', text: JSON.stringify(value, null, 2) });
  const content = contentFor(slot, value, budget) ?? json();
  const editor = content.kind === 'text' ? editorFor(slot, content.text) : undefined;
  return { ...slot, content, editor };
}

/** An object's field with the given members, and the others as they are in a fresh form. */
export function filledField(slot: Slot, values: JsonObject, isPlain: boolean): Field {
  const typed = propertiesOf(slot.shape)
    .filter(({ name }) => Object.hasOwn(values, name))
    .map(({ name, shape }) => [name, fromText(shape, values[name])]);
  const field = fieldFor(slot, { ...values, ...Object.fromEntries(typed) });
  const { content, shape } = field.content?.kind === 'branch' ? field.content.field : field;
  if (content?.kind === 'object') {
    const budget = { left: BUDGET };
    content.fields = content.fields.map((each) =>
      each.content ? each : initialField(each, budget),
    );
    // Values from a URL's query include some that are not the tool's, such as `utm_source`.
    if (isPlain && !isMap(shape)) content.extras = [];
  }
  return field;
}

/** Converts text from a URL's query or a paste, such as "3", to the field's type. */
export function fromText(shape: Shape, value: unknown): unknown {
  if (typeof value !== 'string' || hasType(shape, value)) return value;
  if (!value) return undefined;
  if (shape.kind === 'array') {
    const item = itemOf(shape, 0);
    return item.kind === 'array' ? value : [fromText(item, value)];
  }
  if (shape.kind === 'number' || shape.kind === 'integer')
    return isDecimal(value.trim()) && isExact(value.trim()) ? Number(value) : new Misspelled(value);
  const choices = shape.kind === 'boolean' ? [true, false] : shape.choices;
  return choices.find((choice) => JSON.stringify(choice) === value) ?? value;
}

function contentFor(slot: Slot, value: unknown, budget: Budget): Content | undefined {
  const { shape } = slot;
  if (value instanceof Misspelled) return { kind: 'number', text: value.text };
  if (value === null && shape.nullable) return { kind: 'null' };
  if (needsJson(slot) || budget.left <= 0) return undefined;
  if (shape.kind === 'choice' || shape.kind === 'boolean') return { kind: 'choice', value };
  if (!hasType(shape, value)) return undefined;
  switch (shape.kind) {
    case 'string':
      // Use JSON: text controls alter carriage returns, and hide control codes and lone surrogates.
      return /[^\P{Cc}\n\t]|\p{Cs}/u.test(value as string)
        ? undefined
        : { kind: 'text', text: value as string };
    case 'number':
    case 'integer':
      return { kind: 'number', text: String(value) };
    case 'array': {
      const list = value as unknown[];
      if (list.length > MAX_MEMBERS) return undefined;
      return {
        kind: 'list',
        items: list.map((item, i) => fieldFor(itemSlot(slot, i), item, budget)),
      };
    }
    case 'object':
      return objectContent(slot, value as JsonObject, budget);
    default:
      return closestBranch(slot, value, budget);
  }
}

function objectContent(slot: Slot, value: JsonObject, budget: Budget): Content | undefined {
  const rest = new Map(Object.entries(value));
  const fields = fieldSlots(slot).map((member) => {
    const field = fieldFor(member, rest.get(member.name), budget);
    rest.delete(member.name);
    return field;
  });
  if (rest.size > MAX_MEMBERS || [...rest.keys()].some((key) => /[\p{Cc}\p{Cs}]/u.test(key)))
    return undefined;
  const extras = [...rest].map(([key, item]) => fieldFor(extraSlot(slot, key), item, budget));
  return { kind: 'object', fields, extras };
}

/** The union branch that fits a value best: fewest validation errors, then fewest unknown keys. */
function closestBranch(slot: Slot, value: unknown, budget: Budget): Content | undefined {
  let best: { content: Content; cost: number } | undefined;
  for (const [index, branch] of slot.shape.branches.entries()) {
    if (!hasType(branch, value)) continue;
    const field = fieldFor(branchSlot(slot, index), value, budget);
    const unknownKeys =
      isRecord(value) && field.content?.kind === 'object' ? field.content.extras.length : 0;
    const cost = readField(field).issues.size * (MAX_MEMBERS + 1) + unknownKeys;
    if (!best || cost < best.cost) best = { content: { kind: 'branch', index, field }, cost };
    if (!cost) break;
  }
  return best?.content;
}
