/** A set of listeners over a source that runs only while somebody listens. */
export class Emitter<T> {
  readonly #listeners = new Set<(value: T) => void>();
  readonly #start: (() => (() => void) | undefined) | undefined;
  #stop: (() => void) | undefined;

  constructor(start?: () => (() => void) | undefined) {
    this.#start = start;
  }

  subscribe(listener: (value: T) => void): () => void {
    // A wrapper each, so that one function can be subscribed twice.
    const entry = (value: T): void => listener(value);
    this.#listeners.add(entry);
    if (this.#listeners.size === 1) this.#stop = this.#start?.();
    return () => {
      if (this.#listeners.delete(entry) && !this.#listeners.size) this.#stop?.();
    };
  }

  emit(value: T): void {
    for (const listener of [...this.#listeners]) {
      try {
        listener(value);
      } catch (error) {
        // One listener's fault must not cost the others their notice.
        console.error(error);
      }
    }
  }
}
