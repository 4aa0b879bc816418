/** A map whose entries leave by themselves. Its timers do not keep a Node process alive. */
export class ExpiringMap<Value> {
  readonly #entries = new Map<string, { value: Value; timer: ReturnType<typeof setTimeout> }>();
  readonly #onExpire: ((value: Value) => void) | undefined;

  constructor(onExpire?: (value: Value) => void) {
    this.#onExpire = onExpire;
  }

  get size(): number {
    return this.#entries.size;
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  set(key: string, value: Value, ttlMs: number): void {
    this.delete(key);
    const timer = setTimeout(() => {
      this.#entries.delete(key);
      this.#onExpire?.(value);
    }, ttlMs);
    (timer as { unref?(): void }).unref?.();
    this.#entries.set(key, { value, timer });
  }

  delete(key: string): void {
    clearTimeout(this.#entries.get(key)?.timer);
    this.#entries.delete(key);
  }
}
