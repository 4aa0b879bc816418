import { abortable } from './async.js';

/** An event emitter. `start` runs for the first listener, and its cleanup after the last leaves. */
export class Emitter<T> {
  readonly #listeners = new Set<(value: T) => void>();
  readonly #start: (() => (() => void) | undefined) | undefined;
  #stop: (() => void) | undefined;

  constructor(start?: () => (() => void) | undefined) {
    this.#start = start;
  }

  get hasListeners(): boolean {
    return this.#listeners.size > 0;
  }

  subscribe(listener: (value: T) => void): () => void {
    // A wrapper each, so that one function can be subscribed twice.
    const entry = (value: T): void => listener(value);
    this.#listeners.add(entry);
    if (this.#listeners.size === 1) this.#stop = guarded(() => this.#start?.());
    return () => {
      if (this.#listeners.delete(entry) && !this.#listeners.size) this.#stop?.();
    };
  }

  /** Subscribes a no-op, so that `start` stays in effect until the returned function is called. */
  keepRunning(): () => void {
    return this.subscribe(() => {});
  }

  /** The next value. If the signal aborts first, it rejects and leaves no listener behind. */
  next(signal?: AbortSignal): Promise<T> {
    let unsubscribe: (() => void) | undefined;
    const value = new Promise<T>((resolve) => (unsubscribe = this.subscribe(resolve)));
    return abortable(value, signal).finally(unsubscribe);
  }

  emit(value: T): void {
    for (const listener of [...this.#listeners]) guarded(() => listener(value));
  }
}

/** Logs an error from one listener or from `start`, so that it cannot break the others. */
function guarded<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}
