// Guesses the format of a tool's text, since MCP does not say. A wrong guess only affects looks.

export type TextKind = 'json' | 'markdown' | 'prose' | 'code';

/** The start of a text is enough to judge by, so a huge one costs no more than a short one. */
const SAMPLE_CHARS = 2_000;
const MAX_SHORT_LINES = 40;
/** Nothing but Markdown has a code fence, or the rule under a table's header. */
const FENCE_OR_TABLE = /^```|^\|( ?:?-+:? ?\|)+\r?$/m;
const CODE = [
  // Indented lines other than a list's, and columns that are lined up.
  /^ {2,}(?![-*] |\d+\. )\S|\t|\S {3,}\S/m,
  // Lines of source code, markup or a diff.
  /^(#!|@@ |\$ |<[a-z!?])|[{}]\r?$|\);\r?$/m,
  // Lines of a log.
  /^\[?(\d{4}-\d\d-\d\d[T ]|\w{3} +\d+ )?\d\d:\d\d|^\[?(DEBUG|INFO|WARN(ING)?|ERROR)\b/m,
];
const MARKS = /^(#{1,6}|[-*]|1\.) \S|\*\*\S.*\*\*|`.+`|\]\(https?:/m;

export function kindOf(text: string, mimeType = ''): TextKind {
  const trimmed = text.trim();
  if (['[]', '{}'].includes(trimmed.charAt(0) + trimmed.slice(-1))) return 'json';
  if (/^text\/markdown/i.test(mimeType)) return MARKS.test(sampleOf(text)) ? 'markdown' : 'prose';
  if (mimeType && !/^text\/plain/i.test(mimeType)) return 'code';
  const sample = sampleOf(text);
  if (FENCE_OR_TABLE.test(sample)) return mimeType ? 'code' : 'markdown';
  if (CODE.some((sign) => sign.test(sample))) return 'code';
  return !mimeType && MARKS.test(sample) ? 'markdown' : 'prose';
}

/** A long text scrolls in a box of its own, so that it does not take over a chat. */
export const isLong = (text: string): boolean =>
  text.length > SAMPLE_CHARS || text.split('\n').length > MAX_SHORT_LINES;

const sampleOf = (text: string): string => text.slice(0, SAMPLE_CHARS);
