// A frame's prompts: consent, approval of a tool call that the host page runs, and elicitations.
import type { ElicitResult } from '@modelcontextprotocol/client';
import {
  Consent,
  type ApprovalRequest,
  type Choice,
  type ConsentDialog,
} from '../../core/call/consent.js';
import type { ElicitParams, InputHandlers } from '../../core/call/input.js';
import { Questions, type Asker, type QuestionDialog } from '../../core/call/questions.js';
import type { McpUiError } from '../../core/errors.js';
import { abortable, childOf } from '../../core/util/async.js';
import type { JsonObject } from '../../core/util/json.js';
import { onDemand } from '../../core/util/on-demand.js';
import type { FrameSettings } from './settings.js';

const loadCheck = onDemand('checkQuestion', () => import('../../core/call/check-question.js'));

export class Dialogs {
  readonly #consent: Consent;
  readonly #questions: Questions;
  readonly #settings: () => FrameSettings;
  readonly #onChange: () => void;
  readonly #approvals = new Set<AbortController>();
  /** Aborted to cancel the elicitations that are still loading, and so are not yet shown. */
  #coming = new AbortController();

  constructor(
    settings: () => FrameSettings,
    onChange: () => void,
    onError: (error: McpUiError) => void,
  ) {
    this.#settings = settings;
    this.#onChange = onChange;
    this.#consent = new Consent(onChange, onError);
    this.#questions = new Questions(onChange, onError, () => settings().series?.questions);
  }

  get consent(): ConsentDialog | undefined {
    return this.#consent.dialog;
  }

  get question(): QuestionDialog | undefined {
    return this.#questions.dialog;
  }

  get isApproving(): boolean {
    return this.#approvals.size > 0;
  }

  get isOpen(): boolean {
    return this.isApproving || !!(this.consent ?? this.question);
  }

  readonly approve = (request: ApprovalRequest, signal: AbortSignal): Promise<boolean> => {
    const { handlers, series, confirm } = this.#settings();
    // `confirm="always"` offers no "Always allow", except for an app's requests: an app may poll.
    const asksEachTime = confirm === 'always' && 'caller' in request && request.caller === 'user';
    const memory = asksEachTime
      ? { canRemember: false, granted: new Set<string>() }
      : { granted: series?.granted };
    return this.#consent.ask(request, handlers, signal, memory);
  };

  readonly inputsFor = (asker: Asker): InputHandlers =>
    this.#questions.handlersFor(asker, () => this.#settings().handlers);

  /** Resolves with nothing if the approval was withdrawn before the user answered. */
  async approvePageCall(
    asking: Promise<Asker>,
    args: JsonObject,
    signal: AbortSignal | undefined,
    canRemember: boolean,
  ): Promise<Choice | undefined> {
    const approval = childOf(signal);
    this.#approvals.add(approval);
    try {
      const asker = await abortable(asking, approval.signal);
      const request = { kind: 'tool', ...asker, arguments: args, caller: 'user' } as const;
      // Each tool call in a chat has its own frame, so the host page must remember "Always allow".
      const granted = new Set<string>();
      const { handlers } = this.#settings();
      const memory = { canRemember, granted };
      if (!(await this.#consent.ask(request, handlers, approval.signal, memory))) return 'deny';
      return granted.size ? 'always' : 'once';
    } catch (error) {
      if (signal?.aborted || !approval.signal.aborted) throw error;
      return undefined;
    } finally {
      this.#approvals.delete(approval);
      approval.release();
      this.#onChange();
    }
  }

  async askForPageCall(
    asking: Promise<Asker>,
    params: ElicitParams,
    signal: AbortSignal | undefined,
  ): Promise<ElicitResult> {
    const withdrawn = this.#coming.signal;
    const [check, asker] = await Promise.all([loadCheck(), asking]);
    if (withdrawn.aborted) return { action: 'cancel' };
    return this.#questions.ask(
      { ...asker, params: check(params, asker.server), previous: undefined },
      signal,
    );
  }

  /** Closes open approval prompts, since the tool call that they show has changed. */
  withdrawApprovals(): void {
    for (const approval of this.#approvals) approval.abort();
  }

  /** Closes approval prompts and elicitations, as when the frame is removed or the user changes. */
  withdrawAll(): void {
    this.withdrawApprovals();
    this.#questions.cancelAll();
    this.#coming.abort();
    this.#coming = new AbortController();
  }

  keepDraft(): void {
    this.#questions.keepDraft();
  }

  forgetGrants(): void {
    this.#consent.forgetGrants();
  }
}
