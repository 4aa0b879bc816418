import type { ReactiveController, ReactiveElement } from 'lit';

export type Theme = 'auto' | 'light' | 'dark';
export type Scheme = 'light' | 'dark';

const PREFERS_DARK = '(prefers-color-scheme: dark)';

/** The element and what it inherits from, across slots and shadow roots. */
export function ancestry(element: Element): Element[] {
  const chain: Element[] = [];
  for (let node: Element | null | undefined = element; node;) {
    chain.push(node);
    node = node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
  }
  return chain;
}

/** Whether the page is dark here. Pages say so in several ways, tried from most to least direct. */
function pageScheme(element: Element): Scheme {
  const style = getComputedStyle(element);
  const meta = document.querySelector<HTMLMetaElement>('meta[name="color-scheme"]');
  const declared = style.colorScheme === 'normal' ? (meta?.content ?? '') : style.colorScheme;
  const [light, dark] = [declared.includes('light'), declared.includes('dark')];
  if (light !== dark) return dark ? 'dark' : 'light';
  for (const node of ancestry(element)) {
    if (node.matches('[data-theme="dark"], .dark')) return 'dark';
    if (node.matches('[data-theme="light"], .light')) return 'light';
  }
  if (dark) return matchMedia(PREFERS_DARK).matches ? 'dark' : 'light';
  return isLight(style.color) ? 'dark' : 'light';
}

function isLight(color: string): boolean {
  const [first = 0, second = 0, third = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  if (color.startsWith('rgb')) return first + second + third > 460;
  if (color.startsWith('ok')) return first > 0.65;
  return /^l(ab|ch)/.test(color) ? first > 60 : first + second + third > 1.8;
}

/** Follows the page's look, live, while `isActive` says that the host draws something. */
export class ThemeController implements ReactiveController {
  /** Counts changes of the page that may have changed its CSS variables. */
  revision = 0;

  readonly #host: ReactiveElement & { theme?: Theme };
  readonly #isActive: () => boolean;
  #page: Scheme | undefined;
  #stop: (() => void) | undefined;

  constructor(host: ReactiveElement & { theme?: Theme }, isActive = (): boolean => true) {
    this.#host = host;
    this.#isActive = isActive;
    host.addController(this);
  }

  /** Nothing while the host is inactive, so that an unseen frame costs no style lookup. */
  get scheme(): Scheme | undefined {
    const { theme } = this.#host;
    if (theme === 'light' || theme === 'dark') return theme;
    return this.#stop && (this.#page ??= pageScheme(this.#host));
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdate(): void {
    if (this.#stop || !this.#host.isConnected || !this.#isActive()) return;
    const changed = (): void => {
      this.#page = undefined;
      this.revision++;
      this.#host.requestUpdate();
    };
    const observer = new MutationObserver(changed);
    for (const node of ancestry(this.#host)) {
      const attributeFilter = node === this.#host ? ['class', 'style'] : undefined;
      observer.observe(node, { attributes: true, attributeFilter });
    }
    observer.observe(document.head, { childList: true });
    const media = matchMedia(PREFERS_DARK);
    media.addEventListener('change', changed);
    this.#stop = () => {
      observer.disconnect();
      media.removeEventListener('change', changed);
    };
  }

  hostDisconnected(): void {
    this.#stop?.();
    this.#stop = this.#page = undefined;
    this.revision++;
  }
}
