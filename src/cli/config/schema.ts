// Validates values from a config file. Messages name the key, never the value, which may be secret.
import { z } from 'zod';
import { asRecord } from '../../core/util/json.js';

/** Accepts numbers and booleans as strings, because users often write them without quotes. */
export const scalar = z
  .union([z.string(), z.number(), z.boolean()], 'expected a string')
  .transform(String);

export const names = z.array(z.string()).nullish();

export const anyEntryHas = (list: unknown, keys: string[]): boolean =>
  Object.values(asRecord(list)).some((entry) => keys.some((key) => key in asRecord(entry)));

/** `place` is the path to `value` in the file, if it is neither the root nor a server's entry. */
export function check<T>(schema: z.ZodType<T>, value: unknown, ...place: string[]): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const key = [...place, ...path].join('.') || 'the entry';
  throw new Error(`${key}: ${message.replace('Invalid input: ', '')}.`);
}
