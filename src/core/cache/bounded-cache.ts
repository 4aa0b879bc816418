import { CachedValue, type Loader, type ReadOptions } from './cached-value.js';

/** Cached values by key, within a limit on their total size. The least recently used go first. */
export class BoundedCache<T> {
  /** In order of use, oldest first. */
  readonly #values = new Map<string, CachedValue<T>>();
  readonly #maxBytes: number;
  readonly #sizeOf: (value: T) => number;

  constructor(maxBytes: number, sizeOf: (value: T) => number) {
    this.#maxBytes = maxBytes;
    this.#sizeOf = sizeOf;
  }

  async read(key: string, loader: Loader<T>, options?: ReadOptions): Promise<T> {
    const cached = this.#values.get(key) ?? new CachedValue(loader);
    this.#values.delete(key);
    this.#values.set(key, cached);
    try {
      return await cached.read(options);
    } finally {
      this.#evict(cached);
    }
  }

  forget(matches: (key: string) => boolean): void {
    for (const [key, cached] of this.#values) if (matches(key)) cached.forget();
  }

  #evict(newest: CachedValue<T>): void {
    let total = 0;
    for (const [key, cached] of [...this.#values].reverse()) {
      if (cached.isLoading) continue;
      const value = cached.peek();
      if (value !== undefined) total += this.#sizeOf(value);
      const overflows = total > this.#maxBytes && cached !== newest;
      if (value !== undefined && !overflows) continue;
      this.#values.delete(key);
      // Its holders still refer to it, and would keep its value in memory.
      cached.forget();
    }
  }
}
