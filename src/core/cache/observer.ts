import { toUiError, type McpUiError } from '../errors.js';
import { withTimeout } from '../util/async.js';
import type { CachedValue } from './cached-value.js';

export interface Outcome<T> {
  value?: T;
  error?: McpUiError;
}

interface ObserverOptions<T> {
  /** Names the source in a timeout's message. */
  subject: string;
  timeoutMs: number;
  onOutcome(outcome: Outcome<T>): void;
}

/** Holds one cached value, and reads it again whenever it is outdated. */
export class Observer<T> {
  readonly #cached: CachedValue<T>;
  readonly #options: ObserverOptions<T>;
  readonly #stopped = new AbortController();
  #waiting = 0;

  constructor(cached: CachedValue<T>, options: ObserverOptions<T>) {
    this.#cached = cached;
    this.#options = options;
    const unsubscribe = cached.outdated.subscribe(() => void this.read());
    this.#stopped.signal.addEventListener('abort', unsubscribe);
  }

  async read(maxAgeMs?: number): Promise<void> {
    const { subject, timeoutMs, onOutcome } = this.#options;
    const holder = this.#stopped.signal;
    this.#waiting++;
    const outcome = await withTimeout(timeoutMs, subject, holder, (signal) =>
      this.#cached.read({ signal, maxAgeMs, holder }),
    ).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: toUiError(error) }),
    );
    this.#waiting--;
    if (!holder.aborted) onOutcome(outcome);
  }

  reload(): Promise<void> {
    // A load that is still pending may be outdated or hung, so start a new one and do not share it.
    if (this.#waiting) this.#cached.forget();
    return this.read(0);
  }

  reloadIfIdle(): void {
    if (!this.#waiting) void this.read(0);
  }

  stop(): void {
    this.#stopped.abort();
  }
}
