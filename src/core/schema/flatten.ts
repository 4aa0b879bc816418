// Folds `$ref` and `allOf` into one schema, one level deep. Nothing is ever fetched.
import { asArray, asRecord, isRecord, stringsIn, type JsonObject } from '../util/json.js';
import { TooComplex, stepsOf } from './work.js';

/** The most `$ref`s and combinators in one field. Mutual references could multiply them. */
const MAX_PARTS = 500;

export type SchemaFault =
  { reason: 'reference'; ref: string } | { reason: 'forbidden' | 'complex'; ref?: undefined };

export interface Traversal {
  root: unknown;
  parts: number;
  stepsLeft: number;
  fault?: SchemaFault;
}

/** Charges a schema to the field's work budget, and throws `TooComplex` once that is spent. */
export function spend(schema: JsonObject, traversal: Traversal): JsonObject {
  if (traversal.stepsLeft <= 0 || (traversal.stepsLeft -= stepsOf(schema)) < 0)
    throw new TooComplex();
  return schema;
}

export const isCombined = (schema: unknown): boolean =>
  isRecord(schema) && ['$ref', 'allOf', 'anyOf', 'oneOf'].some((key) => key in schema);

export function flatten(
  schema: unknown,
  traversal: Traversal,
  seen = new Set<unknown>(),
): JsonObject {
  if (schema === false) traversal.fault ??= { reason: 'forbidden' };
  if (!isRecord(schema) || seen.has(schema)) return {};
  if (isCombined(schema) && ++traversal.parts > MAX_PARTS) throw new TooComplex();
  seen.add(schema);
  const { $ref, allOf, ...own } = spend(schema, traversal);
  const parts = [...asArray(allOf)];
  if (typeof $ref === 'string') {
    const target = follow($ref, traversal.root);
    if (target === undefined) traversal.fault ??= { reason: 'reference', ref: $ref };
    parts.unshift(target);
  }
  if (!parts.length) return own;
  return [...parts.map((part) => flatten(part, traversal, seen)), own].reduce((base, over) =>
    spend(merge(base, over), traversal),
  );
}

const anchors = new WeakMap<object, Map<string, unknown>>();

/** The named parts of a schema, as `#name`. Draft 7 writes an `$anchor` as an `$id`. */
function anchorsOf(root: JsonObject): Map<string, unknown> {
  if (anchors.has(root)) return anchors.get(root)!;
  const found = new Map<string, unknown>();
  const nodes = new Set<object>([root]);
  for (const node of nodes) {
    const { $anchor, $id } = node as JsonObject;
    const name = typeof $anchor === 'string' ? `#${$anchor}` : $id;
    if (typeof name === 'string' && !found.has(name)) found.set(name, node);
    for (const child of Object.values(node))
      if (child && typeof child === 'object') nodes.add(child);
  }
  anchors.set(root, found);
  return found;
}

function follow(ref: string, root: unknown): unknown {
  if (!ref.startsWith('#')) return undefined;
  if (ref !== '#' && !ref.startsWith('#/')) return anchorsOf(asRecord(root)).get(ref);
  let pointer: string;
  try {
    pointer = decodeURIComponent(ref);
  } catch {
    pointer = ref;
  }
  let target = root;
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof target !== 'object' || !target || !Object.hasOwn(target, key)) return undefined;
    target = (target as JsonObject)[key];
  }
  return target;
}

/** Both schemas at once. Where a keyword cannot be combined, the nearer one, `over`, wins. */
export function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...base, ...over };
  if (base.required && over.required) {
    merged.required = [...stringsIn(base.required), ...stringsIn(over.required)];
  }
  if (base.properties && over.properties) {
    const properties = new Map(Object.entries(asRecord(base.properties)));
    for (const [name, schema] of Object.entries(asRecord(over.properties))) {
      const other = properties.get(name);
      properties.set(name, other === undefined ? schema : { allOf: [other, schema] });
    }
    merged.properties = Object.fromEntries(properties);
  }
  for (const [key, stricter] of [
    ['minimum', Math.max],
    ['minLength', Math.max],
    ['minItems', Math.max],
    ['maximum', Math.min],
    ['maxLength', Math.min],
    ['maxItems', Math.min],
  ] as const) {
    const [a, b] = [base[key], over[key]];
    if (typeof a === 'number' && typeof b === 'number') merged[key] = stricter(a, b);
  }
  return merged;
}
