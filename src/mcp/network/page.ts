// Whether the user can see the web page. Outside a browser, it always counts as visible.
import { Emitter } from '../../core/util/emitter.js';

/** `cached`: the user has left, though the browser may keep the page for its Back button. */
export type PageState = 'visible' | 'hidden' | 'cached';

let isCached = false;
/** Element counts for other windows' documents. A pop-out can be visible when its opener is not. */
const shownIn = new Map<Document, number>();

export function pageState(): PageState {
  if (!globalThis.document) return 'visible';
  if (isCached) return 'cached';
  return [document, ...shownIn.keys()].some(({ hidden }) => !hidden) ? 'visible' : 'hidden';
}

export const pageChanges: Emitter<void> = new Emitter(() => {
  if (!globalThis.document) return undefined;
  const listening = new AbortController();
  const { signal } = listening;
  const onTransition = ({ type }: Event): void => {
    isCached = type === 'pagehide';
    announce();
  };
  document.addEventListener('visibilitychange', announce, { signal });
  for (const type of ['pagehide', 'pageshow']) addEventListener(type, onTransition, { signal });
  return () => {
    isCached = false;
    listening.abort();
  };
});

const announce = (): void => pageChanges.emit();

/** Counts another window's document as part of the page, until the returned function is called. */
export function includeDocument(other: Document): () => void {
  const count = (change: number): void => {
    const total = (shownIn.get(other) ?? 0) + change;
    if (total) shownIn.set(other, total);
    else shownIn.delete(other);
    other[total ? 'addEventListener' : 'removeEventListener']('visibilitychange', announce);
    announce();
  };
  count(1);
  return () => count(-1);
}
