import type { CallToolResult, ElicitResult } from '@modelcontextprotocol/client';
import type { ReactiveController } from 'lit';
import type { Choice } from '../../core/call/consent.js';
import type { ElicitParams } from '../../core/call/input.js';
import type { Asker } from '../../core/call/questions.js';
import { CallRunner } from '../../core/call/runner.js';
import { isActive, stageOf, type CallStage } from '../../core/call/stage-of.js';
import { errorOf, isUnderWay, type Call, type CallData } from '../../core/call/state.js';
import { findTarget } from '../../core/call/target.js';
import { problemOf } from '../../core/effect.js';
import { McpUiError, isUiError, toUiError } from '../../core/errors.js';
import { isReadOnly } from '../../core/tool-meta.js';
import { onAbort } from '../../core/util/async.js';
import type { JsonObject } from '../../core/util/json.js';
import { onDemand } from '../../core/util/on-demand.js';
import { errorEvent } from '../ui/events.js';
import type { UserHost } from '../ui/user-state.js';
import { AppFailure } from './app-failure.js';
import { AppLifecycle, type AppStatus } from './app/lifecycle.js';
import { Dialogs } from './dialogs.js';
import { McpCloseEvent, McpReadyEvent, McpToolResultEvent, callEvents } from './events.js';
import { frameState } from './frame-state.js';
import {
  NO_PROPS,
  assign,
  callForNextUser,
  propertyErrorOf,
  readObject,
  takeBatch,
  valueOf,
  type PropKey,
  type Props,
} from './props.js';
import type { ReadonlyFrame } from './readonly-frame.js';
import type { RemoteCall } from './remote-call.js';
import type { FrameSettings } from './settings.js';
import type { DisplayMode, FrameState } from './types.js';

const loadRemoteCall = onDemand('RemoteCall', () => import('./remote-call.js'));

/**
 * Joins the frame's parts: property changes update the tool call's state, which goes on to the app.
 * The element makes a new controller when the signed-in user changes.
 */
export class FrameController implements ReactiveController, ReadonlyFrame {
  readonly dialogs: Dialogs;
  readonly appFailure: AppFailure;

  readonly #host: UserHost;
  readonly #emit = (event: Event): void => this.#host.dispatchEvent(event);
  readonly #runner: CallRunner;
  readonly #app: AppLifecycle;
  #remote: RemoteCall | undefined;
  #props: Props;
  /** The element calls `apply` before any method that reads this. */
  #settings!: FrameSettings;
  /** Until an element has been in a page once, Lit does not render it and `updateComplete` stays pending. */
  #canUpdate = false;
  #reported: McpUiError | undefined;
  /** What `mcp-ready` last fired for: an app's connection or iframe, or a plain call's id. */
  #announced: unknown;
  #removalTimer: ReturnType<typeof setTimeout> | undefined;

  /** `last` is the previous user's controller. Only what the host page has set is carried over. */
  constructor(host: UserHost, onDisplayMode: (mode: DisplayMode) => void, last?: FrameController) {
    this.#host = host;
    this.#props = last ? last.#props : NO_PROPS;
    const onChange = (): void => host.requestUpdate();
    this.dialogs = new Dialogs(
      () => this.#settings,
      onChange,
      (error) => this.#emit(errorEvent(error)),
    );
    this.appFailure = new AppFailure(onChange);
    this.#runner = new CallRunner(
      (call, before) => {
        if (call.id !== before.id || call.input !== before.input || call.status !== before.status)
          this.dialogs.withdrawApprovals();
        if (call.failure && !before.failure) this.dialogs.keepDraft();
        if (call.effect !== before.effect) this.#settings.series?.onEffect?.();
        // The app hears of the change after the next render, in `afterRender`.
        this.#app.followCall(before);
        onChange();
      },
      last && callForNextUser(this.#props, last.call),
    );
    this.#app = new AppLifecycle(this, {
      onDisplayMode,
      emit: (event) => {
        if (event instanceof McpToolResultEvent) this.appFailure.noteSuccess();
        this.#emit(event);
      },
      onChange,
      onCallEvent: (event) => this.#runner.dispatch(event),
      onFailure: (error) => this.#report(error),
      onRequestFailure: (error) => {
        this.appFailure.show(error, this.#appHasFocus);
        this.#emit(errorEvent(error));
      },
      onCloseRequest: () => void this.close(),
    });
    if (last?.app.phase === 'closed') void this.#app.close(async () => {});
    if (last?.app.phase === 'closing') void this.close();
    onAbort(host.ended, () => this.#abandon('The user has changed.'));
    host.addController(this);
  }

  get settings(): FrameSettings {
    return this.#settings;
  }

  get call(): Call {
    return this.#runner.call;
  }

