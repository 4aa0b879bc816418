import type { Answer } from '../call/input.js';
import { withTimeout } from '../util/async.js';

const STORE_TIMEOUT_MS = 10_000;
const SWEEP_EVERY_MS = 5 * 60_000;

/**
 * Where the handler records tool calls. Backend instances that share a store, such as Redis, do not
 * repeat a call while its entry exists. Every entry expires by itself.
 */
export interface CallStore {
  /** Stores the value only if the key is free, in one atomic step, and says whether it did. */
  add(key: string, value: string, ttlMs: number): Answer<boolean>;
  set(key: string, value: string, ttlMs: number): Answer<unknown>;
  get(key: string): Answer<string | null | undefined>;
}

/** A `CallStore` that also holds lasting records: a value without `ttlMs` never expires. */
export interface RecordStore extends CallStore {
  add(key: string, value: string, ttlMs?: number): Answer<boolean>;
  set(key: string, value: string, ttlMs?: number): Answer<unknown>;
  /** Atomically stores the value, with no expiry, if the key holds `expected`. True if it did. */
  replace(key: string, expected: string, value: string): Answer<boolean>;
  delete(key: string): Answer<unknown>;
}

export interface SharedStoreOptions {
  /** Goes before each key, to keep two products on one database apart. */
  prefix?: string;
}

/**
 * Runs `sweep` now and every few minutes, so that an idle site also clears expired entries. A
 * failed sweep is not retried early.
 */
export function sweepRegularly(sweep: () => Promise<unknown>): void {
  const again = (): void => {
    const timer = setTimeout(() => sweepRegularly(sweep), SWEEP_EVERY_MS);
    // The timer must not keep the process alive. On some runtimes it is only a number.
    timer.unref?.();
  };
  sweep().then(again, again);
}

/**
 * Adds a timeout to each method. Most database clients have none, so a store that hangs would hang
 * every call.
 */
export function withDeadlines(store: CallStore): CallStore {
  const ask = <T>(request: () => Answer<T>): Promise<T> =>
    withTimeout(STORE_TIMEOUT_MS, "The handler's callStore", undefined, async () => request());
  return {
    add: (key, value, ttlMs) => ask(() => store.add(key, value, ttlMs)),
    set: (key, value, ttlMs) => ask(() => store.set(key, value, ttlMs)),
    get: (key) => ask(() => store.get(key)),
  };
}

/** Past `maxChars`, the oldest entries go first. */
export class MemoryStore implements RecordStore {
  readonly #entries = new Map<string, { value: string; expires: number }>();
  readonly #maxChars: number;
  #chars = 0;
  #sweptAt = Date.now();

  constructor(maxChars: number) {
    this.#maxChars = maxChars;
  }

  add(key: string, value: string, ttlMs?: number): boolean {
    if (this.get(key) !== undefined) return false;
    this.set(key, value, ttlMs);
    return true;
  }

  replace(key: string, expected: string, value: string): boolean {
    if (this.get(key) !== expected) return false;
    this.set(key, value);
    return true;
  }

  set(key: string, value: string, ttlMs = Infinity): void {
    this.delete(key);
    if (key.length + value.length > this.#maxChars) return;
    this.#sweep();
    this.#entries.set(key, { value, expires: Date.now() + ttlMs });
    this.#chars += key.length + value.length;
    for (const oldest of this.#entries.keys()) {
      if (this.#chars <= this.#maxChars) break;
      this.delete(oldest);
    }
  }

  get(key: string): string | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expires > Date.now() ? entry.value : undefined;
  }

  delete(key: string): void {
    const entry = this.#entries.get(key);
    if (entry && this.#entries.delete(key)) this.#chars -= key.length + entry.value.length;
  }

  #sweep(): void {
    const now = Date.now();
    if (now - this.#sweptAt < SWEEP_EVERY_MS) return;
    this.#sweptAt = now;
    for (const [key, { expires }] of this.#entries) if (expires <= now) this.delete(key);
  }
}

/**
 * A store for one process, which keeps nothing on disk. A value stays until it expires.
 * @example createHandler({ adapter, authorize, callStore: memoryStore() })
 */
export const memoryStore = (): RecordStore => new MemoryStore(Infinity);
