import type { ContentBlock, Tool } from '@modelcontextprotocol/client';
import { isTooDeep } from '../clean.js';
import { McpUiError, messageOf } from '../errors.js';
import { MAX_CONSENT_ROWS, MAX_JSON_DEPTH } from '../limits.js';
import { isDestructive } from '../tool-meta.js';
import { abortable } from '../util/async.js';
import { plainCopy } from '../util/json.js';
import { DialogQueue } from './dialog-queue.js';

export type Confirm = 'destructive' | 'always' | 'never';

export type ApprovalRequest =
  | {
      kind: 'tool';
      server: string;
      name: string;
      arguments: Record<string, unknown>;
      caller: 'user' | 'app';
    }
  | { kind: 'message'; server: string; content: ContentBlock[] }
  | { kind: 'link'; server: string; url: string }
  | { kind: 'download'; server: string; files: { name: string; url?: string }[] };

export interface ApprovalHandler {
  /**
   * Replaces the built-in consent prompt. Only `true` allows, and a throw denies. The signal aborts
   * when the request is withdrawn, so that a dialog can close.
   */
  approve?(request: ApprovalRequest, options: { signal: AbortSignal }): boolean | Promise<boolean>;
}

export type Choice = 'once' | 'always' | 'deny';

export interface ConsentDialog {
  request: ApprovalRequest;
  /** Whether "always" could apply to a later request. */
  canRemember: boolean;
  answer(choice: Choice): void;
}

export const needsConsent = (confirm: Confirm | undefined, tool: Tool): boolean =>
  confirm === 'always' || (confirm !== 'never' && isDestructive(tool));

/** "Always" covers one tool for one caller, or all of a server's messages, links or downloads. */
const scopeOf = (request: ApprovalRequest): string =>
  JSON.stringify(
    request.kind === 'tool'
      ? [request.server, request.caller, request.name]
      : [request.server, request.kind],
  );

/** The user must not be able to allow what the dialog cannot show. */
function assertShowable(args: Record<string, unknown>): void {
  if (Object.keys(args).length <= MAX_CONSENT_ROWS && !isTooDeep(args)) return;
  const message = `The call has over ${MAX_CONSENT_ROWS} arguments or ${MAX_JSON_DEPTH} levels of nesting, which is too much to show for consent.`;
  throw new McpUiError('limit-exceeded', message);
}

/** Asks the user for permission, one request at a time, and remembers what is always allowed. */
export class Consent {
  readonly #queue: DialogQueue<Choice, ConsentDialog>;
  readonly #granted = new Set<string>();
  readonly #onError: (error: McpUiError) => void;

  constructor(onChange: () => void, onError: (error: McpUiError) => void) {
    this.#queue = new DialogQueue(onChange);
    this.#onError = onError;
  }

  get dialog(): ConsentDialog | undefined {
    return this.#queue.waiting[0];
  }

  forgetGrants(): void {
    this.#granted.clear();
  }

  async ask(
    request: ApprovalRequest,
    handler: ApprovalHandler | undefined,
    signal: AbortSignal,
    { canRemember = true, granted = this.#granted } = {},
  ): Promise<boolean> {
    signal.throwIfAborted();
    if (handler?.approve) return this.#askPage(request, handler, signal);
    const scope = scopeOf(request);
    if (granted.has(scope)) return true;
    if (request.kind === 'tool') assertShowable(request.arguments);
    const choice = await this.#queue.ask({ request, canRemember }, signal);
    if (choice === 'always') {
      granted.add(scope);
      for (const other of this.#queue.waiting)
        if (scopeOf(other.request) === scope) other.answer('once');
    }
    return choice !== 'deny';
  }

  async #askPage(
    request: ApprovalRequest,
    handler: ApprovalHandler,
    signal: AbortSignal,
  ): Promise<boolean> {
    try {
      return (await abortable(handler.approve?.(plainCopy(request), { signal }), signal)) === true;
    } catch (cause) {
      signal.throwIfAborted();
      const message = `handlers.approve threw, so the request was denied: ${messageOf(cause)}`;
      this.#onError(new McpUiError('denied', message, { cause }));
      return false;
    }
  }
}
