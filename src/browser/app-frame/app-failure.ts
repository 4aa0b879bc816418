import type { McpUiError } from '../../core/errors.js';

/** The failure of a running app's request. The app stays, and may not tell its user by itself. */
export class AppFailure {
  readonly #onChange: () => void;
  #last: { error: McpUiError; isDismissed: boolean } | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get error(): McpUiError | undefined {
    return this.#last?.isDismissed ? undefined : this.#last?.error;
  }

  /**
   * An app that polls fails again and again, which must not bring a dismissed message back. It does
   * come back once the user has returned to the app, and may be waiting for it.
   */
  show(error: McpUiError, isAppInUse: boolean): void {
    // The message's button may be the user's only way to sign in.
    const returns = this.#last?.isDismissed && (isAppInUse || error.reason === 'signed-out');
    const isRepeat = error.message === this.#last?.error.message && !returns;
    if (error.reason === 'declined' || isRepeat) return;
    this.#last = { error, isDismissed: false };
    this.#onChange();
  }

  dismiss(): void {
    if (this.#last) this.#last.isDismissed = true;
    this.#onChange();
  }

  /** The server answers again, so its last failure is old news. A refusal may still stand. */
  noteSuccess(): void {
    if (this.#last?.error.code === 'adapter-failed') this.clear();
  }

  clear(): void {
    if (this.#last) this.#onChange();
    this.#last = undefined;
  }
}
