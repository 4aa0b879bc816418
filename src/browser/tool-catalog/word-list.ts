import { quote } from '../../core/util/text.js';
import { warnOnce } from '../../core/util/warn.js';

/** Which of the known words an attribute lists. Any other word gets a warning. */
export function wordsIn<Word extends string>(
  attribute: string,
  value: string,
  known: readonly Word[],
): Word[] {
  const words: string[] = value.toLowerCase().match(/[^\s,]+/g) ?? [];
  const stray = words.find((word) => !known.includes(word as Word));
  if (stray) warnOnce(`${attribute} takes ${known.join(', ')}. It does not know ${quote(stray)}.`);
  return known.filter((word) => words.includes(word));
}
