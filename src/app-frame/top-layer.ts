/**
 * Lifts the stage into the top layer for fullscreen and pip. It stays where it is in the DOM,
 * because moving an iframe reloads it.
 */
export class TopLayer {
  readonly #onEscape: () => void;
  #raised: { stage: HTMLElement; opener: Element | null; listening: AbortController } | undefined;

  constructor(onEscape: () => void) {
    this.#onEscape = onEscape;
  }

  raise(stage: HTMLElement, focus: HTMLElement | null): void {
    if (this.#raised) return;
    let opener = document.activeElement;
    while (opener?.shadowRoot?.activeElement) opener = opener.shadowRoot.activeElement;
    const listening = new AbortController();
    this.#raised = { stage, opener, listening };
    stage.popover = 'manual';
    stage.showPopover();
    document.addEventListener(
      'keydown',
      (event) => {
        if (event.key !== 'Escape' || event.defaultPrevented) return;
        // Without this, one key would also close a dialog that the frame stands in.
        event.preventDefault();
        this.#onEscape();
      },
      { signal: listening.signal },
    );
    // Someone who is typing in the app stays there.
    if (!stage.contains(opener)) focus?.focus();
  }

  lower(): void {
    if (!this.#raised) return;
    const { stage, opener, listening } = this.#raised;
    this.#raised = undefined;
    listening.abort();
    const hadFocus = stage.matches(':focus-within') || document.activeElement === document.body;
    stage.popover = null;
    if (hadFocus && stage.isConnected && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
  }
}
