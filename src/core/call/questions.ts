import type { ElicitResult } from '@modelcontextprotocol/client';
import { abortable } from '../async.js';
import type { McpUiError } from '../errors.js';
import { sameJson } from '../json.js';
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
  /** Why the user's last answer to this question did not get through. */
  failure?: McpUiError;
  /** Stands for what the user has typed. A question that comes again after a failure has the same one. */
  draft: object;
  answer(result: ElicitResult): void;
}

/** What lets a question that comes again after a failure show what the user had typed. */
export interface QuestionMemory {
  last?: QuestionDialog;
  keepsDraft?: boolean;
}

/** The questions that wait for the user, who is shown one at a time. */
export class Questions {
  readonly #queue: QuestionDialog[] = [];
  readonly #onChange: () => void;
  readonly #onError: (error: McpUiError) => void;
  readonly #memory: () => QuestionMemory;

  /** `shared` gives a memory that outlasts this object, if there is one. */
  constructor(
    onChange: () => void,
    onError: (error: McpUiError) => void,
    shared?: () => QuestionMemory | undefined,
  ) {
    const own: QuestionMemory = {};
    this.#memory = () => shared?.() ?? own;
    this.#onChange = onChange;
    this.#onError = onError;
  }

  get dialog(): QuestionDialog | undefined {
    return this.#queue[0];
  }

  /** How one call gets its answers: from the page's handlers as they are then, or from the user. */
  handlersFor(asker: Asker, handlers: () => QuestionHandlers): InputHandlers {
    let accepted: ElicitParams | undefined;
    const onSample: InputHandlers['onSample'] = (params, { signal }) =>
      handlers().createMessage!(params, { server: asker.server, signal });
    const askUser = async (
      params: ElicitParams,
      { signal, failure }: { signal: AbortSignal; failure?: McpUiError },
    ): Promise<ElicitResult> => {
      const result = await this.ask({ ...asker, params, previous: accepted, failure }, signal);
      accepted = result.action === 'accept' ? params : undefined;
      return result;
    };
    const onElicitAgain: InputHandlers['onElicitAgain'] = (params, options) => {
      this.#onError(options.failure);
      this.keepDraft();
      return askUser(params, options);
    };
    return {
      onSample: handlers().createMessage && onSample,
      onElicit(params, { signal }) {
        const page = handlers();
        return page.elicit
          ? page.elicit(params, { ...asker, signal })
          : askUser(params, { signal });
      },
      // The page's own dialog could not tell the user why it opens again, so there the call fails.
      onElicitAgain: handlers().elicit ? undefined : onElicitAgain,
    };
  }

  /** If the next question is the last one again, it shows what the user had typed. */
  keepDraft(): void {
    this.#memory().keepsDraft = true;
  }

  async ask(
    question: Omit<QuestionDialog, 'answer' | 'draft'>,
    signal: AbortSignal | undefined,
  ): Promise<ElicitResult> {
    signal?.throwIfAborted();
    const memory = this.#memory();
    const last = memory.keepsDraft ? memory.last : undefined;
    const isSame = last?.server === question.server && sameJson(last.params, question.params);
    const dialog = (memory.last = {
      ...question,
      draft: isSame ? last.draft : {},
    } as QuestionDialog);
    memory.keepsDraft = false;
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
