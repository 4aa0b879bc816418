import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { classMap } from 'lit/directives/class-map.js';
import { isUnderWay } from '../../../core/call/state.js';
import { controlOf } from '../../../core/control.js';
import { errorFor } from '../../../core/errors.js';
import { READ_TIMEOUT_MS } from '../../../core/limits.js';
import { withTimeout } from '../../../core/util/async.js';
import { onDemand } from '../../../core/util/on-demand.js';
import { errorDetail, errorTitle } from '../../ui/error-view.js';
import { errorEvent } from '../../ui/events.js';
import { LazyPart } from '../../ui/lazy-part.js';
import type { MainTable } from '../../ui/result/rendition.js';
import { ResultView, type ResourceReader } from '../../ui/result/view.js';
import type { SetupHint } from '../../ui/setup-hint.js';
import { SignInView } from '../../ui/sign-in.js';
import type { Scheme } from '../../ui/theme.js';
import type { FrameController } from '../controller.js';
import { McpLogEvent, McpRowSelectEvent } from '../events.js';
import { waitingHeight } from '../height.js';
import { toolLabel } from '../settings.js';
import type { DisplayMode } from '../types.js';
import { noteView, plainResultOf, runView, statusText } from './call-view.js';
import { headerView } from './header-view.js';
import { stageView } from './stage.js';

const loadQuestionView = onDemand('QuestionView', () => import('./question-view.js'));

export interface FrameModel {
  frame: FrameController;
  mode: DisplayMode;
  scheme: Scheme | undefined;
  /** The frame's colour scheme differs from the page's, so its text needs its own background. */
  needsBackdrop: boolean;
  hasHeader: boolean;
  columns: unknown;
  isSelectable: boolean;
  offersSignOut: boolean;
  onRetry(): void;
  onCancel(): void;
  onReopen(): void;
  onExit(): void;
}

export class FrameView {
  readonly signIn: SignInView;

  readonly #host: ReactiveControllerHost & Element;
  readonly #hint: SetupHint;
  readonly #result: ResultView;
  readonly #question: LazyPart<InstanceType<Awaited<ReturnType<typeof loadQuestionView>>>>;
  #showsArguments = false;

