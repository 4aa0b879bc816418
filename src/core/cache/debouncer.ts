import { Emitter } from '../util/emitter.js';

/** Changes that are announced this close together cause one load. */
const COALESCE_MS = 30;
const MAX_DELAY_MS = 30_000;
/** A change notification this soon after a load may have been caused by that load. */
const ECHO_MS = 1_000;
const FREE_ECHOES = 3;

/**
 * Decides when to reload a changed value. Some servers send `list_changed` after every list
 * request, which would loop forever, so repeated notifications just after a load double the wait.
 */
export class Debouncer {
  readonly due = new Emitter<void>(() => () => this.#cancel());

  readonly #isBusy: () => boolean;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #loadedAt = -Infinity;
  #echoes = 0;

  constructor(isBusy: () => boolean) {
    this.#isBusy = isBusy;
  }

  noteLoad(): void {
    this.#loadedAt = Date.now();
  }

  schedule(isLoading: boolean): void {
    if (this.#timer || !this.due.hasListeners) return;
    const isEcho = isLoading || Date.now() - this.#loadedAt < ECHO_MS;
    this.#echoes = isEcho ? this.#echoes + 1 : 0;
    this.#wait(Math.min(COALESCE_MS * 2 ** Math.max(0, this.#echoes - FREE_ECHOES), MAX_DELAY_MS));
  }

  #wait(delay: number): void {
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#isBusy()) this.#wait(delay);
      else this.due.emit();
    }, delay);
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
