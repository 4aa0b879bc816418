import { MAX_ENTRIES, type LogEntry } from './wire.js';

/** One failure stops several requests at once. Their errors within this time count as one. */
const SAME_ERROR_MS = 1_000;

/** Strings become text nodes, so nothing from a server or an app is ever parsed as HTML. */
function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const entries = new WeakMap<Element, LogEntry & { count: number }>();

/** Adds a row to its log, and scrolls to the end unless the user has scrolled up. */
export function show(entry: LogEntry): void {
  const { kind, time, source, label, detail } = entry;
  const list = document.getElementById(kind)!;
  const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
  // An error that recurs keeps one row, with its count and its last time.
  const same =
    kind === 'error' && [...list.children].find((each) => entries.get(each)!.label === label);
  const last = same ? entries.get(same) : undefined;
  if (last && time - last.time < SAME_ERROR_MS) return;
  if (same) same.remove();
  const count = (last?.count ?? 0) + 1;

  const facts = [new Date(time).toLocaleTimeString('en-GB'), source, count > 1 && `×${count}`];
  const line = [element('span', facts.filter(Boolean).join(' ')), ' ', label];
  const row = detail
    ? element('details', element('summary', ...line), element('pre', detail))
    : element('div', ...line);
  entries.set(row, { ...entry, count });
  // Insert by time, since the backend's rows are polled and so arrive late.
  const next = [...list.children].find((each) => entries.get(each)!.time > time);
  list.insertBefore(row, next ?? null);
  if (list.children.length > MAX_ENTRIES) list.firstElementChild?.remove();
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}

export function dropErrorsOf(source: string): void {
  for (const row of [...document.getElementById('error')!.children])
    if (entries.get(row)!.source === source) row.remove();
}
