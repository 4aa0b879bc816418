import type { ElicitResult } from '@modelcontextprotocol/client';
import type { McpUiError } from '../errors.js';
import { sameJson } from '../util/json.js';
import { DialogQueue } from './dialog-queue.js';
import type { Answer, ElicitParams, InputHandlers, SampleParams, SampleResult } from './input.js';

/** The server and the tool that an elicitation comes from. */
export interface Asker {
  server: string;
  name: string;
}

export interface QuestionHandlers {
  /** Replaces the built-in elicitation form. The signal aborts if the request is withdrawn. */
  elicit?(params: ElicitParams, options: Asker & { signal: AbortSignal }): Answer<ElicitResult>;
  /** Answers a sampling request of an app or a server. Sampling is offered only if this is set. */
  createMessage?(
    params: SampleParams,
    options?: { server: string; signal: AbortSignal },
  ): Answer<SampleResult>;
}

export interface QuestionDialog extends Asker {
  params: ElicitParams;
  /** The elicitation that the user accepted just before this one, in the same tool call. */
  previous: ElicitParams | undefined;
  /** Why the user's last answer to this elicitation did not reach the server. */
  failure?: McpUiError;
  /** The key under which the form keeps what was typed. A repeat after a failure reuses it. */
  draft: object;
  answer(result: ElicitResult): void;
}

/** Lets an elicitation that is repeated after a failure show what the user had typed. */
export interface QuestionMemory {
  last?: Omit<QuestionDialog, 'answer'>;
  keepsDraft?: boolean;
}

/** The elicitation requests that wait for the user, who is shown one at a time. */
export class Questions {
  readonly #queue: DialogQueue<ElicitResult, QuestionDialog>;
  readonly #onError: (error: McpUiError) => void;
  readonly #memory: () => QuestionMemory;

  /** `<mcp-tool-form>` makes a frame per run, and passes `shared` so a draft survives Retry. */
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

  /** Answers a tool call's input requests, through the current `handlers` or the built-in form. */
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
      // `handlers.elicit` has no way to tell the user why it asks again, so the call just fails.
      onElicitAgain: handlers().elicit ? undefined : onElicitAgain,
    };
  }

  /** If the next elicitation repeats the last one, its form keeps what the user had typed. */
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

  cancelAll(): void {
    for (const dialog of this.#queue.waiting) dialog.answer({ action: 'cancel' });
  }
}
