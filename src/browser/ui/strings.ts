import { isRecord } from '../../core/util/json.js';
import { ENGLISH } from './words.js';

export type StringKey = keyof typeof ENGLISH;
/** Replacements for visible text. `{name}` stands for a value. */
export type Strings = Partial<Record<StringKey, string>>;
export type Translate = (key: StringKey, values?: Record<string, string | number>) => string;

const NO_STRINGS: Strings = {};
const translators = new WeakMap<Strings, Translate>();

/** Looks a key up in the page's strings, and falls back to English. */
export function translator(strings: Strings | undefined): Translate {
  const table = isRecord(strings) ? (strings as Strings) : NO_STRINGS;
  const translate: Translate = (key, values = {}) => {
    // Ignore a blank `effect-*` string: the user must always be told whether a tool ran.
    const text = key.startsWith('effect-') && !table[key]?.trim() ? undefined : table[key];
    return (text ?? ENGLISH[key]).replace(/\{(\w+)\}/g, (whole, name: string) =>
      String(values[name] ?? whole),
    );
  };
  // The same function for the same `strings`, since callers cache their labels by its identity.
  if (!translators.has(table)) translators.set(table, translate);
  return translators.get(table)!;
}
