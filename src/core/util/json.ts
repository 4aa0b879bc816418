import { MAX_JSON_DEPTH } from '../limits.js';

export type JsonObject = Record<string, unknown>;

export const isRecord = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asRecord = (value: unknown): JsonObject => (isRecord(value) ? value : {});

export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asString = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

export const stringsIn = (value: unknown): string[] =>
  asArray(value).filter((item) => typeof item === 'string');

/** How deep `plainCopy` recurses before it hands over to `JSON.stringify`, which detects cycles. */
const WALKED_LEVELS = 20;

/** A copy as a JSON round trip would make it. Unlike `structuredClone`, it accepts proxies. */
export const plainCopy = <T>(value: T): T => copy(value, WALKED_LEVELS) as T;

/** Copies plain JSON by hand, because stringifying and parsing takes four times as long. */
function copy(value: unknown, room: number): unknown {
  const isScalar = typeof value === 'string' || typeof value === 'boolean' || value === null;
  if (isScalar || Number.isFinite(value)) return value;
  if (room && Array.isArray(value))
    return Array.from(value, (item) => copy(item, room - 1) ?? null);
  if (!room || !isRecord(value) || 'toJSON' in value || Object.hasOwn(value, '__proto__')) {
    const json = JSON.stringify(value);
    return json && JSON.parse(json);
  }
  const record: JsonObject = {};
  for (const key of Object.keys(value)) {
    const member = copy(value[key], room - 1);
    if (member !== undefined) record[key] = member;
  }
  return record;
}

/** Equality of JSON values, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && sameJson(a[key], b[key]))
  );
}

export function withoutNulls(record: JsonObject): JsonObject {
  const copy = { ...record };
  for (const key in copy) if (copy[key] == null) delete copy[key];
  return copy;
}

export const without = (record: JsonObject, keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));

/** Filters one array field into a copy. A value without that array is returned as it is. */
export function filterField<T>(
  value: T,
  field: string & keyof T,
  keep: (item: JsonObject) => boolean,
): T {
  const items = asRecord(value)[field];
  if (!Array.isArray(items)) return value;
  return { ...value, [field]: items.filter((item) => keep(asRecord(item))) };
}

/** About how many bytes a value takes in memory. It walks no deeper than `room`. */
export function sizeOf(value: unknown, room = MAX_JSON_DEPTH): number {
  if (typeof value === 'string') return 16 + value.length;
  if (typeof value !== 'object' || !value || !room) return 16;
  let size = 64;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item, room - 1);
  else for (const key in value) size += key.length + sizeOf((value as JsonObject)[key], room - 1);
  return size;
}
