import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { LitElement, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { McpAdapter } from '../core/adapter.js';
import type { McpUiError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { titleOf } from '../core/tool-meta.js';
import { errorView } from '../ui/error-view.js';
import { translator, type Strings, type Translate } from '../ui/strings.js';
import { baseStyles } from '../ui/styles.js';
import { ThemeController, type Scheme, type Theme } from '../ui/theme.js';
import type { CallData } from './call-state.js';
import { FrameController } from './controller.js';
import { McpDisplayModeEvent, McpReadyEvent } from './events.js';
import { DEFAULT_MAX_HEIGHT, INITIAL_HEIGHT, pixels } from './height.js';
import { whenNear } from './nearness.js';
import { PlainResult } from './plain-result.js';
import { stageView } from './stage.js';
import { frameStyles } from './styles.js';
import { TopLayer } from './top-layer.js';
import type {
  Confirm,
  DisplayMode,
  FrameHandlers,
  FrameState,
  HostContext,
  ViewState,
} from './types.js';

/**
 * Shows one tool call: its MCP App in a sandbox, or its plain result.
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
 * @fires {McpLogEvent} mcp-log - The app has logged or thrown. Has `level`, `data` and `logger`.
 * @fires {McpBlockedEvent} mcp-blocked - The policy has blocked or dropped something. Has `directive` and `uri`.
 * @fires {McpTrafficEvent} mcp-traffic - Each protocol message, for debugging. Its fields are unstable.
 * @fires {McpErrorEvent} mcp-error - The frame, its call or one of the app's requests has failed. Has `error`.
 * @fires {McpCloseEvent} mcp-close - The app is gone, after `close()` or at its own request.
 *
 * @slot loading - Replaces the loading indicator.
 * @slot error - Replaces the error message and its retry button.
 *
 * @csspart frame - The iframe.
 * @csspart surface - The wrapper that clips the iframe and draws its border.
 * @csspart toolbar - Progress and cancel during a call; title and close in fullscreen and pip.
 * @csspart consent - The strip that asks before a tool, link or download.
 * @csspart result - The plain result.
 * @csspart error - The error message.
 */
export class McpAppFrame extends LitElement {
  static override styles = [baseStyles, frameStyles];

  /** The way to the servers. It wins over `api-url` and `mcp-url`, and is compared by identity. */
  @property({ attribute: false }) adapter?: McpAdapter;
  /** Base URL of the routes that `createHandler` serves. */
  @property({ attribute: 'api-url' }) apiUrl?: string;
  /** URL of a Streamable HTTP MCP endpoint. */
  @property({ attribute: 'mcp-url' }) mcpUrl?: string;
  /** The server's id. Optional when there is only one. */
  @property() server?: string;
  /** The tool's name on its server. */
  @property() tool?: string;
  /** A `ui://` resource to show in place of the tool's own. */
  @property({ attribute: 'resource-uri' }) resourceUri?: string;
  /** Runs the tool once per call, unless a result is present. */
  @property({ type: Boolean, attribute: 'auto-call' }) autoCall?: boolean = false;
  /** Pixels. Replaces the default cap of 640, and is a ceiling on the tool's `maxHeight`. */
  @property({ attribute: 'max-height', converter: pixels }) maxHeight?: number;
  /** Pixels. Fixes the height, whatever the app reports. */
  @property({ converter: pixels }) height?: number;
  /** `auto` follows the page. */
  @property() theme?: Theme = 'auto';
  /** Where the app is shown. The app and the person change it too. */
  @property({ attribute: 'display-mode', reflect: true, useDefault: true })
  displayMode?: DisplayMode = 'inline';
  /** URL of a served `sandbox.html`. `{id}` becomes a name that is unique to the server. */
  @property({ attribute: 'sandbox-url' }) sandboxUrl?: string;
  /** Takes eval, wasm, workers and `blob:` away from the app. */
  @property({ type: Boolean, attribute: 'strict-csp' }) strictCsp?: boolean = false;
  /** Origins, separated by spaces, to which an app's declared domains are narrowed. */
  @property({ attribute: 'allow-domains' }) allowDomains?: string;
  /** Which of `camera`, `microphone`, `geolocation` and `clipboard-write` an app may have. Without it, only the last. */
  @property({ attribute: 'allow-permissions' }) allowPermissions?: string;
  /** Which tool calls need the person's consent, the frame's own and the app's. */
  @property() confirm?: Confirm = 'destructive';
  /** With `lazy`, nothing is read or run until the frame nears the viewport. */
  @property() loading?: 'eager' | 'lazy' = 'eager';
  /** Milliseconds that the app has to connect. Without it, 15,000. */
  @property({ type: Number, attribute: 'handshake-timeout' }) handshakeTimeout?: number;
  /** Laid over the context that the app gets. */
  @property({ attribute: false }) hostContext?: HostContext;
  /** What the page decides: consent, messages, model context, sampling, state, links, downloads. */
  @property({ attribute: false }) handlers?: FrameHandlers;
  /** Replacements for visible text. The keys are unstable. */
  @property({ attribute: false }) strings?: Strings;

  /** The call's arguments; JSON in the attribute. A second, different input is a new call. */
  @property({ attribute: 'tool-input' })
  set toolInput(value: Record<string, unknown> | undefined) {
    this.#assign('toolInput', value);
  }
  get toolInput(): Record<string, unknown> | undefined {
    return this.#frame.calls.read('toolInput');
  }

  /** The arguments so far, while a model is still writing them. */
  @property({ attribute: false })
  set toolInputPartial(value: Record<string, unknown> | undefined) {
    this.#assign('toolInputPartial', value);
  }
  get toolInputPartial(): Record<string, unknown> | undefined {
    return this.#frame.calls.read('toolInputPartial');
  }

  /** The call's result, from the page or from `call()`. */
  @property({ attribute: false })
  set toolResult(value: CallToolResult | undefined) {
    this.#assign('toolResult', value);
  }
  get toolResult(): CallToolResult | undefined {
    return this.#frame.calls.read('toolResult');
  }

  /** Why the call was cancelled. */
  @property({ attribute: false })
  set toolCancelled(value: string | undefined) {
    this.#assign('toolCancelled', value);
  }
  get toolCancelled(): string | undefined {
    return this.#frame.calls.read('toolCancelled');
  }

  /** The state that the app last saved, which it gets back when it starts. */
  @property({ attribute: false })
  set viewState(value: ViewState | undefined) {
    this.#assign('viewState', value);
  }
  get viewState(): ViewState | undefined {
    return this.#frame.calls.read('viewState');
  }

  /** `idle`, `loading`, `ready`, `error` or `closed`. */
  get state(): FrameState {
    return this.#frame.state;
  }

  /** What the frame shows while its state is `error`. */
  get error(): McpUiError | undefined {
    return this.#frame.error;
  }

  readonly #frame: FrameController = new FrameController(this, {
    isNear: () => this.#isNear,
    look: () => ({
      scheme: this.#scheme ?? 'light',
      revision: this.#theme.revision,
      title: this.#title,
    }),
    setDisplayMode: (mode) => (this.displayMode = mode),
  });
  readonly #theme = new ThemeController(this, () => this.#isNear);
  readonly #topLayer = new TopLayer(() => (this.displayMode = 'inline'));
  #seen = false;
  #stopWatching: (() => void) | undefined;
  #plain: PlainResult | undefined;
  #shownMode: DisplayMode = 'inline';
  #announced: unknown;

  /** Runs the tool and shows the call. Rejects with an `McpUiError`, or an `AbortError` if cancelled. */
  call(args?: Record<string, unknown>): Promise<CallToolResult> {
    return this.#frame.call(args);
  }

  /** Cancels the call that `call()` or `auto-call` has started. */
  cancel(): void {
    this.#frame.cancel('The user cancelled the call.');
  }

  /** Lets the app save its work for up to two seconds, then removes it. */
  close(): Promise<void> {
    return this.#frame.close();
  }

  /** Reads the app anew and restarts it with the same input and result. The tool does not run. */
  reload(): void {
    this.#frame.reload();
  }

  /** The tools that the running app itself offers. */
  async listAppTools(): Promise<Tool[]> {
    return this.#frame.connection.listTools();
  }

  /** Calls one of the app's own tools. */
  async callAppTool(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    return this.#frame.connection.callTool(name, args);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#frame.connected();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopWatching?.();
    this.#stopWatching = undefined;
    this.#topLayer.lower();
    this.#frame.disconnected();
  }

  /**
   * With this, `moveBefore()` keeps the app running.
   * @internal
   */
  connectedMoveCallback(): void {
    this.#theme.hostDisconnected();
    this.requestUpdate();
  }

  protected override willUpdate(): void {
    if (this.#isNear) this.#seen ||= this.isConnected;
    else if (this.isConnected) {
      this.#stopWatching ??= whenNear(this, () => {
        this.#seen = true;
        this.requestUpdate();
      });
    }
    this.#frame.sync();
    // With no app left to show there, the next one must not open over the page unasked.
    const gone = this.#frame.view?.error || this.state === 'closed';
    if (gone && this.#shownMode !== 'inline') this.displayMode = 'inline';
  }

  protected override updated(): void {
    const { state, view } = this.#frame;
    if (this.getAttribute('state') !== state) this.setAttribute('state', state);
    const mode = this.#mode;
    const stage = this.renderRoot.querySelector<HTMLElement>('.stage');
    if (mode === 'inline' || !stage || !this.isConnected) this.#topLayer.lower();
    else this.#topLayer.raise(stage, stage.querySelector('.exit'));
    view?.session?.update();

    if (mode !== this.#shownMode)
      this.dispatchEvent(new McpDisplayModeEvent((this.#shownMode = mode)));
    const shown =
      state === 'ready' &&
      (view?.session?.connection ?? (view?.target?.uri ? undefined : this.#frame.calls.call));
    if (shown && shown !== this.#announced && !this.#frame.retiring) {
      this.#announced = shown;
      this.dispatchEvent(new McpReadyEvent(!!view?.session));
    }
  }

  protected override render(): TemplateResult {
    if (!this.#isNear) {
      return html`<div class="root placeholder" .style=${`height:${this.#waitingHeight}px`}></div>`;
    }
    const t = this.#t;
    const { state, error, calls, hasApp } = this.#frame;
    const { toolResult, toolCancelled } = calls.call;
    const retry = calls.fault ? undefined : (): void => this.#frame.retry();
    // Apps tend to wait for data that a failed call never brings, so its message is shown too.
    const plain = toolResult && (toolResult.isError || (!hasApp && state !== 'loading'));
    if (!plain) this.#plain = undefined;
    else if (this.#plain?.result !== toolResult) {
      this.#plain = new PlainResult(toolResult, () => this.requestUpdate());
    }
    const status =
      state === 'loading'
        ? t('loadingApp')
        : toolResult
          ? t('finished', { tool: this.#toolName })
          : '';

    return html`<div class="root" data-scheme=${this.#scheme ?? nothing}>
      ${error && state === 'error' ? html`<slot name="error">${errorView(error, t, retry)}</slot>` : nothing}
      ${stageView(this, this.#frame, {
        mode: this.#mode,
        title: this.#title,
        toolName: this.#toolName,
        waitingHeight: this.#waitingHeight,
        t,
      })}
      ${
        state === 'closed'
          ? html`<p class="note muted">
              ${t('closed')} <button class="button" @click=${this.reload}>${t('reopen')}</button>
            </p>`
          : toolCancelled !== undefined && !toolResult && !error
            ? html`<p class="note muted">${t('cancelled')}</p>`
            : nothing
      }
      ${this.#plain?.render(t)}
      <span class="unseen" role="status">${status}</span>
    </div>`;
  }

  #assign(key: keyof CallData, value: unknown): void {
    this.#frame.calls.assign(key, value);
    this.requestUpdate();
  }

  get #t(): Translate {
    return translator(this.strings);
  }

  get #isNear(): boolean {
    return this.#seen || this.loading !== 'lazy';
  }

  get #mode(): DisplayMode {
    const { displayMode } = this;
    const floats = displayMode === 'fullscreen' || displayMode === 'pip';
    return floats && this.#frame.hasApp ? displayMode : 'inline';
  }

  get #scheme(): Scheme | undefined {
    const given = this.hostContext?.theme;
    const chosen = this.theme === 'light' || this.theme === 'dark';
    return !chosen && (given === 'light' || given === 'dark') ? given : this.#theme.scheme;
  }

  get #waitingHeight(): number {
    return (
      pixels(this.height) ?? Math.min(INITIAL_HEIGHT, pixels(this.maxHeight) ?? DEFAULT_MAX_HEIGHT)
    );
  }

  get #toolName(): string {
    const tool = this.#frame.view?.target?.tool;
    return oneLine((tool && titleOf(tool)) || this.tool || this.resourceUri || '', 80);
  }

  get #title(): string {
    return this.#t('appTitle', { tool: this.#toolName });
  }
}
