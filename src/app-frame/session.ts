// One run of one app: its sandbox, its connection and its size.
import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { AppResource } from '../core/app-resources.js';
import { abortable, pause } from '../core/async.js';
import { McpUiError } from '../core/errors.js';
import { plainCopy, stringsIn } from '../core/json.js';
import { oneLine } from '../core/text.js';
import { maxHeightOf } from '../core/tool-meta.js';
import type { Scheme } from '../ui/theme.js';
import type { AppConnection, AppHost } from './bridge/connection.js';
import type { Call } from './call-state.js';
import type { Consent } from './consent.js';
import type { McpAppFrame } from './element.js';
import { McpBlockedEvent, McpLogEvent, McpResizeEvent } from './events.js';
import { heightCap, pixels } from './height.js';
import { pageContext, portableTool, withOverrides } from './host-context.js';
import type { BridgeModule } from './load.js';
import type { FromRelay } from './sandbox/messages.js';
import { buildPolicy } from './sandbox/policy.js';
import { Sandbox } from './sandbox/sandbox.js';
import { Sizer, browserClock } from './sizer.js';
import type { Target } from './target.js';
import type { DisplayMode } from './types.js';

const HANDSHAKE_TIMEOUT_MS = 15_000;
const MODES: DisplayMode[] = ['inline', 'fullscreen', 'pip'];

/** What only the element knows. */
export interface Surroundings {
  isNear(): boolean;
  look(): { scheme: Scheme; revision: number; title: string };
  setDisplayMode(mode: DisplayMode): void;
}

export interface SessionOptions extends Surroundings {
  host: McpAppFrame;
  target: Target;
  call: Call;
  consent: Consent;
  /** Whether the frame still shows this session's call. */
  isCurrent(): boolean;
  fail(error: unknown): void;
}

