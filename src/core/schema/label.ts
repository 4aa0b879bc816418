// Turns a property's name or title into a label for a form field or a table column.
import { asRecord, asString } from '../util/json.js';
import { oneLine } from '../util/text.js';
import type { Property } from './shape.js';

const MAX_LABEL_CHARS = 200;
/** Splits at separators, and inside "minTotal" and "HTMLBody", but not inside "IDs". */
const WORD_BREAK = /[\s_-]+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const ACRONYM = /^(api|csv|css|html|http|id|ip|json|pdf|sql|uri|url|uuid|xml)(s?)$/;

export const wordsOf = (name: string): string[] => name.split(WORD_BREAK).filter(Boolean);

/** `min_total`, `minTotal` and `MIN_TOTAL` all give "Min total". */
export function readableName(name: string): string {
  const line = oneLine(name, MAX_LABEL_CHARS);
  // A name with other marks, such as `a.b` or `-1`, would lose some of its meaning.
  if (!/^\p{L}[\p{L}\p{M}\d_-]*$/u.test(line)) return line;
  const isShouted = line.includes('_') && line === line.toUpperCase();
  const words = wordsOf(line).map((word) => {
    const lower = word.toLowerCase();
    const [, acronym, plural] = ACRONYM.exec(lower) ?? [];
    if (acronym) return acronym.toUpperCase() + plural;
    return !isShouted && /^\p{Lu}{2}/u.test(word) ? word : lower;
  });
  return words.join(' ').replace(/^./u, (first) => first.toUpperCase());
}

/** The title in a property's schema, or else its name made readable. */
export function labelOf(name: string, schema?: unknown): string {
  const title = oneLine(asString(asRecord(schema).title) ?? '', MAX_LABEL_CHARS);
  return title && title !== name ? title : readableName(name);
}

/** Ignores a title that is a type's name: Pydantic would title two address fields "Address". */
export function propertyLabel({ name, shape: { schema, reader } }: Property): string {
  const { $defs, definitions } = asRecord(reader.root);
  const isTypeName = Object.hasOwn(asRecord($defs ?? definitions), asString(schema.title) ?? '');
  return labelOf(name, isTypeName ? undefined : schema);
}
