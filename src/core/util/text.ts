/** Line breaks, controls and bidi overrides: all that could make text pass for something else. */
const LAYOUT = /[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu;

/** Cuts to `max` code units, ellipsis included, and never inside a surrogate pair. */
export const clip = (text: string, max: number): string =>
  text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;

export const oneLine = (text: string, max = Infinity): string =>
  // Most text needs no change, and a replacement would copy it word by word.
  clip((/[^ -~]| {2}/.test(text) ? text.replace(LAYOUT, ' ') : text).trim(), max);

/** JSON on one line, also for readers that break at Unicode's other line separators. */
export const jsonLine = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[\u0085\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Clips and JSON-quotes an untrusted name, so that it cannot pass for part of a message. */
export const quote = (name: string): string => jsonLine(clip(name, 200));

/** A run of backticks that is longer than any in the text, which therefore cannot end it. */
export const fenceFor = (text: string, least: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((n, run) => Math.max(n, run.length + 1), least));

/** A Markdown code block that holds exactly this text. */
export function fenced(text: string, language: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const bytesFromBase64 = (base64: string): Uint8Array<ArrayBuffer> => {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
};

/** A regular expression's source that matches this text. `RegExp.escape` needs Node 24. */
export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