export class AppSession {
  readonly #options: SessionOptions;
  readonly #ended = new AbortController();
  readonly #sandbox: Sandbox;
  readonly #sizer: Sizer;
  #resource: AppResource | undefined;
  #connect: (() => AppConnection) | undefined;
  #connection: AppConnection | undefined;
  /** What the app said before the bridge code arrived. */
  readonly #held: FromRelay[] = [];
  #handshakeTimer: ReturnType<typeof setTimeout> | undefined;
  #firstError: string | undefined;
  #page: { revision: number; context: McpUiHostContext } | undefined;
  #size: { width: number; height: number } | undefined;
  #retiring = false;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.#sandbox = new Sandbox((message) => this.#receive(message), options.fail);
    this.#sizer = new Sizer(this.#cap, browserClock, (height) => {
      if (!this.#fixedHeight) this.#sandbox.iframe.style.height = `${height}px`;
      options.host.dispatchEvent(new McpResizeEvent(height));
    });
  }

  /** Nothing until the iframe knows what to load. */
  get iframe(): HTMLIFrameElement | undefined {
    return this.#sandbox.opened ? this.#sandbox.iframe : undefined;
  }

  get connection(): AppConnection | undefined {
    return this.ready ? this.#connection : undefined;
  }

  get ready(): boolean {
    return !this.#ended.signal.aborted && (this.#connection?.ready ?? false);
  }

  /** Whether the app has been told anything, so that late properties need a new start. */
  get contacted(): boolean {
    return this.#connection?.contacted ?? false;
  }

  get prefersBorder(): boolean | undefined {
    const { prefersBorder } = this.#resource?.meta ?? {};
    return typeof prefersBorder === 'boolean' ? prefersBorder : undefined;
  }

  get height(): number {
    return this.#fixedHeight ?? this.#sizer.height;
  }

  async start(resource: Promise<AppResource>, bridge: Promise<BridgeModule>): Promise<void> {
    const { host, target } = this.#options;
    const { signal } = this.#ended;
    this.#layOut();
    await this.#sandbox.open(host, target);
    host.requestUpdate();

    const { html, meta } = (this.#resource = await abortable(resource, signal));
    const policy = buildPolicy(meta, {
      strict: !!host.strictCsp,
      allowDomains: host.allowDomains,
      allowPermissions: host.allowPermissions,
      ownOrigins: [location.origin, this.#sandbox.origin],
    });
    for (const { field, value } of policy.dropped) this.#emit(new McpBlockedEvent(field, value));
    const { scheme, title } = this.#options.look();
    await abortable(this.#sandbox.run({ html, ...policy.enforced, scheme, title }), signal);
    host.requestUpdate();

    const { AppConnection, rehearse } = await abortable(bridge, signal);
    rehearse(this.#context());
    this.#connect = () => new AppConnection(this.#appHost(policy.granted));
    this.#awaitHandshake();
    for (const message of this.#held.splice(0)) this.#receive(message);
  }

  /** Passes on whatever has changed on the element. */
  update(): void {
    if (this.#retiring || this.#ended.signal.aborted) return;
    this.#layOut();
    this.#connection?.update();
  }

  /** Lets the app save its work, until it answers or the deadline passes. */
  async retire(deadlineMs: number): Promise<void> {
    this.update();
    this.#retiring = true;
    await Promise.race([this.#connection?.teardown(), pause(deadlineMs, this.#ended.signal)]);
    this.destroy();
  }

  destroy(): void {
    this.#ended.abort();
    clearTimeout(this.#handshakeTimer);
    this.#sizer.stop();
    this.#connection?.close();
    this.#sandbox.destroy();
  }

  get #fixedHeight(): number | undefined {
    return pixels(this.#options.host.height);
  }

  get #cap(): number {
    const { target, host } = this.#options;
    return heightCap(target.tool && maxHeightOf(target.tool), pixels(host.maxHeight));
  }

  get #mode(): DisplayMode {
    const { displayMode } = this.#options.host;
    return MODES.find((mode) => mode === displayMode) ?? 'inline';
  }

  #layOut(): void {
    const { scheme, title } = this.#options.look();
    this.#sizer.cap = this.#cap;
    this.#sandbox.dress(scheme, title);
    this.#sandbox.iframe.style.height = `${this.height}px`;
  }

  #emit(event: Event): void {
    if (!this.#ended.signal.aborted) this.#options.host.dispatchEvent(event);
  }

  #awaitHandshake(): void {
    const ms = pixels(this.#options.host.handshakeTimeout) ?? HANDSHAKE_TIMEOUT_MS;
    clearTimeout(this.#handshakeTimer);
    this.#handshakeTimer = setTimeout(
      () => {
        const cause =
          this.#firstError ?? 'Check that it calls connect(), or raise handshake-timeout.';
        const message = `The app did not connect within ${ms} ms. ${cause}`;
        this.#options.fail(new McpUiError('handshake-timeout', message));
      },
      Math.min(ms, 2 ** 31 - 1),
    );
  }

  #receive(message: FromRelay): void {
    if (this.#ended.signal.aborted) return;
    if (!this.#connect) return void this.#held.push(message);
    switch (message.type) {
      case 'document':
        // A reloaded app counts its request ids from the start, so it gets a connection of its own.
        if (this.#connection) this.#awaitHandshake();
        this.#connection?.close();
        this.#connection = this.#connect();
        return this.#options.host.requestUpdate();
      case 'rpc':
        return this.#connection?.receive(message.json, message.gesture);
      case 'link':
      case 'file':
        return this.#connection?.follow(message);
      case 'viewport':
        this.#size = { width: message.width, height: message.height };
        return this.update();
      case 'escape':
        return this.#options.setDisplayMode('inline');
      case 'blocked':
        this.#firstError ??= `Its policy blocked ${oneLine(message.uri, 200)}.`;
        return this.#emit(new McpBlockedEvent(message.directive, message.uri));
      case 'error':
        this.#firstError ??= `It threw: ${oneLine(message.text, 300)}`;
        return this.#emit(new McpLogEvent('error', message.text, 'sandbox'));
      case 'warning':
        return this.#emit(new McpLogEvent('warning', message.text, 'sandbox'));
    }
  }

  #context(): McpUiHostContext {
    const { host, target, look } = this.#options;
    const { scheme, revision } = look();
    if (this.#page?.revision !== revision) this.#page = { revision, context: pageContext(host) };
    const displayMode = this.#mode;
    const height = displayMode === 'inline' ? this.#fixedHeight : this.#size?.height;
    const width = this.#size?.width;
    const own: McpUiHostContext = {
      ...this.#page.context,
      ...(target.tool && { toolInfo: { tool: portableTool(target.tool) } }),
      availableDisplayModes: MODES,
      containerDimensions: {
        ...(height ? { height } : { maxHeight: this.#cap }),
        ...(width && { width }),
      },
    };
    return { ...withOverrides(own, plainCopy(host.hostContext)), theme: scheme, displayMode };
  }

  #appHost(granted: AppHost['granted']): AppHost {
    const { host, target, call, consent, isCurrent, setDisplayMode } = this.#options;
    return {
      target,
      call,
      granted,
      isCurrent,
      handlers: () => host.handlers ?? {},
      confirm: () => host.confirm,
      context: () => this.#context(),
      ask: (request, signal) => consent.ask(request, signal),
      post: (json) => this.#sandbox.post({ type: 'rpc', json }),
      emit: (event) => this.#emit(event),
      onReady: () => {
        clearTimeout(this.#handshakeTimer);
        host.requestUpdate();
      },
      onUnready: () => {
        this.#awaitHandshake();
        host.requestUpdate();
      },
      onHeight: (height) => {
        if (this.#mode === 'inline' && !this.#fixedHeight) this.#sizer.report(height);
      },
      onCloseRequest: () => {
        if (!this.#retiring) void host.close();
      },
      requestDisplayMode: (mode, declared, gesture) => {
        // An app that lists no modes, as published ones do, is taken to support what it asks for.
        const listed = this.#resource?.meta.availableDisplayModes ?? declared ?? MODES;
        const sides = [listed, this.#context().availableDisplayModes];
        const allowed = gesture && sides.every((modes) => stringsIn(modes).includes(mode));
        if (!this.#retiring && (mode === 'inline' || allowed)) setDisplayMode(mode);
        return this.#mode;
      },
    };
  }
}
