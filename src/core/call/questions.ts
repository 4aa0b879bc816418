import type { ElicitResult } from '@modelcontextprotocol/client';
import type { McpUiError } from '../errors.js';
import { sameJson } from '../util/json.js';
import { DialogQueue } from './dialog-queue.js';
import type { Answer, ElicitParams, InputHandlers, SampleParams, SampleResult } from './input.js';

/** Who asks: a server, during a call to one of its tools. */
export interface Asker {
  server: string;
  name: string;
}

export interface QuestionHandlers {
  /** Replaces the built-in question. The signal aborts when the question is withdrawn. */
  elicit?(params: ElicitParams, options: Asker & { signal: AbortSignal }): Answer<ElicitResult>;
  /** Answers a sampling request of an app or a server. Only if this is set is sampling offered to them. */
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
  /** The key under which the view keeps what the user has typed. It is reused when a failure repeats the question. */
  draft: object;
  answer(result: ElicitResult): void;
}

/** What lets a question that comes again after a failure show what the user had typed. */
export interface QuestionMemory {
  last?: Omit<QuestionDialog, 'answer'>;
  keepsDraft?: boolean;
}

/** A server's questions (elicitation requests) that wait for the user, who is shown one at a time. */
export class Questions {
  readonly #queue: DialogQueue<ElicitResult, QuestionDialog>;
  readonly #onError: (error: McpUiError) => void;
  readonly #memory: () => QuestionMemory;

  /** A form makes a new frame for each run, and passes `shared` so that a draft survives its Retry. */
  constructor(
    onChange: () => void,
    onError: (error: McpUiError) => void,
    shared?: () => QuestionMemory | undefined,
  ) {
    const own: QuestionMemory = {};
    this.#memory = () => shared?.() ?? own;
    this.#queue = new DialogQueue(onChange);
    this.#onError = onError;
  }

  get dialog(): QuestionDialog | undefined {
    return this.#queue.waiting[0];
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
    memory.last = { ...question, draft: isSame ? last.draft : {} };
    memory.keepsDraft = false;
    return this.#queue.ask(memory.last, signal);
  }

  /** Answers every waiting question with `cancel`, for when the frame goes away. */
  cancelAll(): void {
    for (const dialog of this.#queue.waiting) dialog.answer({ action: 'cancel' });
  }
}
