// Tool descriptions mix Markdown with globs, paths and code. These rules tell the two apart.

/** Common HTML entities. The full table is too large to ship, so others stay as written. */
const ENTITIES = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: '\u00a0',
    ndash: '–',
    mdash: '—',
    hellip: '…',
    lsquo: '‘',
    rsquo: '’',
    ldquo: '“',
    rdquo: '”',
    laquo: '«',
    raquo: '»',
    larr: '←',
    rarr: '→',
    bull: '•',
    middot: '·',
    times: '×',
    plusmn: '±',
    le: '≤',
    ge: '≥',
    deg: '°',
    euro: '€',
    pound: '£',
    copy: '©',
    reg: '®',
    trade: '™',
  }),
);

export const decodeEntities = (text: string): string =>
  text.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|([a-z]{2,6}));/gi, (raw, code?: string, name = '') =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES.get(name) ?? raw),
  );

/**
 * Whether `mark`, around `text` and after the character `before`, is meant as emphasis. Markdown
 * alone would also take the marks out of `*globs*`, `~/paths`, `__init__` and `2*3*4`.
 */
export function isEmphasis(before: string, mark: string, text: string): boolean {
  if (mark === '~' || /^[./\\]/.test(text)) return false;
  if (mark !== '**' && mark !== '~~' && !/\s/.test(text)) return false;
  const startsWord = /^[\s(]?$|[^\0-~]/.test(before);
  return startsWord || (mark.length > 1 && !/[\w/]/.test(before) && /^\p{L}/u.test(text));
}
