import { MAX_ENTRIES, type LogEntry } from './wire.js';

const SAME_ERROR_MS = 2_000;

/** Strings become text nodes, so nothing from a server or an app is ever parsed as HTML. */
function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const entries = new WeakMap<Element, LogEntry>();

/** Adds a row to the list of its kind, which follows its end unless the user has scrolled up. */
export function show(entry: LogEntry): void {
  const { kind, time, source, label, detail } = entry;
  const list = document.getElementById(kind)!;
  // One failure is reported for each request that it has stopped.
  const last = list.lastElementChild && entries.get(list.lastElementChild);
  if (kind === 'error' && last?.label === label && time - last.time < SAME_ERROR_MS) return;

  const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
  const line = [element('span', source), ' ', label];
  const row = detail
    ? element('details', element('summary', ...line), element('pre', detail))
    : element('div', ...line);
  entries.set(row, entry);
  // The backend's rows arrive later than the page's own.
  const next = [...list.children].find((each) => entries.get(each)!.time > time);
  list.insertBefore(row, next ?? null);
  if (list.children.length > MAX_ENTRIES) list.firstElementChild?.remove();
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}