  get app(): AppStatus {
    return this.#app.status;
  }

  /** The server's id, once the page has named it or the lookup has found it. */
  get server(): string | undefined {
    return this.app.target?.server || this.#settings.name.server;
  }

  get stage(): CallStage | undefined {
    const { isApproving, question } = this.dialogs;
    const obstacle =
      this.#settings.autoCall && this.call.status === 'pending' ? this.error : undefined;
    const stage = stageOf(this.call, isApproving ? 'approving' : question && 'asking', obstacle);
    const { effect, approvalId, ticket } = this.#settings;
    const isHeldBack = effect === 'not-sent' || (approvalId && ticket?.isEntered);
    return stage === 'running' && !this.call.ranHere && isHeldBack ? 'waiting' : stage;
  }

  get answerFailure(): McpUiError | undefined {
    return this.#remote?.failure;
  }

  /** Whether the app would lose something if it were unloaded now. */
  get isInUse(): boolean {
    return this.dialogs.isOpen || isActive(this.stage) || !!this.app.connection?.isBusy;
  }

  get error(): McpUiError | undefined {
    return propertyErrorOf(this.#props) ?? errorOf(this.call) ?? this.app.error;
  }

  /** Retry cannot fix a bad property, and a tool call that the page ran needs `handlers.retry`. */
  get canRetry(): boolean {
    // A snapshot that has no recording of this call will not have one on a retry either.
    if (this.error?.reason === 'not-live') return false;
    return (
      !propertyErrorOf(this.#props) && (!this.#hasPageFailed || !!this.#settings.handlers.retry)
    );
  }

  /** Whether `auto-call` waits for a click: the user has changed, and the tool is not read-only. */
  get awaitsRun(): boolean {
    const tool = this.app.target?.tool;
    return this.#isAutoCallDue && !!this.call.isInherited && !(tool && isReadOnly(tool));
  }

  get state(): FrameState {
    return frameState(this.app, this.call, !!this.error);
  }

  read<Key extends PropKey>(key: Key): CallData[Key] {
    return valueOf(this.#props, this.call, key);
  }

  assign(key: PropKey, value: unknown): void {
    this.#props = assign(this.#props, key, value);
    this.#host.requestUpdate();
  }

  /** Takes in the element's properties. This starts nothing; `advance` does. */
  apply(settings: FrameSettings): void {
    const before: FrameSettings | undefined = this.#settings;
    const { adapter, name } = settings;
    this.#settings = this.#remote?.correct(settings) ?? settings;
    if (adapter !== this.#props.source.adapter) this.dialogs.forgetGrants();
    const { props, events } = takeBatch(this.#props, { adapter, ...name });
    this.#props = props;
    for (const event of events) this.#runner.dispatch(event);
    this.#app.followSettings(before);
  }

  /** Starts what is due: the app, and with `auto-call` the tool. */
  advance(): void {
    const error = propertyErrorOf(this.#props);
    if (error) return this.#report(error);
    this.#app.start();
    if (this.#isAutoCallDue && !this.awaitsRun) this.runUnawaited();
  }

  async run(args?: JsonObject): Promise<CallToolResult> {
    const input = args === undefined ? undefined : readObject(args);
    const error = propertyErrorOf(this.#props);
    if (error) throw error;
    const { adapter, holder, name } = this.#settings;
    if (!adapter || !name.tool) {
      const message = 'To call, a frame needs a tool, and an adapter, api-url or mcp-url.';
      throw new McpUiError('unknown-tool', message);
    }
    this.#reported = undefined;
    this.#app.reopen();
    try {
      return await this.#runner.run(input, {
        adapter,
        holder,
        name: { ...name, tool: name.tool },
        confirm: () => this.#settings.confirm,
        inputsFor: this.dialogs.inputsFor,
        approve: this.dialogs.approve,
        ...callEvents(this.#emit),
      });
    } catch (error) {
      if (isUiError(error)) this.#report(error);
      throw error;
    }
  }

  /** `run` shows and reports its own failure, so the rejection can be ignored. */
  runUnawaited(): void {
    this.run().catch(() => {});
  }

  elicit(params: ElicitParams, signal: AbortSignal | undefined): Promise<ElicitResult> {
    return this.dialogs.askForPageCall(this.#asker(), params, signal);
  }

  async requestApproval(signal: AbortSignal | undefined): Promise<boolean> {
    const choice = await this.#askApproval(signal, false);
    if (choice) this.#runner.dispatch({ type: 'approval', isGiven: choice === 'once' });
    return choice === 'once';
  }

  unload(): void {
    this.#app.unload();
  }

  cancel(reason: string): void {
    // An automatic call that is still waiting to start can be cancelled too.
    if (isUnderWay(this.call) || this.#settings.autoCall) {
      this.#runner.dispatch({ type: 'cancel', reason });
    }
  }

  close(): Promise<void> {
    this.#abandon('The frame was closed.');
    return this.#app.close(async () => {
      await this.#nextRender();
      if (this.app.phase === 'closed') this.#emit(new McpCloseEvent());
    });
  }

  reload(): void {
    this.#reported = undefined;
    this.#app.reload();
  }

  /** After a sign-in, reloads a tool or app that needed one. It never repeats a tool call. */
  resume(): void {
    this.appFailure.clear();
    if (this.#app.wasRefused) this.reload();
  }

  /** Repeats whatever failed. A failed call runs again only here, at the user's request. */
  retry(): void {
    const { handlers, series } = this.#settings;
    const callFailed = this.call.status === 'failed';
    if (!callFailed || this.app.error) this.reload();
    if (this.#hasPageFailed) handlers.retry?.();
    else if (callFailed && series) series.runAgain();
    else if (callFailed) this.runUnawaited();
  }

  hostConnected(): void {
    this.#canUpdate = true;
    clearTimeout(this.#removalTimer);
  }

  hostDisconnected(): void {
    this.#remote?.stop();
    this.#app.stop();
    // Moving an element removes and inserts it in one task, so wait before cancelling its call.
    if (isUnderWay(this.call) || this.dialogs.isOpen) {
      this.#removalTimer = setTimeout(() => this.#abandon('The frame was removed.'));
    }
  }

  /** Updates the app, and fires `mcp-ready` once the app or the plain result is shown. */
  afterRender(): void {
    this.#app.update();
    this.#followRemoteCall();
    if (!this.error) this.#reported = undefined;
    const { phase, connection, surface, isRetiring } = this.app;
    if (!connection) this.appFailure.clear();
    if (this.state !== 'ready' || phase === 'closing' || isRetiring) return;
    const shown = connection ?? surface?.iframe ?? this.call.id;
    if (shown === this.#announced) return;
    this.#announced = shown;
    this.#emit(new McpReadyEvent(!!surface));
  }

  #followRemoteCall(): void {
    const { approvalId, question, ticket } = this.#settings;
    if (this.#remote) return this.#remote.follow(this.#settings);
    if (!(approvalId ?? question ?? ticket) || this.error?.reason === 'script-failed') return;
    loadRemoteCall().then(
      (Remote) => {
        this.#remote ??= new Remote({
          frame: this,
          asker: () => this.#asker(),
          askApproval: (signal, canRemember) => this.#askApproval(signal, canRemember),
          dispatch: (event) => this.#runner.dispatch(event),
          onChange: () => this.#host.requestUpdate(),
          onError: (error) => this.#emit(errorEvent(error)),
        });
        this.#host.requestUpdate();
      },
      (error: unknown) => this.#runner.dispatch({ type: 'pageError', value: toUiError(error) }),
    );
  }

  #askApproval(signal: AbortSignal | undefined, canRemember: boolean): Promise<Choice | undefined> {
    return this.dialogs.approvePageCall(this.#asker(), this.call.input ?? {}, signal, canRemember);
  }

  /** Names the server in a prompt. If the host page left `server` out, looks the only one up. */
  async #asker(): Promise<Asker> {
    const { adapter, holder, name } = this.#settings;
    const known = this.server;
    const target =
      known || !adapter
        ? undefined
        : await findTarget(adapter, {}, { holder }).catch(() => undefined);
    return { server: known ?? target?.server ?? '', name: name.tool ?? '' };
  }

  get #isAutoCallDue(): boolean {
    const { autoCall, name } = this.#settings;
    const { status, input, partialInput, withdrawn } = this.call;
    const lacksInput = !input && !!(partialInput ?? withdrawn?.input);
    return autoCall && !!name.tool && !!this.app.target && status === 'pending' && !lacksInput;
  }

  get #appHasFocus(): boolean {
    const iframe = this.app.surface?.iframe;
    return !!iframe && (iframe.getRootNode() as ShadowRoot).activeElement === iframe;
  }

  get #hasPageFailed(): boolean {
    return this.call.status === 'failed' && !this.call.ranHere;
  }

  #abandon(reason: string): void {
    if (isUnderWay(this.call)) this.cancel(reason);
    this.dialogs.withdrawAll();
  }

  /** Skips a repeated error, since one failed tool lookup fails both the app and the tool call. */
  #report(error: McpUiError): void {
    if (this.#reported && problemOf(this.#reported) === problemOf(error)) return;
    this.#reported = error;
    void this.#nextRender().then(() => this.#emit(errorEvent(error)));
  }

  async #nextRender(): Promise<void> {
    this.#host.requestUpdate();
    if (this.#canUpdate) await this.#host.updateComplete;
  }
}
