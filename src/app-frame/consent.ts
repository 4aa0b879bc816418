import type { Tool } from '@modelcontextprotocol/client';
import { abortable } from '../core/async.js';
import { plainCopy } from '../core/json.js';
import { isDestructive } from '../core/tool-meta.js';
import type { ApprovalRequest, Confirm, FrameHandlers } from './types.js';

export type Choice = 'once' | 'always' | 'deny';

export interface Question {
  request: ApprovalRequest;
  answer(choice: Choice): void;
}

export const needsConsent = (confirm: Confirm | undefined, tool: Tool): boolean =>
  confirm === 'always' || (confirm !== 'never' && isDestructive(tool));

/** "Always" covers one tool for one caller, all links, or all downloads. */
const scopeOf = (request: ApprovalRequest): string =>
  JSON.stringify(
    request.kind === 'tool'
      ? [request.server, request.caller, request.name]
      : [request.server, request.kind],
  );

/** The questions that one frame has for the person, one at a time. */
export class Consent {
  readonly #queue: Question[] = [];
  readonly #granted = new Set<string>();
  readonly #handlers: () => FrameHandlers | undefined;
  readonly #onChange: () => void;

  constructor(handlers: () => FrameHandlers | undefined, onChange: () => void) {
    this.#handlers = handlers;
    this.#onChange = onChange;
  }

  get question(): Question | undefined {
    return this.#queue[0];
  }

  forgetGrants(): void {
    this.#granted.clear();
  }

  async ask(request: ApprovalRequest, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    const handlers = this.#handlers();
    if (handlers?.approve) {
      const asked = async (): Promise<unknown> => handlers.approve?.(plainCopy(request));
      return (
        (await abortable(
          asked().catch(() => false),
          signal,
        )) === true
      );
    }
    const scope = scopeOf(request);
    if (this.#granted.has(scope)) return true;

    const question = { request } as Question;
    const answered = new Promise<Choice>((resolve) => (question.answer = resolve));
    this.#queue.push(question);
    this.#onChange();
    try {
      const choice = await abortable(answered, signal);
      if (choice === 'always') {
        this.#granted.add(scope);
        for (const other of this.#queue) if (scopeOf(other.request) === scope) other.answer('once');
      }
      return choice !== 'deny';
    } finally {
      this.#queue.splice(this.#queue.indexOf(question), 1);
      this.#onChange();
    }
  }
}
