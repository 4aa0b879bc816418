import { Emitter } from '../util/emitter.js';

/** Changes that are announced this close together cause one load. */
const COALESCE_MS = 30;
const MAX_DELAY_MS = 30_000;
/** A notice that comes this soon after a load may have been caused by it. */
const ECHO_MS = 1_000;
const FREE_ECHOES = 3;

/**
 * Decides when a value that has changed is loaded again. Some servers announce a change after every
 * list, so each notice that follows a load closely doubles the wait for the next.
 */
export class Debouncer {
  readonly due = new Emitter<void>(() => () => this.#cancel());

  readonly #isBusy: () => boolean;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #loadedAt = -Infinity;
  #echoes = 0;

  /** While `isBusy` is true, the load is put off. */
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
