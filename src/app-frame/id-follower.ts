// Turns a property into a task, for pages that describe state and call no methods.

/** Runs a task while an id is set. A task that has run to its end does not run again for that id. */
export class IdFollower {
  readonly #task: (id: string, signal: AbortSignal) => Promise<void>;
  #running: { id: string; abort: AbortController } | undefined;
  #done: string | undefined;

  /** The task must not reject. */
  constructor(task: (id: string, signal: AbortSignal) => Promise<void>) {
    this.#task = task;
  }

  follow(id: string | undefined): void {
    if (id === this.#running?.id) return;
    this.#running?.abort.abort();
    this.#running = undefined;
    if (id === undefined || id === this.#done) return;
    const abort = new AbortController();
    this.#running = { id, abort };
    void this.#task(id, abort.signal).then(() => {
      if (!abort.signal.aborted) this.#done = id;
    });
  }
}
