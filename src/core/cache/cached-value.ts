import { CACHE_TTL_MS } from '../limits.js';
import { abortable, onAbort } from '../util/async.js';
import type { Emitter } from '../util/emitter.js';
import { Debouncer } from './debouncer.js';
import type { Loaded } from './reuse.js';

/** Two loads may run at once, so that one that hangs does not hold back a newer value. */
const MAX_LOADS = 2;
/**
 * After a change, a load younger than this is left to finish before the next starts, so that one
 * reload covers several changes.
 */
const RECENT_LOAD_MS = 1_000;

/**
 * An element or catalog holds cached values until it aborts this signal. A value that its server has
 * not marked as public is dropped when nobody holds it, because another user may sign in next.
 */
export type Holder = AbortSignal;

export interface ReadOptions {
  signal?: AbortSignal;
  /** Who uses the value. `next` preloads it for the first holder to come, whatever its `ttlMs`. */
  holder?: Holder | 'next';
  /** Load again if the stored value is this old. A load that is under way is always joined. */
  maxAgeMs?: number;
  /** A holder that already has the value may go on using it until it is this old. */
  keepMs?: number;
  /** The response to a request already sent. If it is empty, the loader sends its own request. */
  prefetch?: Promise<unknown>;
}

export interface LoadOptions extends Pick<ReadOptions, 'holder' | 'prefetch'> {
  signal: AbortSignal;
}

export type Loader<T> = (options: LoadOptions) => Promise<Loaded<T>>;

interface Load<T> {
  controller: AbortController;
  startedAt: number;
  readers: number;
  outcome: Promise<T>;
  settle(outcome: Promise<T>): void;
}

/**
 * One value that comes from an adapter, and everything that decides whether it is still fresh.
 * Readers share a load, a failure is not kept, and no reader gets an older value after a newer one.
 */
export class CachedValue<T> {
  /** Tells the value's observers that it is time to read it again. */
  readonly outdated: Emitter<void>;

  readonly #debouncer: Debouncer;
  readonly #loader: Loader<T>;
  readonly #holders = new Set<Holder | 'next'>();
  #stored: (Loaded<T> & { at: number }) | undefined;
  #loads: Load<T>[] = [];
  /** The load that new readers share. A change clears it, since its answer may be outdated. */
  #current: Load<T> | undefined;

  /** While `mustWait` is true, observers are not yet told of a change. */
  constructor(loader: Loader<T>, mustWait?: () => boolean) {
    this.#loader = loader;
    this.#debouncer = new Debouncer(
      () => this.#loads.length >= MAX_LOADS || this.hasRecentLoad || !!mustWait?.(),
    );
    this.outdated = this.#debouncer.due;
  }

  /** The stored value, while it is fresh enough for this reader. */
  peek({ holder, maxAgeMs = Infinity, keepMs = 0 }: ReadOptions = {}): T | undefined {
    if (!this.#stored) return undefined;
    const { value, at, ttlMs = CACHE_TTL_MS } = this.#stored;
    const lifetime = Math.max(
      ttlMs,
      this.#holders.has('next') ? CACHE_TTL_MS : 0,
      holder && this.#holders.has(holder) ? keepMs : 0,
    );
    return Date.now() - at < Math.min(maxAgeMs, lifetime) ? value : undefined;
  }

  get isLoading(): boolean {
    return this.#loads.length > 0;
  }

  get hasRecentLoad(): boolean {
    return this.#loads.some(({ startedAt }) => Date.now() - startedAt < RECENT_LOAD_MS);
  }

  async read(options: ReadOptions = {}): Promise<T> {
    const { signal, holder } = options;
    signal?.throwIfAborted();
    const stored = this.peek(options);
    if (holder) this.#hold(holder);
    if (stored !== undefined) return stored;
    const load = (this.#current ??= this.#start(options));
    if (holder !== 'next' && holder?.aborted) this.#release(holder);
    load.readers++;
    try {
      return await abortable(load.outcome, signal);
    } finally {
      if (!--load.readers && this.#loads.includes(load)) this.#abandon(load, signal?.reason);
    }
  }

  forget(): void {
    this.#stored = this.#current = undefined;
  }

  /** The source has changed: forgets the value, and soon tells its observers. */
  invalidate(): void {
    this.forget();
    this.#debouncer.schedule(this.isLoading);
  }

  #hold(holder: Holder | 'next'): void {
    if (holder !== 'next') {
      if (holder.aborted) return;
      this.#holders.delete('next');
      if (!this.#holders.has(holder)) onAbort(holder, () => this.#release(holder));
    }
    this.#holders.add(holder);
  }

  #release(holder: Holder): void {
    this.#holders.delete(holder);
    const isHeld = this.#holders.size > Number(this.#holders.has('next'));
    if (!isHeld && !this.#stored?.isPublic) this.forget();
  }

  #start({ holder, prefetch }: ReadOptions): Load<T> {
    const controller = new AbortController();
    let settle!: Load<T>['settle'];
    const outcome = new Promise<T>((resolve) => (settle = resolve));
    const load = { controller, startedAt: Date.now(), readers: 0, outcome, settle };
    this.#stored = undefined;
    this.#loads.push(load);
    const loading = this.#loader({ signal: controller.signal, holder, prefetch }).then((loaded) => {
      if (this.#current === load) this.#stored = { ...loaded, at: Date.now() };
      return loaded.value;
    });
    const finish = (): void => {
      if (!this.#loads.includes(load)) return;
      this.#debouncer.noteLoad();
      // Settle earlier loads with this outcome, so that an older value cannot arrive after it.
      for (const earlier of this.#loads.slice(0, this.#loads.indexOf(load))) {
        earlier.settle(loading);
        this.#abandon(earlier);
      }
      load.settle(loading);
      this.#remove(load);
    };
    loading.then(finish, finish);
    return load;
  }

  #abandon(load: Load<T>, reason?: unknown): void {
    this.#remove(load);
    load.controller.abort(reason);
  }

  #remove(load: Load<T>): void {
    this.#loads = this.#loads.filter((each) => each !== load);
    if (this.#current === load) this.#current = undefined;
  }
}
