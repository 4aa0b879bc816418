import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { LitElement, css } from 'lit';
import { property } from 'lit/decorators.js';
import type { McpAdapter } from '../core/adapter.js';
import type { McpUiError } from '../core/errors.js';
import type { Strings } from '../ui/strings.js';
import type { Theme } from '../ui/theme.js';
import { ViewLoader } from '../ui/view-loader.js';
import type { CallData } from './call-state.js';
import type { FrameController } from './controller.js';
import { INITIAL_HEIGHT, pixels } from './height.js';
import type {
  Confirm,
  DisplayMode,
  FrameHandlers,
  FrameState,
  HostContext,
  ViewState,
} from './types.js';
import type { FrameView } from './view.js';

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
  /** Keeps the frame's room until its view has loaded. */
  static override styles = css`
    :host {
      display: block;
      min-block-size: ${INITIAL_HEIGHT + 2}px;
    }
  `;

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
    return this.#read('toolInput');
  }

  /** The arguments so far, while a model is still writing them. */
  @property({ attribute: false })
  set toolInputPartial(value: Record<string, unknown> | undefined) {
    this.#assign('toolInputPartial', value);
  }
  get toolInputPartial(): Record<string, unknown> | undefined {
    return this.#read('toolInputPartial');
  }

  /** The call's result, from the page or from `call()`. */
  @property({ attribute: false })
  set toolResult(value: CallToolResult | undefined) {
    this.#assign('toolResult', value);
  }
  get toolResult(): CallToolResult | undefined {
    return this.#read('toolResult');
  }

  /** Why the call was cancelled. */
  @property({ attribute: false })
  set toolCancelled(value: string | undefined) {
    this.#assign('toolCancelled', value);
  }
  get toolCancelled(): string | undefined {
    return this.#read('toolCancelled');
  }

  /** The state that the app last saved, which it gets back when it starts. */
  @property({ attribute: false })
  set viewState(value: ViewState | undefined) {
    this.#assign('viewState', value);
  }
  get viewState(): ViewState | undefined {
    return this.#read('viewState');
  }

  /** `idle`, `loading`, `ready`, `error` or `closed`. */
  get state(): FrameState {
    return this.#loader.view?.frame.state ?? (this.#loader.error ? 'error' : 'idle');
  }

  /** What the frame shows while its state is `error`. */
  get error(): McpUiError | undefined {
    return this.#loader.view?.frame.error ?? this.#loader.error;
  }

  /** What was assigned before the view had loaded. */
  readonly #early: CallData = {};
  readonly #loader: ViewLoader<typeof import('./view.js'), FrameView> = new ViewLoader(
    this,
    () => import('./view.js'),
    ({ FrameView }) => new FrameView(this, this.#early),
  );

  /** Runs the tool and shows the call. Rejects with an `McpUiError`, or an `AbortError` if cancelled. */
  call(args?: Record<string, unknown>): Promise<CallToolResult> {
    return this.#run((frame) => frame.call(args));
  }

  /** Cancels the call that `call()` or `auto-call` has started. */
  cancel(): void {
    this.#run((frame) => frame.cancel('The user cancelled the call.')).catch(() => {});
  }

  /** Lets the app save its work for up to two seconds, then removes it. */
  close(): Promise<void> {
    return this.#run((frame) => frame.close());
  }

  /** Reads the app anew and restarts it with the same input and result. The tool does not run. */
  reload(): void {
    this.#run((frame) => frame.reload()).catch(() => {});
  }

  /** The tools that the running app itself offers. */
  listAppTools(): Promise<Tool[]> {
    return this.#run((frame) => frame.connection.listTools());
  }

  /** Calls one of the app's own tools. */
  callAppTool(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    return this.#run((frame) => frame.connection.callTool(name, args));
  }

  protected override async scheduleUpdate(): Promise<void> {
    if (!this.hasUpdated) await this.#loader.prepare();
    super.scheduleUpdate();
  }

  protected override render(): unknown {
    return this.#loader.render();
  }

  protected override updated(): void {
    if (this.#loader.error) this.setAttribute('state', 'error');
  }

  /** Methods take effect in the order of their calls, also while the view is still loading. */
  async #run<T>(action: (frame: FrameController) => T | Promise<T>): Promise<T> {
    return action((this.#loader.view ?? (await this.#loader.load())).frame);
  }

  #read<Key extends keyof CallData>(key: Key): CallData[Key] {
    return this.#loader.view ? this.#loader.view.frame.calls.read(key) : this.#early[key];
  }

  #assign<Key extends keyof CallData>(key: Key, value: CallData[Key]): void {
    if (this.#loader.view) this.#loader.view.frame.calls.assign(key, value);
    else this.#early[key] = value;
    this.requestUpdate();
  }
}