  constructor(host: ReactiveControllerHost & Element, hint: SetupHint) {
    this.#host = host;
    this.signIn = new SignInView(host);
    this.#hint = hint;
    this.#result = new ResultView(
      () => host.requestUpdate(),
      (message) => host.dispatchEvent(new McpLogEvent('warning', message, 'host')),
    );
    this.#question = new LazyPart(
      host,
      async () => new (await loadQuestionView())(host),
      (error) => host.dispatchEvent(errorEvent(error)),
    );
  }

  render(model: FrameModel): TemplateResult {
    const { frame, hasHeader } = model;
    const { settings } = frame;
    const isWaiting = !settings.environment.isNear && frame.app.phase === 'idle';
    const classes = { root: true, card: hasHeader, backdrop: model.needsBackdrop };
    return html`<div
      class=${classMap(classes)}
      data-scheme=${model.scheme ?? nothing}
      tabindex="-1"
    >
      ${hasHeader ? headerView(frame, this.#showsArguments, this.#onHeaderToggle) : nothing}
      ${isWaiting ? html`<div class="placeholder" .style=${`height:${waitingHeight(settings)}px`}></div>` : this.#body(model)}
    </div>`;
  }

  readonly #onHeaderToggle = (isOpen: boolean): void => {
    this.#showsArguments = isOpen;
    this.#host.requestUpdate();
  };

  #body(model: FrameModel): TemplateResult {
    const { frame } = model;
    const { state, error, call, app, stage, settings } = frame;
    const { t, handlers } = settings;
    const toolName = toolLabel(settings, app.target);
    const retry = frame.canRetry ? model.onRetry : undefined;
    const cancel = isUnderWay(call)
      ? model.onCancel
      : handlers.cancel && ((): unknown => handlers.cancel?.());
    const rerun = !call.ranHere && handlers.retry ? (): unknown => handlers.retry?.() : undefined;
    const result = plainResultOf(state, call, app);
    // The "recorded" note is skipped inside a tool form, which shows its own.
    const isRecorded =
      call.ranHere && call.result && !settings.series && controlOf(settings.adapter)?.isStatic;
    return html`
      ${error && state === 'error' ? html`<slot name="error">${this.signIn.error(error, frame.server, settings, retry)}</slot>` : nothing}
      ${stageView({
        ...model,
        extras: [
          this.#questionView(frame, stage === 'asking' && !!cancel),
          this.#appFailureView(frame),
          frame.answerFailure && this.signIn.error(frame.answerFailure, undefined, settings),
        ],
        showsResult: !!result,
        onCancel: cancel,
      })}
      ${this.#hint.render(this.#missing(frame))}
      ${noteView(state, call, settings, model.onReopen, rerun)}
      ${frame.awaitsRun ? runView(toolName, t, () => frame.runUnawaited()) : nothing}
      ${isRecorded ? html`<p class="note muted">${t('recorded')}</p>` : nothing}
      ${this.#result.render(result, { t, read: readerFor(frame), schema: app.target?.tool?.outputSchema, mainTable: this.#mainTable(model) })}
      ${model.offersSignOut ? this.signIn.signOutButton(settings) : nothing}
      <span class="unseen" role="status">${statusText(state, call, toolName, t)}</span>
    `;
  }

  #mainTable({ columns, isSelectable }: FrameModel): MainTable {
    const host = this.#host;
    return {
      columns,
      onSelect: isSelectable ? (row) => host.dispatchEvent(new McpRowSelectEvent(row)) : undefined,
      onProblem(problem) {
        const error = errorFor('bad-property', `"columns" is not usable: ${problem}.`);
        // This runs during a render, and Lit would miss a change that a listener made to the element.
        queueMicrotask(() => host.dispatchEvent(errorEvent(error)));
      },
    };
  }

  #questionView(frame: FrameController, canCancelCall: boolean): unknown {
    const { settings } = frame;
    const { question } = frame.dialogs;
    const { t, adapter } = settings;
    if (!question) return undefined;
    const failure =
      question.failure && this.signIn.error(question.failure, question.server, settings);
    const options = { t, adapter, canCancelCall, failure, reveal: frame.call.status === 'asking' };
    return this.#question.render(t, (view) => view.render(question, options));
  }

  #appFailureView({ appFailure, settings, server }: FrameController): unknown {
    const { error } = appFailure;
    const { t } = settings;
    if (!error) return undefined;
    return html`<div class="notice" part="notice">
      ${
        this.signIn.canMend(error, settings)
          ? this.signIn.error(error, server, settings)
          : html`<div class="failure" role="alert">
              <strong>${errorTitle(error, t)}</strong>
              <p dir="auto">${t('appRequestFailed')} ${errorDetail(error, t)}</p>
            </div>`
      }
      <button class="link" @click=${() => appFailure.dismiss()}>${t('dismiss')}</button>
    </div>`;
  }

  /** A setup hint for the developer, if a missing property keeps the frame idle. */
  #missing(frame: FrameController): string | undefined {
    const { adapter, name, autoCall } = frame.settings;
    if (frame.state !== 'idle' || frame.dialogs.isOpen) return undefined;
    if (this.#host.hasAttribute('toolinput'))
      return `<${this.#host.localName}> waits for its toolInput property. As an attribute, that is tool-input.`;
    if (autoCall && !name.tool) return `<${this.#host.localName} auto-call> needs a tool.`;
    return !adapter && frame.app.phase === 'sourceless' && (name.tool || name.resourceUri)
      ? this.#hint.noSource
      : undefined;
  }
}

function readerFor({ server, settings: { adapter } }: FrameController): ResourceReader | undefined {
  if (!adapter || !server) return undefined;
  return (uri) =>
    withTimeout(READ_TIMEOUT_MS, 'The server', undefined, (signal) =>
      adapter.readResource({ server, uri }, { signal }),
    );
}
