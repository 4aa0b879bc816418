import { abortable } from './async.js';
import { CACHE_TTL_MS } from './limits.js';

interface Entry<T> {
  promise: Promise<T>;
  controller: AbortController;
  waiters: number;
  settled?: { at: number; ttlMs: number; bytes: number };
}

export interface CacheOptions {
  signal?: AbortSignal;
  /** Load again if the stored value is this old. A load under way is always joined. */
  maxAgeMs?: number;
}

export interface CacheBounds<T> {
  maxBytes: number;
  measure(value: T): { bytes: number; ttlMs?: number };
}

/**
 * One load per key, however many ask. A load is aborted when the last who waits for it gives up,
 * and a failure is not kept.
 */
export class SharedCache<T> {
  /** In order of use, oldest first. */
  readonly #entries = new Map<string, Entry<T>>();
  readonly #bounds: CacheBounds<T> | undefined;

  constructor(bounds?: CacheBounds<T>) {
    this.#bounds = bounds;
  }

  async get(
    key: string,
    load: (signal: AbortSignal) => Promise<T>,
    { signal, maxAgeMs = Infinity }: CacheOptions = {},
  ): Promise<T> {
    signal?.throwIfAborted();
    const stored = this.#entries.get(key);
    const entry = stored && !isOlder(stored, maxAgeMs) ? stored : this.#start(key, load);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.waiters++;
    try {
      return await abortable(entry.promise, signal);
    } finally {
      if (!--entry.waiters && !entry.settled) {
        if (this.#entries.get(key) === entry) this.#entries.delete(key);
        if (signal?.aborted) entry.controller.abort(signal.reason);
      }
    }
  }

  /** Forgets values. Those who wait for a dropped load still get it. */
  drop(matches: (key: string) => boolean): void {
    for (const key of this.#entries.keys()) if (matches(key)) this.#entries.delete(key);
  }

  #start(key: string, load: (signal: AbortSignal) => Promise<T>): Entry<T> {
    const controller = new AbortController();
    const promise = load(controller.signal).then((value) => {
      const { bytes = 0, ttlMs = CACHE_TTL_MS } = this.#bounds?.measure(value) ?? {};
      entry.settled = { at: Date.now(), ttlMs, bytes };
      if (this.#bounds) this.#evict(this.#bounds.maxBytes, key);
      return value;
    });
    const entry: Entry<T> = { promise, controller, waiters: 0 };
    return entry;
  }

  #evict(maxBytes: number, newest: string): void {
    let total = 0;
    for (const [key, entry] of [...this.#entries].reverse()) {
      if (!entry.settled) continue;
      total += entry.settled.bytes;
      if (key !== newest && (total > maxBytes || isOlder(entry, Infinity))) {
        this.#entries.delete(key);
      }
    }
  }
}

const isOlder = ({ settled }: Entry<unknown>, maxAgeMs: number): boolean =>
  settled !== undefined && Date.now() - settled.at >= Math.min(maxAgeMs, settled.ttlMs);
