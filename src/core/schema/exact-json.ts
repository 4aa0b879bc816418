// Parses JSON without silent changes. `JSON.parse` alone rounds long numbers and keeps only the
// last of two equal keys, so a tool would get other arguments than were written.
import { clip, quote } from '../util/text.js';

export class InexactJson extends Error {
  readonly reason: 'number' | 'duplicate';
  readonly token: string;

  constructor(reason: InexactJson['reason'], token: string) {
    super(
      reason === 'number'
        ? `the number ${clip(token, 40)} cannot be sent exactly`
        : `the key ${quote(token)} appears twice`,
    );
    this.reason = reason;
    this.token = token;
  }
}

const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
/** A JavaScript number holds any decimal of up to 15 significant digits exactly. */
const SHORT_DECIMAL = /^-?[\d.]{1,15}$/;

/** Significant digits and exponent, so that `1.50` and `15e-1` compare equal. */
function canonical(text: string): string | undefined {
  const [match, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  if (!match) return undefined;
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first < 0) return '0';
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return `${digits.slice(first, end)}e${Number(exponent) + whole.length - first}`;
}

export const isDecimal = (text: string): boolean => DECIMAL.test(text);

/** Whether a decimal survives as a JavaScript number. */
export const isExact = (decimal: string): boolean =>
  SHORT_DECIMAL.test(decimal) || canonical(decimal) === canonical(String(Number(decimal)));

/** Throws a `SyntaxError` or an `InexactJson`. */
export function parseExact(text: string): unknown {
  const value: unknown = JSON.parse(text);
  for (const number of numbersIn(text))
    if (number && !isExact(number[0])) throw new InexactJson('number', number[0]);
  return value;
}

/**
 * Yields each number in valid JSON text, as written. It yields `undefined` for other tokens, so
 * that a caller can pause. Throws an `InexactJson` at a repeated key.
 */
export function* numbersIn(text: string): Generator<RegExpExecArray | undefined, void> {
  const openObjects: Set<string>[] = [];
  // The text is valid JSON, so its tokens can be told apart by their first character.
  const tokens = /["{}:]|-?\d[\d.e+-]*/gi;
  let lastString = '""';
  for (let match; (match = tokens.exec(text));) {
    const [token] = match;
    yield '"{}:'.includes(token) ? undefined : match;
    if (token === '"') {
      let end = tokens.lastIndex;
      while (text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
      lastString = text.slice(match.index, (tokens.lastIndex = end + 1));
    } else if (token === '{') openObjects.push(new Set());
    else if (token === '}') openObjects.pop();
    else if (token === ':') {
      const hasEscape = lastString.includes('\\');
      const key = hasEscape ? (JSON.parse(lastString) as string) : lastString.slice(1, -1);
      if (openObjects.at(-1)?.has(key)) throw new InexactJson('duplicate', key);
      openObjects.at(-1)?.add(key);
    }
  }
}
