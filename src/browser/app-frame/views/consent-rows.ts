// Turns a request into rows that are shortened one by one, so that no value can hide another.
import type { ApprovalRequest } from '../../../core/call/consent.js';
import { MAX_CONSENT_ROWS } from '../../../core/limits.js';

const MAX_PIECE_CHARS = 120;
/** A longer list is data, and a row for each item would bury the arguments after it. */
export const MAX_LISTED_ITEMS = 20;
/** Characters that draw nothing, pass for a space, or reorder the text around them. */
const INVISIBLE = /(?! )[\p{C}\p{Z}\p{DI}\u2800]/gu;

/** Each part of a label or value is shortened separately, so a long path cannot hide a host. */
export interface ConsentRow {
  label: string[];
  value: string[];
}

/** Spells out invisible characters, so that what is read is what is sent. */
export const unmasked = (text: string): string =>
  text.replace(INVISIBLE, (char) => {
    const code = char.codePointAt(0)!.toString(16).padStart(4, '0');
    return char.length > 1 ? `\\u{${code}}` : `\\u${code}`;
  });

/** Drops the middle, because the end of a host, path or command matters as much as its start. */
export const shortened = (text: string, max = MAX_PIECE_CHARS): string =>
  text.length <= max
    ? text
    : `${text.slice(0, max / 2)}…${text.slice(-max / 2)}`.replace(/\p{Cs}/gu, '');

export const previewOf = (pieces: string[]): string =>
  shortened(pieces.map((piece) => shortened(piece)).join(''), 3 * MAX_PIECE_CHARS);

export function rowsOf(request: ApprovalRequest): ConsentRow[] {
  switch (request.kind) {
    case 'message':
      return request.content.map((block) =>
        block.type === 'text'
          ? { label: [], value: [block.text] }
          : { label: [block.type], value: [JSON.stringify(block)] },
      );
    case 'link':
      return [{ label: [], value: urlPieces(request.url) }];
    case 'download':
      return request.files.map(({ name, url }) =>
        url ? { label: [name], value: urlPieces(url) } : { label: [], value: [name] },
      );
    case 'tool':
      return argumentRows(request.arguments);
  }
}

function urlPieces(url: string): string[] {
  const { origin } = new URL(url);
  return [origin, url.slice(origin.length)];
}

/** A row for each argument, and while there is room, for each value nested in one. */
function argumentRows(args: object): ConsentRow[] {
  let room = MAX_CONSENT_ROWS - Object.keys(args).length;
  const rowsIn = (parent: object, path: string[]): ConsentRow[] =>
    Object.entries(parent).flatMap(([key, value]: [string, unknown]) => {
      const step = Array.isArray(parent) ? `[${key}]` : (path[0] ? '.' : '') + JSON.stringify(key);
      const label = [...path, step];
      const size = partsToList(value);
      if (!size || size > room) return [{ label, value: [JSON.stringify(value)] }];
      room -= size;
      return rowsIn(value as object, label);
    });
  return rowsIn(args, []);
}

/** How many rows a value would open into. Zero if it reads better as one. */
function partsToList(value: unknown): number {
  if (typeof value !== 'object' || !value) return 0;
  if (!Array.isArray(value)) return Object.keys(value).length;
  if (value.length > MAX_LISTED_ITEMS) return 0;
  const isFlat = value.every((item) => typeof item !== 'object');
  return isFlat && JSON.stringify(value).length <= MAX_PIECE_CHARS ? 0 : value.length;
}
