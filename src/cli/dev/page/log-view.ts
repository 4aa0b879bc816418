import { MAX_ENTRIES, type LogEntry } from './wire.js';

/** Strings become text nodes, so nothing from a server or an app is ever parsed as HTML. */
function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Adds a row to the list of its kind, which follows its end unless the user has scrolled up. */
export function show({ kind, source, label, detail }: LogEntry): void {
  const list = document.getElementById(kind)!;
  const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
  const line = [element('span', source), label];
  list.append(
    detail
      ? element('details', element('summary', ...line), element('pre', detail))
      : element('div', ...line),
  );
  if (list.children.length > MAX_ENTRIES) list.firstElementChild?.remove();
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}
