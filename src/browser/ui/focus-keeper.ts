import type { ReactiveController, ReactiveElement } from 'lit';

/** When a render removes the focused control, moves the focus nearby so it is not lost. */
export class FocusKeeper implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #fallback: string;
  #focused: Element | null | undefined;

  /** The last element that matches `fallback` takes the focus. */
  constructor(host: ReactiveElement, fallback: string) {
    this.#host = host;
    this.#fallback = fallback;
    host.addController(this);
  }

  hostUpdate(): void {
    this.#focused = this.#host.shadowRoot?.activeElement;
  }

  hostUpdated(): void {
    const { activeElement, body } = this.#host.ownerDocument;
    if (this.#focused && !this.#focused.isConnected && activeElement === body) {
      Array.from(this.#host.renderRoot.querySelectorAll<HTMLElement>(this.#fallback))
        .at(-1)
        ?.focus({ preventScroll: true });
    }
    this.#focused = undefined;
  }
}
