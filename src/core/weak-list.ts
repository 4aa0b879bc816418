/** Like a `WeakSet`, it does not keep its members alive. Unlike one, it can list them. */
export class WeakList<T extends object> {
  readonly #refs = new Set<WeakRef<T>>();
  readonly #collected = new FinalizationRegistry<WeakRef<T>>((ref) => this.#refs.delete(ref));

  get members(): T[] {
    return [...this.#refs].flatMap((ref) => ref.deref() ?? []);
  }

  /** Returns the function that removes the member. */
  add(member: T): () => void {
    const ref = new WeakRef(member);
    this.#refs.add(ref);
    this.#collected.register(member, ref, ref);
    return () => {
      this.#refs.delete(ref);
      this.#collected.unregister(ref);
    };
  }
}
