// The only file that imports run-time code from the ext-apps SDK. It is loaded on demand.
import '../../../../mcp/client/no-eval.js';
import type { CallToolResult, Tool, Transport } from '@modelcontextprotocol/client';
import {
  AppBridge,
  McpUiHostContextSchema,
  type McpUiHostCapabilities,
  type McpUiHostContext,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import { KIT_INFO } from '../../../../core/adapter.js';
import { AdapterCache } from '../../../../core/cache/adapter-cache.js';
import { endReasonOf, type CallData } from '../../../../core/call/state.js';
import { McpUiError, messageOf } from '../../../../core/errors.js';
import { MAX_VIEW_STATE_BYTES } from '../../../../core/limits.js';
import { collectPages } from '../../../../core/paging.js';
import { plainCopy, sameJson, type JsonObject } from '../../../../core/util/json.js';
import { windowOf } from '../../../ui/window.js';
import { McpAppToolsChangeEvent, McpLogEvent } from '../../events.js';
import type { FromPrelude } from '../sandbox/messages.js';
import type { AppHost } from './app-host.js';
import { AppRequests } from './requests.js';
import { deliverResult } from './structured-content.js';
import { RelayTransport } from './transport.js';

const APP_TOOL_TIMEOUT_MS = 30_000;
/** One partial input for the app to work on, and the next one on its way. */
const MAX_UNREAD_PARTIALS = 2;
const CONTENT = { text: {}, image: {}, audio: {}, resource: {}, resourceLink: {} };

/**
 * The MCP Apps protocol with one document of an app. The `AppBridge` of ext-apps 2.2 sends messages
 * in any order, so this class keeps the specified one: handshake, input, result.
 */
export class AppConnection {
  static #rehearsed = false;

  /**
   * ext-apps 2.2 builds its schemas on first use, which would hold up the first handshake. This
   * runs a dummy handshake while that app is still loading, and takes about 5% off a cold load.
   */
  static rehearse(hostContext: McpUiHostContext): void {
    if (AppConnection.#rehearsed) return;
    AppConnection.#rehearsed = true;
    const ignore = async (): Promise<void> => {};
    const transport: Transport = { start: ignore, send: ignore, close: ignore };
    void new AppBridge(null, KIT_INFO, {}, { hostContext }).connect(transport);
    const params = { protocolVersion: '', appInfo: KIT_INFO, appCapabilities: {} };
    transport.onmessage?.({ jsonrpc: '2.0', id: 0, method: 'ui/initialize', params });
  }

  ready = false;

  readonly #host: AppHost;
  readonly #capabilities: McpUiHostCapabilities = {};
  readonly #bridge: AppBridge;
  readonly #transport: RelayTransport;
  readonly #requests: AppRequests;
  readonly #unsubscribe: () => void;
  /** What the app's current document has been sent about the tool call. */
  #sent: { -readonly [Key in keyof CallData]: CallData[Key] } = {};
  #context: { raw: McpUiHostContext; valid: McpUiHostContext } | undefined;
  #gesture = false;
  /** How many more partial inputs the app may be sent before it has read one. */
  #partialCredit = MAX_UNREAD_PARTIALS;

  constructor(host: AppHost) {
    this.#host = host;
    const bridge = (this.#bridge = new AppBridge(
      null,
      host.frame.settings.hostInfo,
      this.#capabilities,
    ));
    this.#transport = new RelayTransport(
      host,
      () => this.ready,
      () => this.#prepareHandshake(),
    );
    this.#requests = new AppRequests(bridge, host, () => this.#gesture);

    bridge.onerror = () => this.#transport.markUnread();
    bridge.oninitialized = () => {
      if (this.ready || !bridge.getAppVersion()) return;
      this.ready = true;
      this.update();
      host.onReady();
    };
    bridge.onsizechange = ({ height }) => host.onHeight(height);
    bridge.onrequestteardown = () => host.onCloseRequest();
    bridge.onloggingmessage = ({ level, data, logger }) =>
      host.emit(new McpLogEvent(level, data, logger));
    bridge.setNotificationHandler('notifications/tools/list_changed', () =>
      host.emit(new McpAppToolsChangeEvent()),
    );
    this.#unsubscribe = AdapterCache.of(host.target.adapter).changes.subscribe(
      ({ server, kind }) => {
        if (server !== host.target.server || !this.ready) return;
        if (kind === 'tools') void bridge.sendToolListChanged();
        if (kind === 'resources') void bridge.sendResourceListChanged();
      },
    );
    void bridge.connect(this.#transport);
  }

  /**
   * The protocol cannot correct a tool input, or send view state after the handshake. So an app
   * must restart if it was sent `{}` because the result came before the input, or if the host page
   * has since changed or removed its input or view state.
   */
  get isOutdated(): boolean {
    const { input = {}, viewState, appSavedState } = this.#host.call() ?? {};
    const sent = this.#sent;
    if (sent.input && !sameJson(input, sent.input)) return true;
    return !appSavedState && !sameJson(viewState ?? null, sent.viewState ?? null);
  }

  get isBusy(): boolean {
    return this.#requests.isBusy;
  }

  receive(json: string, gesture: boolean): void {
    // An app on the relay's origin could forge `gesture`, so check our own user activation too.
    const { navigator } = windowOf(this.#host.frame.settings.environment.document);
    this.#gesture = gesture && (navigator.userActivation?.isActive ?? false);
    this.#transport.receive(json);
  }

  handleClick(click: Extract<FromPrelude, { type: 'link' | 'file' }>): void {
    this.#requests.handleClick(click);
  }

  /** The app has read a partial input, so it can be sent the newest. */
  handleReceipt(): void {
    this.#partialCredit++;
    this.update();
  }

  /** Tells the app whatever it does not know yet, in the order that the protocol sets. */
  update(call = this.#host.call()): void {
    if (!this.ready || !call) return;
    const bridge = this.#bridge;
    const sent = this.#sent;
    const { partialInput, result } = call;
    const cancelReason = endReasonOf(call);
    const input = call.input ?? (result && {});
    bridge.setHostContext(this.#validContext());
    if (!sent.input) {
      if (input) void bridge.sendToolInput({ arguments: (sent.input = input) });
      else if (partialInput && partialInput !== sent.partialInput && this.#partialCredit > 0) {
        this.#partialCredit--;
        void bridge.sendToolInputPartial({ arguments: (sent.partialInput = partialInput) });
      }
    }
    if (result && !sameJson(result, sent.result)) {
      void deliverResult(bridge, (sent.result = result), (shaped) => {
        if (this.ready && this.#sent.result === result) void bridge.sendToolResult(shaped);
      });
    } else if (cancelReason !== undefined && !sent.result && sent.cancelReason === undefined) {
      void bridge.sendToolCancelled({ reason: (sent.cancelReason = cancelReason) });
    }
  }

  async listTools(): Promise<Tool[]> {
    if (!this.#bridge.getAppCapabilities()?.tools) return [];
    const tools = await collectPages(
      'app',
      'tools',
      (cursor) => this.#ask(this.#bridge.listTools(cursor, { timeout: APP_TOOL_TIMEOUT_MS })),
      (tool) => [(tool as Tool).name, tool as Tool],
      new AbortController().signal,
    );
    return [...tools.values()];
  }

  async callTool(name: string, args: JsonObject): Promise<CallToolResult> {
    if (!this.#bridge.getAppCapabilities()?.tools) {
      throw new McpUiError('unknown-tool', 'This app offers no tools of its own.');
    }
    const params = { name, arguments: plainCopy(args) };
    return this.#ask(this.#bridge.callTool(params, { timeout: APP_TOOL_TIMEOUT_MS }));
  }

  /** Sends `ui/resource-teardown`, so that the app can save its work. An error counts as done. */
  async teardown(): Promise<void> {
    await this.#bridge.teardownResource({}).catch(() => {});
  }

  close(): void {
    this.ready = false;
    this.#unsubscribe();
    this.#requests.close();
    void this.#transport.close();
  }

  #ask<T>(request: Promise<T>): Promise<T> {
    return request.catch((cause: unknown) => {
      throw new McpUiError('adapter-failed', `The app's tool request failed: ${messageOf(cause)}`, {
        cause,
      });
    });
  }

  /** Runs before each `ui/initialize`, so that the reply has current capabilities and context. */
  #prepareHandshake(): void {
    const { target, granted } = this.#host;
    const { viewState } = this.#host.call() ?? {};
    const { handlers, canSaveViewState } = this.#host.frame.settings;
    const notifications = { listChanged: !!target.adapter.subscribe };
    const offered: McpUiHostCapabilities = {
      serverTools: notifications,
      serverResources: notifications,
      openLinks: {},
      downloadFile: {},
      logging: {},
      sandbox: granted,
      message: handlers.message && CONTENT,
      updateModelContext: handlers.updateModelContext && { ...CONTENT, structuredContent: {} },
      sampling: handlers.createMessage && {},
      viewState: canSaveViewState
        ? { maxBytes: MAX_VIEW_STATE_BYTES }
        : viewState
          ? { maxBytes: MAX_VIEW_STATE_BYTES, readOnly: true }
          : undefined,
    };
    Object.assign(this.#capabilities, offered);
    if (this.ready) this.#host.onUnready();
    this.ready = false;
    this.#sent = { viewState };
    this.#bridge.setHostContext({ ...this.#validContext(), viewState: viewState ?? null });
  }

  /** Drops invalid fields, because one makes an app on ext-apps 2.2 fail its whole handshake. */
  #validContext(): McpUiHostContext {
    const raw = this.#host.context();
    if (!this.#context || !sameJson(raw, this.#context.raw)) {
      const issues = McpUiHostContextSchema.safeParse(raw).error?.issues ?? [];
      const valid = { ...raw };
      for (const { path } of issues) delete valid[String(path[0])];
      this.#context = { raw, valid };
    }
    return this.#context.valid;
  }
}
