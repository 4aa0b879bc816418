import { abortable } from '../util/async.js';

/** The dialogs that wait for the user's answer. The first is the one to show. */
export class DialogQueue<Answer, Dialog extends { answer(answer: Answer): void }> {
  readonly waiting: Dialog[] = [];
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Resolves with the user's answer. The dialog leaves the queue then, or on abort. */
  async ask(fields: Omit<Dialog, 'answer'>, signal: AbortSignal | undefined): Promise<Answer> {
    const dialog = { ...fields } as Dialog;
    const answered = new Promise<Answer>((resolve) => (dialog.answer = resolve));
    this.waiting.push(dialog);
    this.#onChange();
    try {
      return await abortable(answered, signal);
    } finally {
      this.waiting.splice(this.waiting.indexOf(dialog), 1);
      this.#onChange();
    }
  }
}
