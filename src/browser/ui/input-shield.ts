// A page's hotkeys, focus traps and scroll locks cannot see into a shadow root. They take typing
// for a shortcut, the whole element for one tab stop, and its lists for something unscrollable.

const CONTROLS = 'a[href], button, input, select, textarea, summary, iframe, [tabindex]';

/** The tab stops inside an element, in order, with those of the kit's elements inside it. */
export function tabStopsIn(host: Element): HTMLElement[] {
  return Array.from(
    host.shadowRoot?.querySelectorAll<HTMLElement>(`${CONTROLS}, mcp-app-frame, mcp-tool-form`) ??
      [],
  ).flatMap((element) => {
    if (element.shadowRoot) return tabStopsIn(element);
    const isFolded = element.localName !== 'summary' && element.closest('details:not([open])');
    return element.tabIndex >= 0 && !isFolded && element.getClientRects().length ? [element] : [];
  });
}

export function shieldInput(host: HTMLElement): void {
  for (const type of ['keydown', 'keypress', 'keyup'] as const) {
    host.addEventListener(type, (event) => isOurKey(event, host) && event.stopPropagation());
  }
  for (const type of ['wheel', 'touchmove'] as const) {
    host.addEventListener(type, (event) => scrollsInside(event, host) && event.stopPropagation(), {
      passive: true,
    });
  }
}

/** The part of the event's path that is the kit's own, and not the page's slotted content. */
function ownPath(event: Event, host: HTMLElement): HTMLElement[] {
  const path = event.composedPath() as HTMLElement[];
  return event.target === host
    ? path.slice(0, path.indexOf(host)).filter(({ localName }) => localName)
    : [];
}

function isOurKey(event: KeyboardEvent, host: HTMLElement): boolean {
  const [target] = ownPath(event, host);
  if (!target || event.key === 'Escape') return false;
  // Tab out of the element's first or last control is left to the page's focus trap.
  if (event.key === 'Tab') return tabStopsIn(host).at(event.shiftKey ? 0 : -1) !== target;
  const isShortcut =
    (event.ctrlKey || event.metaKey) &&
    !event.altKey &&
    !/^(Arrow|Backspace|Delete|Home|End|[acvxyz]$)/i.test(event.key);
  const isUsed =
    target.matches('input, textarea, select') ||
    (target.matches('button, summary') && /^(Enter| )$/.test(event.key));
  return event.defaultPrevented || (isUsed && !isShortcut);
}

function scrollsInside(event: Event, host: HTMLElement): boolean {
  const { deltaY } = event as Partial<WheelEvent>;
  return ownPath(event, host).some((element) => {
    const { scrollTop, scrollHeight, clientHeight } = element;
    const room =
      deltaY === undefined
        ? scrollHeight - clientHeight
        : deltaY < 0
          ? scrollTop
          : scrollHeight - clientHeight - scrollTop;
    return room >= 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
  });
}
