import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { windowOf } from './window.js';

export type Theme = 'auto' | 'light' | 'dark';
export type Scheme = 'light' | 'dark';

const PREFERS_DARK = '(prefers-color-scheme: dark)';

/** The element and its ancestors in the flat tree, across slots and shadow roots. */
export function ancestry(element: Element): Element[] {
  const chain: Element[] = [];
  for (let node: Element | null | undefined = element; node;) {
    chain.push(node);
    node = node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
  }
  return chain;
}

/** The web page's colour scheme at this element. The most explicit signs are tried first. */
function pageScheme(element: Element): Scheme {
  const style = getComputedStyle(element);
  const meta = element.ownerDocument.querySelector<HTMLMetaElement>('meta[name="color-scheme"]');
  const declared = style.colorScheme === 'normal' ? (meta?.content ?? '') : style.colorScheme;
  const [light, dark] = [declared.includes('light'), declared.includes('dark')];
  if (light !== dark) return dark ? 'dark' : 'light';
  for (const node of ancestry(element)) {
    if (node.matches('[data-theme="dark"], .dark')) return 'dark';
    if (node.matches('[data-theme="light"], .light')) return 'light';
  }
  if (dark) return windowOf(element).matchMedia(PREFERS_DARK).matches ? 'dark' : 'light';
  return isLight(style.color) ? 'dark' : 'light';
}

function isLight(color: string): boolean {
  const [first = 0, second = 0, third = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  if (color.startsWith('rgb')) return first + second + third > 460;
  if (color.startsWith('ok')) return first > 0.65;
  return /^l(ab|ch)/.test(color) ? first > 60 : first + second + third > 1.8;
}

export const asScheme = (theme: unknown): Scheme | undefined =>
  theme === 'light' || theme === 'dark' ? theme : undefined;

/** Tracks the web page's theme, from the first `watch()` until the element is removed. */
export class PageTheme implements ReactiveController {
  readonly #host: ReactiveControllerHost & Element;
  readonly #memo = new Map<(element: Element) => unknown, unknown>();
  #stop: (() => void) | undefined;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
  }

  /** `undefined` before `watch()`, so that a frame not yet seen forces no style calculation. */
  get scheme(): Scheme | undefined {
    return this.#stop && this.read(pageScheme);
  }

  /** Caches what `reader` finds in the computed styles, until they may have changed. */
  read<T>(reader: (element: Element) => T): T {
    if (!this.#memo.has(reader)) this.#memo.set(reader, reader(this.#host));
    return this.#memo.get(reader) as T;
  }

  watch(): void {
    const host = this.#host;
    if (this.#stop || !host.isConnected) return;
    const changed = (): void => {
      this.#memo.clear();
      host.requestUpdate();
    };
    const observer = new MutationObserver(changed);
    const stopped = new AbortController();
    const { signal } = stopped;
    // During a CSS transition the computed colour is not yet the new one, so read it again after.
    const afterTransition = ({ target, currentTarget }: Event): void => {
      if (target === currentTarget) changed();
    };
    for (const node of ancestry(host)) {
      const attributeFilter = node === host ? ['class', 'style'] : undefined;
      observer.observe(node, { attributes: true, attributeFilter });
      node.addEventListener('transitionend', afterTransition, { signal });
    }
    const page = host.ownerDocument;
    observer.observe(page.head, { subtree: true, childList: true, attributes: true });
    // A style sheet applies only once it has loaded.
    const afterLoad = ({ target }: Event): void => {
      if ((target as Element).localName === 'link') changed();
    };
    page.addEventListener('load', afterLoad, { capture: true, signal });
    windowOf(host).matchMedia(PREFERS_DARK).addEventListener('change', changed, { signal });
    this.#stop = () => {
      observer.disconnect();
      stopped.abort();
    };
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    this.#stop?.();
    this.#stop = undefined;
    this.#memo.clear();
  }
}
