import type { McpUiError } from '../../core/errors.js';

/** The last failed request of a running app. The frame shows it, since the app may not. */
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
   * An app that polls repeats its error, which must not bring a dismissed message back. The message
   * does return while the app has focus, since the user may be waiting for that request.
   */
  show(error: McpUiError, isAppInUse: boolean): void {
    // A sign-in error returns too, since its message may hold the only Sign in button.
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

  /** A tool call has worked, so a server failure is over. An error such as a denial may remain. */
  noteSuccess(): void {
    if (this.#last?.error.code === 'adapter-failed') this.clear();
  }

  clear(): void {
    if (this.#last) this.#onChange();
    this.#last = undefined;
  }
}
