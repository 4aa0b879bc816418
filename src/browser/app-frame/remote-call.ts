// Follows a tool call that runs elsewhere, such as on a chat's backend. It shows the approval
// prompt and elicitations, sends the answers, and polls the backend for the outcome, in case the
// chat's own response stream has broken off. It is loaded on demand.
import type { CardEnding } from '../../core/call/card.js';
import type { Choice } from '../../core/call/consent.js';
import type { Asker } from '../../core/call/questions.js';
import { errorOf, type CallEvent } from '../../core/call/state.js';
import { NO_APP } from '../../core/call/target.js';
import { McpUiError, toUiError } from '../../core/errors.js';
import type { ReadonlyFrame } from './readonly-frame.js';
import { answerQuestion, sendAnswer, watchOutcome } from './remote-requests.js';
import type { FrameSettings } from './settings.js';

interface RemoteCallHost {
  frame: ReadonlyFrame;
  asker(): Promise<Asker>;
  /** Resolves with nothing if the dialog is withdrawn. */
  askApproval(signal: AbortSignal, canRemember: boolean): Promise<Choice | undefined>;
  dispatch(event: CallEvent): void;
  onChange(): void;
  onError(error: McpUiError): void;
}

/** Runs a task for the current id, and aborts it if the id changes. A finished id is not rerun. */
class IdFollower {
  readonly #task: (id: string, signal: AbortSignal) => Promise<void>;
  #running: { id: string; abort: AbortController } | undefined;
  #done: string | undefined;

  /** The task must not reject. */
  constructor(task: (id: string, signal: AbortSignal) => Promise<void>) {
    this.#task = task;
  }

  follow(id: string | undefined): void {
    if (id === this.#running?.id) return;
    this.#running?.abort.abort();
    this.#running = undefined;
    if (id === undefined || id === this.#done) return;
    const abort = new AbortController();
    this.#running = { id, abort };
    void this.#task(id, abort.signal).then(() => {
      if (!abort.signal.aborted) this.#done = id;
    });
  }
}

export class RemoteCall {
  /** Why the user's last answer to the approval did not get through. */
  failure: McpUiError | undefined;

  readonly #host: RemoteCallHost;
  readonly #approval = new IdFollower((id, signal) => this.#askApproval(id, signal));
  readonly #question = new IdFollower((_, signal) => this.#askQuestion(signal));
  readonly #outcome = new IdFollower((_, signal) => this.#watch(signal));
  /** The settings as the page has given them. */
  #given: FrameSettings;
  /** What polling has learned from the backend. It overrides the page's outdated properties. */
  #correction: Partial<FrameSettings> | undefined;

  constructor(host: RemoteCallHost) {
    this.#host = host;
    this.#given = host.frame.settings;
  }

  correct(given: FrameSettings): FrameSettings {
    const before = this.#given;
    if (given.ticket?.id !== before.ticket?.id) {
      // The ticket has changed, so an outcome that was polled for the old ticket no longer applies.
      const { frame, dispatch } = this.#host;
      if (this.#correction && before.ticket?.isEntered && frame.call.status !== 'pending')
        dispatch({ type: 'retarget', input: frame.call.input });
      this.#correction = undefined;
    }
    this.#given = given;
    const settings = { ...given, ...this.#correction };
    if (given.approvalId !== before.approvalId || this.#correction) this.failure = undefined;
    return settings;
  }

  follow({ approvalId, question, ticket }: FrameSettings): void {
    this.#approval.follow(approvalId);
    this.#question.follow(question?.id);
    // A new `approvalId` or `toolEffect` may mean that the chat has gone on, so polling starts again.
    this.#outcome.follow(ticket && [ticket.id, this.#given.approvalId, this.#given.effect].join());
  }

  stop(): void {
    for (const task of [this.#approval, this.#question, this.#outcome]) task.follow(undefined);
  }

  async #askApproval(id: string, signal: AbortSignal): Promise<void> {
    const { frame, dispatch } = this.#host;
    for (;;) {
      const choice = await this.#choice(signal);
      if (signal.aborted) return;
      const [approved, always] = [choice !== 'deny', choice === 'always'];
      const { handlers, ticket, adapter } = frame.settings;
      if (!ticket?.isEntered) {
        dispatch({ type: 'approval', isGiven: approved });
        return void handlers.answerApproval?.({ id, approved, ...(always && { always }) });
      }
      // Another tab may have answered first, so send the answer and let polling show the outcome.
      this.#showFailure(undefined);
      try {
        const answer = { action: approved ? 'accept' : 'decline', content: { always } } as const;
        return await sendAnswer({ adapter, signal }, id, answer);
      } catch (error) {
        if (signal.aborted) return;
        this.#showFailure(toUiError(error));
        if (this.failure?.reason === 'expired') return;
      }
    }
  }

  async #choice(signal: AbortSignal): Promise<Choice> {
    const { frame, askApproval, onError } = this.#host;
    let choice: Choice | undefined;
    try {
      // The prompt closes when the tool input changes, so ask again with the new input.
      while (!choice && !signal.aborted)
        choice = await askApproval(signal, frame.settings.offersAlways);
    } catch (error) {
      // A call that is too large to show cannot be approved.
      if (!signal.aborted) onError(toUiError(error));
    }
    return choice ?? 'deny';
  }

  #showFailure(failure: McpUiError | undefined): void {
    this.failure = failure;
    if (failure) this.#host.onError(failure);
    this.#host.onChange();
  }

  async #askQuestion(signal: AbortSignal): Promise<void> {
    const { frame, dispatch } = this.#host;
    const { question, adapter } = frame.settings;
    try {
      const asker = await this.#host.asker();
      const inputs = frame.dialogs.inputsFor(asker);
      await answerQuestion({ adapter, signal }, question!, asker.server, inputs);
    } catch (error) {
      if (!signal.aborted) dispatch({ type: 'pageError', value: toUiError(error) });
    }
  }

  async #watch(signal: AbortSignal): Promise<void> {
    const { frame } = this.#host;
    const { ticket, adapter, approvalId } = this.#given;
    const forgotten = approvalId ? 'withdrawn' : 'may-have-run';
    const isOpen = frame.call.status === 'pending';
    await watchOutcome({ adapter, signal }, ticket!, {
      ifAbsent: ticket!.isEntered ? forgotten : isOpen ? 'pending' : undefined,
      onStart: (ending) => {
        // While the chat still waits for this tool call, its stream may bring the real result.
        if (frame.call.status !== 'pending' || !ticket!.isEntered) return this.#end(ending);
        this.#correction = { approvalId: undefined };
        this.#host.onChange();
      },
      onEnd: (ending) => this.#end(ending),
    });
  }

  #end({ result, error, stopped }: CardEnding): void {
    const { frame, dispatch } = this.#host;
    const { name, effect } = frame.settings;
    const isCancelled = frame.call.cancelReason !== undefined;
    const shown = isCancelled ? effect : errorOf(frame.call)?.effect;
    if (shown && shown === (error ?? stopped)?.effect) return;
    this.#correction = {
      approvalId: undefined,
      question: undefined,
      effect: stopped?.effect,
      // This result only says in words how the call ended, so show it without the app.
      ...(result && { name: { ...name, resourceUri: NO_APP } }),
    };
    dispatch({ type: 'retarget', input: frame.call.input });
    if (result) dispatch({ type: 'result', value: result });
    if (stopped) dispatch({ type: 'cancelReason', value: stopped.reason });
    if (error)
      dispatch({ type: 'pageError', value: new McpUiError(error.code, error.message, error) });
  }
}
