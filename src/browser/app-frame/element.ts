import type {
  CallToolResult,
  ElicitRequest,
  ElicitResult,
  Progress,
  Tool,
} from '@modelcontextprotocol/client';
import { html, type CSSResultGroup, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { KIT_INFO, type McpAdapter } from '../../core/adapter.js';
import { propsOf, type Card, type Ticket } from '../../core/call/card.js';
import type { ToolQuestion } from '../../core/call/input.js';
import type { ViewState } from '../../core/call/state.js';
import { controlOf } from '../../core/control.js';
import { isEffect } from '../../core/effect.js';
import { McpUiError, type CallEffect } from '../../core/errors.js';
import { asString } from '../../core/util/json.js';
import { adapterOf, connectionSettingsOf } from '../ui/adapter-source.js';
import { AdapterUse } from '../ui/adapter-use.js';
import { flag, jsonAttribute } from '../ui/attributes.js';
import { FocusKeeper } from '../ui/focus-keeper.js';
import type { Column } from '../ui/result/rendition.js';
import { resultStyles } from '../ui/result/styles.js';
import { SetupHint } from '../ui/setup-hint.js';
import { translator } from '../ui/strings.js';
import { baseStyles } from '../ui/styles.js';
import { PageTheme, asScheme, type Scheme } from '../ui/theme.js';
import { UserState, type UserHost } from '../ui/user-state.js';
import type { AppConnection } from './app/bridge/connection.js';
import { pageContext } from './app/host-context.js';
import { ClientElement } from './client-element.js';
import { FrameController } from './controller.js';
import { McpDisplayModeEvent } from './events.js';
import { pixels, waitingHeight } from './height.js';
import { Nearness } from './nearness.js';
import { reserveRoom } from './reserved-room.js';
import type { FrameSettings, RunSeries } from './settings.js';
import { frameStyles } from './styles.js';
import { DISPLAY_MODES, type DisplayMode, type FrameState, type HostContext } from './types.js';
import { FrameView } from './views/frame-view.js';
import { TopLayer } from './views/top-layer.js';

const UNLOAD_RETRY_MS = 500;

/** The state that is replaced when the signed-in user changes. */
interface FrameUser {
  frame: FrameController;
  view: FrameView;
}

/**
 * Shows one tool call: its MCP App in a sandbox, or its plain result.
 *
 * @example
 * ```html
 * <mcp-app-frame api-url="/api/mcp" tool="get-weather" tool-input='{"city":"Oslo"}' auto-call>
 * </mcp-app-frame>
 * ```
 *
 * @tag mcp-app-frame
 *
 * @attr {FrameState} state - Read-only: `idle`, `loading`, `ready`, `error` or `closed`.
 *
 * @fires {McpReadyEvent} mcp-ready - The app has connected, or a plain result is shown. Has `hasApp`.
 * @fires {McpResizeEvent} mcp-resize - The app's height has changed. Has `height`.
 * @fires {McpDisplayModeEvent} mcp-display-mode - The display mode has changed. Has `mode`.
 * @fires {McpToolCallEvent} mcp-tool-call - A call goes out, for the frame or its app. Has `server`, `name`, `arguments` and `caller`.
 * @fires {McpToolResultEvent} mcp-tool-result - Such a call has returned. Has the same fields, and `result`.
 * @fires {McpRowSelectEvent} mcp-row-select - With `selectable`: the user has picked a row. Has `row`.
 * @fires {McpLogEvent} mcp-log - The app has logged or thrown, or a plain result breaks its `outputSchema`. Has `level`, `data` and `logger`.
 * @fires {McpBlockedEvent} mcp-blocked - The sandbox has blocked a request, or refused something that the app declared. Has `directive` and `uri`.
 * @fires {McpAppToolsChangeEvent} mcp-app-tools-change - The app's own tools have changed. Call `listAppTools()` again.
 * @fires {McpTrafficEvent} mcp-traffic - Each protocol message, for debugging. Its fields are unstable.
 * @fires {McpErrorEvent} mcp-error - The frame, its call or one of the app's requests has failed. Has `error`.
 * @fires {McpCloseEvent} mcp-close - The app is gone, after `close()` or at its own request.
 *
 * @slot loading - Replaces the loading indicator.
 * @slot error - Replaces the error message and its retry button.
 *
 * @csspart frame - The iframe.
 * @csspart header - The card's first line, with the `header` attribute.
 * @csspart surface - The wrapper that clips the iframe and draws its border.
 * @csspart toolbar - Progress and cancel during a call; title and close in fullscreen and pip.
 * @csspart consent - The strip that asks before a tool, link or download.
 * @csspart result - The plain result.
 * @csspart table - A table of records in the plain result.
 * @csspart error - The error message.
 * @csspart question - A server's question to the user.
 * @csspart field - One field of a question, with its label and its help.
 * @csspart label - A field's label.
 * @csspart input - A field's input, text area, menu or checkbox.
 * @csspart help - A description or examples under a field.
 * @csspart accept - The question's main button.
 * @csspart notice - Says that a request of the running app has failed or was refused.
 * @csspart run - The button that runs an `auto-call` tool again, after the user has changed.
 * @csspart sign-in - The button that starts a sign-in.
 * @csspart sign-out - The button that ends it.
 */
export class McpAppFrame extends ClientElement {
  protected static override kitStyles = [baseStyles, resultStyles, frameStyles];
  static override styles: CSSResultGroup = this.kitStyles;

  /** URL of a snapshot, whose recorded calls are played. With an adapter or another URL, calls go there. */
  @property({ attribute: 'snapshot-url' }) snapshotUrl?: string;
  /** The server's id. Optional when there is only one. */
  @property() server?: string;
  /** The tool's name on its server. */
  @property() tool?: string;
  /** A `ui://` resource to show in place of the tool's own. `none` says that there is no app, so a result shows with no request. */
  @property({ attribute: 'resource-uri' }) resourceUri?: string;
  /** Runs the tool by itself, once for each call. It does not if `toolResult` is set. */
  @property({ type: Boolean, attribute: 'auto-call', converter: flag }) autoCall?: boolean = false;
  /** The most that the app may grow to, in pixels. Without it, that is the tool's own `maxHeight`, or 640. */
  @property({ attribute: 'max-height', converter: pixels }) maxHeight?: number;
  /** A fixed height in pixels, whatever the app reports. */
  @property({ converter: pixels }) height?: number;
  /** The app's height until its first report, in pixels. Store it from `mcp-resize`, so that a restored chat does not jump. */
  @property({ attribute: 'initial-height', converter: pixels }) initialHeight?: number;
  /** Where the app is shown. The app and the user change it too. */
  @property({ attribute: 'display-mode', reflect: true, useDefault: true })
  displayMode?: DisplayMode = 'inline';
  /** With `lazy`, nothing is read or run until the frame nears the viewport. With `auto`, the app is also unloaded while it is far away. */
  @property() loading?: 'eager' | 'lazy' | 'auto' = 'eager';
  /** Draws the frame as a card, with the tool's title, its server, the call's status and its arguments. */
  @property({ type: Boolean, converter: flag }) header?: boolean = false;
  /** The columns of a result's main table, each as `{ key, title, format }`. Without `format`, they can be JSON in the attribute. */
  @property({ converter: jsonAttribute }) columns?: Column[];
  /** Lets the user pick a row of a result's main table. */
  @property({ type: Boolean, converter: flag }) selectable?: boolean = false;
  /** While this is set, the frame asks the user to approve the page's call. The answer goes to `handlers.answerApproval`. */
  @property({ attribute: 'approval-id' }) approvalId?: string;
  /** With `approval-id`: also offers "Always allow", which the page or its backend must remember. */
  @property({ type: Boolean, attribute: 'offers-always', converter: flag }) offersAlways?: boolean =
    false;
  /** A server's question during a call that your backend runs. The frame asks it, and sends the answer to the handler. */
  @property({ attribute: false }) toolQuestion?: ToolQuestion;
  /** The tool's title, for a frame that does not look its tool up. */
  @property({ attribute: 'tool-title' }) toolTitle?: string;
  /** The server's title, which is shown in place of its id. */
  @property({ attribute: 'server-title' }) serverTitle?: string;
  /** Set by `card` and `cardProps`. With it, the frame asks the handler how an unfinished call has ended. */
  @property({ attribute: false }) toolTicket?: Ticket;
  /** Whether the page's call ran, which is shown after `toolCancelled`. Without that, `not-sent` shows the call as waiting. */
  @property({ attribute: 'tool-effect' }) toolEffect?: CallEffect;
  /** How long the app has to connect, in milliseconds. The default is 15,000. */
  @property({ type: Number, attribute: 'handshake-timeout' }) handshakeTimeout?: number;
  /** Fields that replace those of the context which the app gets, such as `locale`. */
  @property({ attribute: false }) hostContext?: HostContext;

  /** @internal Set by a form, which makes a new frame for each run. */
  series?: RunSeries;

  /** A model's call, from `modelTools`. It sets the tool, the server and all that the frame shows of the call. */
  @property({ attribute: false })
  set card(card: Card | undefined) {
    if (card ?? this.#card) Object.assign(this, propsOf(card ?? { version: 1 }));
    this.#card = card;
  }
  get card(): Card | undefined {
    return this.#card;
  }

  /** The call's arguments, as JSON in the attribute. Changing them starts a new call. */
  @property({ attribute: 'tool-input' })
  set toolInput(value: Record<string, unknown> | undefined) {
    this.removeAttribute('toolinput');
    this.#frame.assign('input', value);
  }
  get toolInput(): Record<string, unknown> | undefined {
    return this.#frame.read('input');
  }

  /** The arguments so far, while a model is still writing them. */
  @property({ attribute: false })
  set toolInputPartial(value: Record<string, unknown> | undefined) {
    this.#frame.assign('partialInput', value);
  }
  get toolInputPartial(): Record<string, unknown> | undefined {
    return this.#frame.read('partialInput');
  }

  /** The call's result, from the page or from `call()`. */
  @property({ attribute: false })
  set toolResult(value: CallToolResult | undefined) {
    this.removeAttribute('toolresult');
    this.#frame.assign('result', value);
  }
  get toolResult(): CallToolResult | undefined {
    return this.#frame.read('result');
  }

  /** Why the call was cancelled. Setting it also cancels the frame's own call. */
  @property({ attribute: false })
  set toolCancelled(value: string | undefined) {
    this.#frame.assign('cancelReason', value);
  }
  get toolCancelled(): string | undefined {
    return this.#frame.read('cancelReason');
  }

  /** Why the page's own call failed, as text or an `Error`. Clear it when you try again. */
  @property({ attribute: false })
  set toolError(value: string | Error | undefined) {
    this.#frame.assign('pageError', value);
  }
  get toolError(): string | Error | undefined {
    return this.#frame.read('pageError')?.cause as string | Error | undefined;
  }

  /** MCP's progress, for the page's own call. */
  @property({ attribute: false })
  set toolProgress(value: Progress | undefined) {
    this.#frame.assign('pageProgress', value);
  }
  get toolProgress(): Progress | undefined {
    return this.#frame.read('pageProgress');
  }

  /** The state that the app last saved, which it gets back when it starts. */
  @property({ attribute: false })
  set viewState(value: ViewState | undefined) {
    this.#frame.assign('viewState', value);
  }
  get viewState(): ViewState | undefined {
    return this.#frame.read('viewState');
  }

  /** `idle`, `loading`, `ready`, `error` or `closed`. */
  get state(): FrameState {
    return this.#frame.state;
  }

  /** What the frame shows while its state is `error`. */
  get error(): McpUiError | undefined {
    return this.#frame.error;
  }

  /** Whether the tool of the frame's own call has run: `not-sent`, `may-have-run`, `ended` or `cancelled`. */
  get effect(): CallEffect | undefined {
    const { effect } = this.#frame.call;
    return effect === 'cancelling' ? 'may-have-run' : effect;
  }

  readonly #hint = new SetupHint(this);
  readonly #user: UserState<FrameUser> = new UserState(this, {
    create: (host, last) => this.#createUser(host, last),
    onUserChange: () => (this.displayMode = 'inline'),
    onSignIn({ frame, view }) {
      view.signIn.noteSignIn();
      frame.resume();
    },
  });
  readonly #adapterUse = new AdapterUse(this);
  readonly #nearness = new Nearness(this);
  readonly #pageTheme = new PageTheme(this);
  readonly #topLayer = new TopLayer(this, () => (this.displayMode = 'inline'));
  #card: Card | undefined;
  #shownMode: DisplayMode = 'inline';
  #unloadTimer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    super();
    // A controller, so that a subclass can override `willUpdate` or `updated` without calling ours.
    this.addController({
      hostUpdate: () => this.#beforeRender(),
      hostUpdated: () => this.#afterRender(),
    });
    reserveRoom(this, () => waitingHeight(this.#heights));
    // Added last, so that it acts only if leaving fullscreen has not already placed the focus.
    new FocusKeeper(this, '.root, .exit');
  }

  /** Runs the tool and shows the call. Rejects with an `McpUiError`, or an `AbortError` if cancelled. */
  call(args?: Record<string, unknown>): Promise<CallToolResult> {
    return this.#withProperties().run(args);
  }

  /** Cancels the call that `call()` or `auto-call` has started. */
  cancel(): void {
    this.#withProperties().cancel('The user cancelled the call.');
  }

  /** Asks the user to approve a call that the page runs. It resolves with `false` if they deny it, or if the input changes first. */
  async requestApproval(options: { signal?: AbortSignal } = {}): Promise<boolean> {
    return this.#withProperties().requestApproval(options.signal);
  }

  /** Shows a server's question for a call that the page runs, and resolves with the user's answer. */
  elicit(
    params: ElicitRequest['params'],
    options: { signal?: AbortSignal } = {},
  ): Promise<ElicitResult> {
    return this.#withProperties().elicit(params, options.signal);
  }

  /** Lets the app save its work for up to two seconds, then removes it. */
  close(): Promise<void> {
    return this.#withProperties().close();
  }

  /** Reads the app again and restarts it with the same input and result. The tool does not run. */
  reload(): void {
    this.#withProperties().reload();
  }

  /** The tools that the running app itself offers. */
  async listAppTools(): Promise<Tool[]> {
    return this.#connection.listTools();
  }

  /** Calls one of the app's own tools. */
  async callAppTool(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    return this.#connection.callTool(name, args);
  }

  protected override render(): TemplateResult {
    const scheme = this.#scheme;
    const user = this.#user.current;
    const content = user.view.render({
      frame: this.#frame,
      mode: this.#mode,
      scheme,
      needsBackdrop: scheme !== (this.#pageTheme.scheme ?? scheme),
      hasHeader: !!this.header,
      columns: this.columns,
      isSelectable: !!this.selectable,
      offersSignOut: !!this.auth,
      onRetry: () => this.#withProperties().retry(),
      onCancel: () => this.cancel(),
      onReopen: () => this.reload(),
      onExit: () => (this.displayMode = 'inline'),
    });
    return html`${keyed(user, content)}`;
  }

  #createUser(host: UserHost, last: FrameUser | undefined): FrameUser {
    const onDisplayMode = (mode: DisplayMode): void => void (this.displayMode = mode);
    return {
      frame: new FrameController(host, onDisplayMode, last && this.#withProperties()),
      view: new FrameView(this, this.#hint),
    };
  }

  #beforeRender(): void {
    this.#nearness.watch(this.loading);
    const frame = this.#withProperties();
    if (!this.#isNear) this.#unloadWhenUnused();
    frame.advance();
    if (this.#isNear || frame.app.phase === 'plain') this.#pageTheme.watch();
    // Leave fullscreen or pip when the app has gone, or the next app would open there unasked.
    const isGone = ['plain', 'failed', 'closed'].includes(frame.app.phase);
    if (isGone && this.#shownMode !== 'inline') this.displayMode = 'inline';
  }

  #unloadWhenUnused(): void {
    clearTimeout(this.#unloadTimer);
    const { app, isInUse } = this.#frame;
    if (!app.surface?.iframe || app.isRetiring) return;
    if (!isInUse && this.#mode === 'inline' && !this.shadowRoot?.activeElement)
      return this.#frame.unload();
    // Check again later, since neither the end of a request nor a loss of focus causes a render.
    this.#unloadTimer = setTimeout(() => this.requestUpdate(), UNLOAD_RETRY_MS);
  }

  #afterRender(): void {
    if (this.getAttribute('state') !== this.state) this.setAttribute('state', this.state);
    const mode = this.#mode;
    const stage = this.renderRoot.querySelector<HTMLElement>('.stage');
    if (mode !== 'inline' && stage && this.isConnected) this.#topLayer.raise(stage, mode);
    else this.#topLayer.lower();
    if (mode !== this.#shownMode) {
      this.#shownMode = mode;
      this.dispatchEvent(new McpDisplayModeEvent(mode));
    }
    this.#frame.afterRender();
  }

  /** Hands the controller every property that has been set so far, and returns it. */
  #withProperties(): FrameController {
    const adapter = adapterOf(this);
    this.#user.follow(adapter);
    this.#adapterUse.hold(adapter, connectionSettingsOf(this));
    this.#frame.apply(this.#settingsFor(adapter));
    return this.#frame;
  }

  get #frame(): FrameController {
    return this.#user.current.frame;
  }

  #settingsFor(adapter: McpAdapter | undefined): FrameSettings {
    return {
      adapter,
      holder: this.#adapterUse.holder,
      name: {
        server: this.server || undefined,
        tool: this.tool || undefined,
        resourceUri: this.resourceUri || undefined,
      },
      autoCall: !!this.autoCall && !this.#awaitsHydration,
      // A snapshot only replays recorded results, so there is nothing to confirm.
      confirm: controlOf(adapter)?.isStatic ? 'never' : this.confirm,
      approvalId: (this.isConnected && this.approvalId) || undefined,
      question: (this.isConnected && this.toolQuestion) || undefined,
      offersAlways: !!this.offersAlways,
      ticket: (this.isConnected && this.toolTicket) || undefined,
      title: asString(this.toolTitle),
      serverTitle: asString(this.serverTitle),
      effect: isEffect(this.toolEffect) ? this.toolEffect : undefined,
      handlers: this.handlers ?? {},
      series: this.series,
      canSaveViewState: this.loading === 'auto' || !!this.handlers?.saveViewState,
      sandbox: {
        sandboxUrl: this.sandboxUrl || undefined,
        strictCsp: !!this.strictCsp,
        allowDomains: this.allowDomains ?? undefined,
        allowPermissions: this.allowPermissions ?? undefined,
      },
      handshakeTimeout: pixels(this.handshakeTimeout),
      ...this.#heights,
      displayMode: this.#wantedMode,
      hostContext: this.hostContext,
      hostInfo: { ...KIT_INFO, ...this.hostInfo },
      t: translator(this.strings),
      environment: {
        document: this.ownerDocument,
        isConnected: this.isConnected,
        isNear: this.#isNear,
        scheme: () => this.#scheme ?? 'light',
        pageContext: () => this.#pageTheme.read(pageContext),
      },
    };
  }

  /** Svelte 5's SSR writes `toolinput="[object Object]"`, and sets the property on hydration. */
  get #awaitsHydration(): boolean {
    return this.hasAttribute('toolinput') || this.hasAttribute('toolresult');
  }

  get #heights(): Pick<FrameSettings, 'height' | 'initialHeight' | 'maxHeight'> {
    return {
      height: pixels(this.height),
      initialHeight: pixels(this.initialHeight),
      maxHeight: pixels(this.maxHeight),
    };
  }

  get #isNear(): boolean {
    // A frame with an open prompt stays loaded, so that the prompt is there when the user returns.
    return this.#nearness.isNear(this.loading) || this.#frame.dialogs.isOpen;
  }

  get #scheme(): Scheme | undefined {
    return asScheme(this.theme) ?? asScheme(this.hostContext?.theme) ?? this.#pageTheme.scheme;
  }

  get #wantedMode(): DisplayMode {
    return DISPLAY_MODES.find((mode) => mode === this.displayMode) ?? 'inline';
  }

  /** Only an app can be in fullscreen or pip. A plain result is always inline. */
  get #mode(): DisplayMode {
    return this.#frame.app.isPresent ? this.#wantedMode : 'inline';
  }

  get #connection(): AppConnection {
    const { connection } = this.#frame.app;
    if (connection) return connection;
    throw new McpUiError('unknown-tool', 'No app is running in this frame. Wait for mcp-ready.');
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-app-frame': McpAppFrame;
  }
}
