// Every word that the elements show is in `words/`, in one table for each part that loads on need.
import { COMMON_WORDS } from './words/common.js';
import type { DETAIL_WORDS } from './words/detail.js';
import type { FRAME_WORDS } from './words/frame.js';
import type { LIST_WORDS } from './words/list.js';

export type StringKey = keyof (typeof COMMON_WORDS &
  typeof FRAME_WORDS &
  typeof LIST_WORDS &
  typeof DETAIL_WORDS);
/** Replacements for visible text. `{name}` stands for a value. */
export type Strings = Partial<Record<StringKey, string>>;
export type Translate = (key: StringKey, values?: Record<string, string | number>) => string;

/** Looks a key up in the page's strings, then in the given tables. */
export const translator =
  (...tables: (Strings | undefined)[]): Translate =>
  (key, values = {}) =>
    (
      [...tables, COMMON_WORDS as Strings].find((table) => table?.[key] != null)?.[key] ?? key
    ).replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
