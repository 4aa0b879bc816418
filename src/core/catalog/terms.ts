// Turns tool text and queries into the terms that search compares.
import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about all also am an and any are as at be been being but by can could d did do does each for
  from had has have he her here him his how i if in into is it its just ll m may me might more most
  must my myself no nor not of on only or other our please re s shall she should so some such t than
  that the their them then there these they this those through to too us ve very via was we were
  what when where whether which while who whom whose why will with would you your`.split(/\s+/),
);

const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー';
const RUNS = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
const CASE_PARTS = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\p{N}]+|\p{N}+/gu;

/**
 * Lower-case words. `camelCase` gives its parts and the whole. A script without spaces gives
 * overlapping pairs, which need no dictionary and match however a text would be segmented.
 */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  const folded = /^[\0-~]*$/.test(text)
    ? text
    : text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize('NFC');
  for (const [run, unspaced] of folded.matchAll(RUNS)) {
    if (unspaced) {
      const chars = [...run];
      for (const [i, char] of chars.entries()) words.push(char + (chars[i + 1] ?? ''));
      continue;
    }
    const word = run.toLowerCase();
    words.push(word);
    if (word === run && !/\d/.test(run)) continue;
    const parts = run.match(CASE_PARTS) ?? [];
    if (parts.length > 1) for (const part of parts) words.push(part.toLowerCase());
  }
  return words;
}

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);

export const stemOf = (word: string): string => (/^[a-z]{3,30}$/.test(word) ? stemmer(word) : word);

export const termsOf = (text = ''): string[] =>
  wordsOf(text)
    .filter((word) => !isStopWord(word))
    .map(stemOf);

/** The verbs that APIs use for the same operation. */
const SAME_ACTION = [
  'create add make new insert',
  'get fetch retrieve read show view',
  'list show',
  'update edit modify change set',
  'delete remove erase drop',
  'search find look query',
  'write save store',
  'run execute start launch',
  'stop cancel terminate kill',
].map((group) => termsOf(group));

export const synonymsOf = (term: string): string[] =>
  SAME_ACTION.flatMap((group) => (group.includes(term) ? group : [])).filter((t) => t !== term);
