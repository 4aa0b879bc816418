// Picks the native control for a text, and converts between what it shows and what is sent.
import { wordsOf } from '../../../core/schema/label.js';
import type { Editor, Slot } from './field.js';
import { passes } from './rules.js';

/** Matched against a snake_case name. Most that end in "code", such as `zip_code`, are short. */
const LONG_TEXT_NAMES =
  /(^|_)(body|content|html|markdown|script|sql|xml)$|(^|(source|js|javascript|python|html)_)code$/;

const BY_FORMAT = new Map<unknown, Editor>([
  ['email', 'email'],
  ['uri', 'url'],
  ['date', 'date'],
  ['date-time', 'datetime-local'],
]);

/** A time with its zone, and no finer than a picker's milliseconds. */
const INSTANT = /^(.{10})T([01]\d|2[0-3]):\d\d:\d\d(?:\.\d{1,3}0*)?(?:Z|[+-]\d\d:\d\d)$/;

const isDate = (text: string): boolean =>
  !text.startsWith('0000') && passes(text, 'format', 'date');

/** The editor that suits a field, as long as it can show this text exactly. */
export function editorFor({ name, shape: { schema } }: Slot, text = ''): Editor {
  if (text.includes('\n')) return 'textarea';
  const native = BY_FORMAT.get(schema.format);
  if (native) return !text || canShow(native, text) ? native : 'text';
  const isLong = LONG_TEXT_NAMES.test(wordsOf(name).join('_').toLowerCase());
  return isLong || schema.contentMediaType !== undefined ? 'textarea' : 'text';
}

function canShow(editor: Editor, text: string): boolean {
  if (editor === 'date') return isDate(text);
  if (editor !== 'datetime-local') return text === text.trim();
  const [, day] = INSTANT.exec(text) ?? [];
  return !!day && isDate(day) && !Number.isNaN(Date.parse(text));
}

/** An instant as a picker shows it, in the user's time zone. */
export function toLocalTime(instant: string): string {
  const time = new Date(instant);
  const local = new Date(0);
  local.setUTCFullYear(time.getFullYear(), time.getMonth(), time.getDate());
  local.setUTCHours(time.getHours(), time.getMinutes(), time.getSeconds(), time.getMilliseconds());
  return local.toISOString().replace(/(:00\.000|\.000)?Z$/, '');
}

/** A picker's local time as a UTC timestamp, because some servers reject any other offset. */
export const toInstant = (localTime: string): string =>
  new Date(localTime).toISOString().replace('.000Z', 'Z');
