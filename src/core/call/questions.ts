import type { ElicitResult } from '@modelcontextprotocol/client';
import { abortable } from '../async.js';
import type { Answer, ElicitParams, InputHandlers, SampleParams, SampleResult } from './input.js';

/** Who asks: a server, during a call to one of its tools. */
export interface Asker {
  server: string;
  name: string;
}

export interface QuestionHandlers {
  /** Replaces the built-in question. The signal aborts when the question is withdrawn. */
  elicit?(params: ElicitParams, options: Asker & { signal: AbortSignal }): Answer<ElicitResult>;
  /** Asks the page's model, for an app or for a server. A server is told only if this is set. */
  createMessage?(
    params: SampleParams,
    options?: { server: string; signal: AbortSignal },
  ): Answer<SampleResult>;
}

export interface QuestionDialog extends Asker {
  params: ElicitParams;
  /** The question that the user accepted just before this one, in the same call. */
  previous: ElicitParams | undefined;
  answer(result: ElicitResult): void;
}

/** The questions that wait for the user, who is shown one at a time. */
export class Questions {
  readonly #queue: QuestionDialog[] = [];
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get dialog(): QuestionDialog | undefined {
    return this.#queue[0];
  }

  /** How one call gets its answers: from the page's handlers as they are then, or from the user. */
  handlersFor(asker: Asker, handlers: () => QuestionHandlers): InputHandlers {
    let accepted: ElicitParams | undefined;
    const onSample: InputHandlers['onSample'] = (params, { signal }) =>
      handlers().createMessage!(params, { server: asker.server, signal });
    return {
      onSample: handlers().createMessage && onSample,
      onElicit: async (params, { signal }) => {
        const page = handlers();
        if (page.elicit) return page.elicit(params, { ...asker, signal });
        const result = await this.ask({ ...asker, params, previous: accepted }, signal);
        accepted = result.action === 'accept' ? params : undefined;
        return result;
      },
    };
  }

  async ask(
    question: Omit<QuestionDialog, 'answer'>,
    signal: AbortSignal | undefined,
  ): Promise<ElicitResult> {
    signal?.throwIfAborted();
    const dialog = { ...question } as QuestionDialog;
    const answered = new Promise<ElicitResult>((resolve) => (dialog.answer = resolve));
    this.#queue.push(dialog);
    this.#onChange();
    try {
      return await abortable(answered, signal);
    } finally {
      this.#queue.splice(this.#queue.indexOf(dialog), 1);
      this.#onChange();
    }
  }

  /** Nobody is left to answer. */
  cancelAll(): void {
    for (const dialog of this.#queue) dialog.answer({ action: 'cancel' });
  }
}
