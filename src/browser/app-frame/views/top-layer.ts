import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { windowOf } from '../../ui/window.js';
import type { DisplayMode } from '../types.js';

/**
 * Lifts the stage into the top layer for fullscreen and pip. It stays where it is in the DOM,
 * because moving an iframe reloads it.
 */
export class TopLayer implements ReactiveController {
  /** All pips share one corner of the window, so a second one sends the first back inline. */
  static #inPip: TopLayer | undefined;

  readonly #onEscape: () => void;
  #raised: { stage: HTMLElement; opener: Element | null; listening: AbortController } | undefined;
  /** Present in fullscreen. */
  #unlockPage: (() => void) | undefined;

  constructor(host: ReactiveControllerHost, onEscape: () => void) {
    this.#onEscape = onEscape;
    host.addController(this);
  }

  raise(stage: HTMLElement, mode: DisplayMode): void {
    this.#holdPip(mode === 'pip');
    if (this.#raised) return this.#setMode(mode);
    let opener = stage.ownerDocument.activeElement;
    while (opener?.shadowRoot?.activeElement) opener = opener.shadowRoot.activeElement;
    const listening = new AbortController();
    this.#raised = { stage, opener, listening };
    stage.popover = 'manual';
    stage.showPopover();
    this.#setMode(mode);
    // Capture on the window, to get Escape before any dialog that contains the frame.
    windowOf(stage).addEventListener('keydown', (event) => this.#onKey(event, stage), {
      capture: true,
      signal: listening.signal,
    });
    // A user who is typing in the app stays there.
    if (!stage.contains(opener)) stage.querySelector<HTMLElement>('.exit')?.focus();
  }

  lower(): void {
    if (!this.#raised) return;
    this.#holdPip(false);
    const { stage, opener, listening } = this.#raised;
    this.#raised = undefined;
    listening.abort();
    this.#unlockPage?.();
    this.#unlockPage = undefined;
    const { activeElement, body } = stage.ownerDocument;
    const hadFocus = stage.matches(':focus-within') || activeElement === body;
    stage.popover = null;
    if (hadFocus && stage.isConnected)
      (opener as HTMLElement | null)?.focus({ preventScroll: true });
  }

  hostDisconnected(): void {
    this.lower();
  }

  #holdPip(isWanted: boolean): void {
    const holder = TopLayer.#inPip;
    if (isWanted === (holder === this)) return;
    TopLayer.#inPip = isWanted ? this : undefined;
    if (isWanted && holder) holder.#onEscape();
  }

  /** Locks the page's scrolling in fullscreen, where the mouse wheel would move the page behind the app. */
  #setMode(mode: DisplayMode): void {
    if ((mode === 'fullscreen') === !!this.#unlockPage) return;
    this.#unlockPage?.();
    this.#unlockPage =
      mode === 'fullscreen' ? lockScrolling(this.#raised!.stage.ownerDocument) : undefined;
  }

  #onKey(event: KeyboardEvent, stage: HTMLElement): void {
    if (event.key !== 'Escape' || event.isComposing) return;
    // The host page stays usable beside a pip, so Escape pressed in the page is left to it.
    const isOurs =
      this.#unlockPage ||
      event.composedPath().includes(stage) ||
      event.target === stage.ownerDocument.body;
    if (!isOurs) return;
    event.preventDefault();
    event.stopPropagation();
    this.#onEscape();
  }
}

/** Uses an animation, which overrides the page's styles and leaves no trace once cancelled. */
function lockScrolling({ documentElement, defaultView }: Document): () => void {
  const hasScrollbar = defaultView!.innerWidth > documentElement.clientWidth;
  const locked = { overflow: 'hidden', ...(hasScrollbar && { scrollbarGutter: 'stable' }) };
  const lock = documentElement.animate([locked, locked], { fill: 'forwards' });
  return () => lock.cancel();
}
