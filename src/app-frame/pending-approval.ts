// Turns the `approvalId` property into a dialog, for pages that describe state and call no methods.
export interface ApprovalAnswer {
  id: string;
  approved: boolean;
}

export class PendingApproval {
  readonly #ask: (signal: AbortSignal) => Promise<boolean | undefined>;
  readonly #onAnswer: (answer: ApprovalAnswer) => void;
  #asking: { id: string; abort: AbortController } | undefined;
  #answered: string | undefined;

  /** `ask` resolves with nothing if its dialog is withdrawn. */
  constructor(
    ask: (signal: AbortSignal) => Promise<boolean | undefined>,
    onAnswer: (answer: ApprovalAnswer) => void,
  ) {
    this.#ask = ask;
    this.#onAnswer = onAnswer;
  }

  /** Asks about this id, unless the user has answered it. */
  follow(id: string | undefined): void {
    if (id === this.#asking?.id) return;
    this.#asking?.abort.abort();
    this.#asking = undefined;
    if (id === undefined || id === this.#answered) return;
    this.#asking = { id, abort: new AbortController() };
    void this.#run(id, this.#asking.abort.signal);
  }

  async #run(id: string, signal: AbortSignal): Promise<void> {
    let approved: boolean | undefined;
    // A dialog is withdrawn when the input changes, and the user must then see the new one.
    while (approved === undefined && !signal.aborted) approved = await this.#ask(signal);
    if (approved === undefined || signal.aborted) return;
    this.#answered = id;
    this.#onAnswer({ id, approved });
  }
}
