// One run of one app: its sandbox, its connection and its size.
import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { AppResource } from '../../../core/cache/app-resource.js';
import type { Call, CallEvent } from '../../../core/call/state.js';
import type { Target } from '../../../core/call/target.js';
import { McpUiError } from '../../../core/errors.js';
import { maxHeightOf } from '../../../core/tool-meta.js';
import { abortable, onAbort, pause } from '../../../core/util/async.js';
import { plainCopy, stringsIn, type JsonObject } from '../../../core/util/json.js';
import { onDemand } from '../../../core/util/on-demand.js';
import { oneLine } from '../../../core/util/text.js';
import { McpBlockedEvent, McpLogEvent, McpResizeEvent } from '../events.js';
import { heightCap } from '../height.js';
import type { ReadonlyFrame } from '../readonly-frame.js';
import { appTitle, type FrameSettings } from '../settings.js';
import { DISPLAY_MODES, type DisplayMode } from '../types.js';
import type { AppHost } from './bridge/app-host.js';
import type { AppConnection } from './bridge/connection.js';
import { fontsIn, portableTool, withOverrides } from './host-context.js';
import { isLayoutHeld, nextFreeFrame } from './layout-hold.js';
import type { Appearance, FromRelay, Problem } from './sandbox/messages.js';
import { buildPolicy } from './sandbox/policy.js';
import { Sandbox } from './sandbox/sandbox.js';
import { Sizer, clockOf } from './sizer.js';

const loadAdvice = onDemand('advice', () => import('./bridge/advice.js'));

const HANDSHAKE_TIMEOUT_MS = 15_000;
const SECOND_TRY_MS = 250;
/** An app that has drawn and stayed silent for this long is shown without its handshake. */
const SILENT_MS = 1_000;
/** A restarted app is often small at first. For this long, it keeps its previous height. */
const REGROW_MS = 1_500;

export interface AppListener extends Pick<AppHost, 'emit' | 'onCloseRequest' | 'onRequestFailure'> {
  onChange(): void;
  onCallEvent(event: CallEvent): void;
  onDisplayMode(mode: DisplayMode): void;
  onFailure(error: McpUiError): void;
}

export interface AppSurface {
  /** Absent until the iframe has its `src` or `srcdoc`. */
  iframe: HTMLIFrameElement | undefined;
  height: number;
  prefersBorder: boolean | undefined;
  /** The app has drawn something without a handshake, as plain HTML does. */
  isStatic: boolean;
}

export class AppSession {
  readonly #frame: ReadonlyFrame;
  readonly #callId: number;
  readonly #target: Target;
  readonly #listener: AppListener;
  readonly #ended = new AbortController();
  readonly #sandbox: Sandbox;
  readonly #sizer: Sizer;
  /** The app is saving its work before it is removed. */
  #isRetiring = false;
  #resource: AppResource | undefined;
  #connect: (() => AppConnection) | undefined;
  #connection: AppConnection | undefined;
  /** Messages that arrived before the code of `AppConnection` had loaded. */
  readonly #held: FromRelay[] = [];
  #handshakeTimer: ReturnType<typeof setTimeout> | undefined;
  #resourceDomains: string[] | undefined;
  #firstError: string | undefined;
  /** What the handshake is waiting for, in words for a developer. */
  #nextStep = 'Check that it calls connect(), or raise handshake-timeout.';
  #isStatic = false;
  #regrowth: { floor: number; reported?: unknown } | undefined;
  #size: { width: number; height: number } | undefined;
  /** The height that the app last reported, in any display mode. */
  #contentHeight = 0;

  /** `lastHeight` is the height that this call's app had before it was unloaded. */
  constructor(
    frame: ReadonlyFrame,
    target: Target,
    lastHeight: number | undefined,
    listener: AppListener,
  ) {
    const { settings, call } = (this.#frame = frame);
    this.#callId = call.id;
    this.#target = target;
    this.#listener = listener;
    const { document } = settings.environment;
    this.#sandbox = new Sandbox(document, (message) => this.#receive(message), listener.onFailure);
    this.#sizer = new Sizer(
      this.#cap,
      clockOf(this.#sandbox.iframe),
      (height) => {
        if (!this.#settings.height) this.#sandbox.iframe.style.height = `${height}px`;
        listener.emit(new McpResizeEvent(height));
      },
      lastHeight ?? settings.initialHeight,
    );
    this.#regrowth = lastHeight === undefined ? undefined : { floor: lastHeight };
  }

  get surface(): AppSurface {
    const { prefersBorder } = this.#resource?.meta ?? {};
    return {
      iframe: this.#sandbox.opened ? this.#sandbox.iframe : undefined,
      height: this.#settings.height ?? this.#sizer.height,
      prefersBorder: typeof prefersBorder === 'boolean' ? prefersBorder : undefined,
      isStatic: this.#isStatic,
    };
  }

  /** Present once the app has finished its handshake. */
  get connection(): AppConnection | undefined {
    return this.#connection?.ready ? this.#connection : undefined;
  }

  async start(
    resource: Promise<AppResource>,
    bridge: Promise<typeof AppConnection>,
  ): Promise<void> {
    const { signal } = this.#ended;
    const { sandbox: settings } = this.#settings;
    this.#layOut();
    await this.#sandbox.open(settings, this.#target);
    this.#listener.onChange();

    const { html, meta } = (this.#resource = await abortable(resource, signal));
    const policy = buildPolicy(meta, {
      strict: settings.strictCsp,
      allowDomains: settings.allowDomains,
      allowPermissions: settings.allowPermissions,
      ownOrigins: [location.origin, this.#sandbox.origin],
      fonts: fontsIn(this.#settings.hostContext),
    });
    for (const { field, value } of policy.dropped) this.#emit(new McpBlockedEvent(field, value));
    await abortable(this.#sandbox.run({ html, ...policy.enforced, ...this.#appearance }), signal);
    this.#resourceDomains = policy.granted.csp?.resourceDomains;
    const framed = policy.granted.csp?.frameDomains ?? [];
    if (framed.length && this.#sandbox.origin === 'null')
      this.#advise(({ forFraming }) =>
        this.#emit(new McpLogEvent('warning', forFraming(framed), 'host')),
      );
    this.#listener.onChange();

    // `pause(0)` ends this task, so the HTML reaches the sandbox's process before bridge setup.
    const [Connection] = await abortable(Promise.all([bridge, pause(0)]), signal);
    Connection.rehearse(this.#context());
    this.#connect = () => new Connection(this.#appHost(policy.granted));
    this.#awaitHandshake();
    for (const message of this.#held.splice(0)) this.#receive(message);
  }

  update(): void {
    if (this.#isRetiring || this.#ended.signal.aborted) return;
    this.#layOut();
    this.#connection?.update();
  }

  /** Lets the app save its work, until it answers or the deadline passes. */
  async retire(deadlineMs: number): Promise<void> {
    this.#connection?.update();
    this.#isRetiring = true;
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

  get #settings(): FrameSettings {
    return this.#frame.settings;
  }

  /** The tool call that this session began with. Undefined once the frame shows another. */
  get #call(): Call | undefined {
    const { call } = this.#frame;
    return call.id === this.#callId ? call : undefined;
  }

  get #cap(): number {
    const { tool } = this.#target;
    return heightCap(tool && maxHeightOf(tool), this.#settings.maxHeight);
  }

  get #appearance(): Appearance {
    const settings = this.#settings;
    const room = settings.displayMode === 'inline' ? settings.height : this.#size?.height;
    return {
      scheme: settings.environment.scheme(),
      title: appTitle(settings, this.#target),
      isClipped: this.#contentHeight > (room ?? this.#cap),
    };
  }

  #layOut(): void {
    this.#sizer.cap = this.#cap;
    this.#sandbox.setAppearance(this.#appearance);
    this.#sandbox.iframe.style.height = `${this.surface.height}px`;
  }

  #emit(event: Event): void {
    if (!this.#ended.signal.aborted) this.#listener.emit(event);
  }

  /** Starts the handshake's timeout. After a `refusal`, the app gets only a moment to try again. */
  #awaitHandshake(refusal?: string): void {
    const ms = refusal ? SECOND_TRY_MS : (this.#settings.handshakeTimeout ?? HANDSHAKE_TIMEOUT_MS);
    clearTimeout(this.#handshakeTimer);
    this.#handshakeTimer = setTimeout(
      () => {
        // HTML embedded in a tool result need not be an MCP App, so no handshake is required.
        if (!this.#target.uri) return this.#showStatic();
        const message = refusal
          ? `The app could not connect. ${refusal}`
          : `The app did not connect within ${ms} ms. ${this.#firstError ?? this.#nextStep}`;
        this.#listener.onFailure(new McpUiError('handshake-timeout', message));
      },
      Math.min(ms, 2 ** 31 - 1),
    );
    this.#listener.onChange();
  }

  #onHandshake(request: JsonObject, refusal: string | undefined): void {
    if (refusal === undefined) {
      this.#nextStep = 'It sent ui/initialize, but then no ui/notifications/initialized.';
      return this.#awaitHandshake();
    }
    this.#advise(({ forHandshake }) => {
      if (!this.connection) this.#awaitHandshake(forHandshake(request, refusal));
    });
  }

  /** Loads the advice texts. If that fails, a broken app still gets its timeout error. */
  #advise(use: (advice: Awaited<ReturnType<typeof loadAdvice>>) => void): void {
    abortable(loadAdvice(), this.#ended.signal).then(use, () => {});
  }

  #receive(message: FromRelay): void {
    if (this.#ended.signal.aborted) return;
    if (!this.#connect) return void this.#held.push(message);
    switch (message.type) {
      case 'document':
        // A reloaded app starts its JSON-RPC ids again, so it needs a new connection.
        if (this.#connection) this.#awaitHandshake();
        this.#connection?.close();
        this.#connection = this.#connect();
        return;
      case 'rpc':
        return this.#connection?.receive(message.json, message.gesture);
      case 'receipt':
        // An app that is saving its work is told nothing more.
        return this.#isRetiring ? undefined : this.#connection?.handleReceipt();
      case 'problem':
        return this.#advise(({ forProblem }) =>
          this.#onProblem(message, forProblem(message, this.#resourceDomains)),
        );
      case 'link':
      case 'file':
        return this.#connection?.handleClick(message);
      case 'viewport':
        this.#size = { width: message.width, height: message.height };
        return this.update();
      case 'drawn':
        return void pause(this.#target.uri ? SILENT_MS : 0, this.#ended.signal).then(() =>
          this.#showStatic(message.height),
        );
      case 'escape':
        // Not during a prompt: an app could fake Escape, to move the buttons under the pointer.
        if (!isLayoutHeld(this.#sandbox.iframe)) this.#listener.onDisplayMode('inline');
        return;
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

  #showStatic(height?: number): void {
    if (this.connection || this.#ended.signal.aborted) return;
    this.#isStatic = true;
    this.#onHeight(height);
    this.#listener.onChange();
  }

  #onHeight(height: unknown): void {
    this.#contentHeight = Number(height) || this.#contentHeight;
    this.#sandbox.setAppearance(this.#appearance);
    const { displayMode, height: fixed } = this.#settings;
    if (displayMode !== 'inline' || fixed) return;
    if (this.#regrowth) this.#regrowth.reported = height;
    if (!(Number(height) < (this.#regrowth?.floor ?? 0))) this.#sizer.report(height);
  }

  async #endRegrowth(): Promise<void> {
    if (!this.#regrowth) return;
    await pause(REGROW_MS, this.#ended.signal);
    const reported = this.#regrowth?.reported;
    this.#regrowth = undefined;
    if (!this.#ended.signal.aborted) this.#onHeight(reported);
  }

  #onProblem(problem: Problem, advice: string | undefined): void {
    if (!advice) return;
    if (problem.kind === 'blank')
      return this.#listener.onFailure(new McpUiError('sandbox-blocked', advice));
    const isDialog = problem.kind === 'dialog';
    if (!isDialog) this.#firstError ??= advice;
    this.#emit(new McpLogEvent(isDialog ? 'warning' : 'error', advice, 'sandbox'));
  }

  #context(): McpUiHostContext {
    const { displayMode, environment, hostContext, hostInfo } = this.#settings;
    const { tool } = this.#target;
    const height = displayMode === 'inline' ? this.#settings.height : this.#size?.height;
    const width = this.#size?.width;
    const own: McpUiHostContext = {
      ...environment.pageContext(),
      userAgent: `${hostInfo.name}/${hostInfo.version}`,
      ...(tool && { toolInfo: { tool: portableTool(tool) } }),
      availableDisplayModes: [...DISPLAY_MODES],
      containerDimensions: {
        ...(height ? { height } : { maxHeight: this.#cap }),
        ...(width && { width }),
      },
    };
    const theme = environment.scheme();
    return { ...withOverrides(own, plainCopy(hostContext)), theme, displayMode };
  }

  /** An app may enter fullscreen or pip only right after the user clicks or types in it. */
  async #requestDisplayMode(
    mode: DisplayMode,
    declared: unknown,
    gesture: boolean,
    signal: AbortSignal,
  ): Promise<DisplayMode> {
    const { iframe } = this.#sandbox;
    if (isLayoutHeld(iframe)) {
      await abortable(
        new Promise<void>((resolve) => onAbort(signal, nextFreeFrame(iframe, resolve))),
        signal,
      );
    }
    // Published apps often list no display modes, so no list is taken to mean all of them.
    const listed = this.#resource?.meta.availableDisplayModes ?? declared ?? DISPLAY_MODES;
    const sides = [listed, this.#context().availableDisplayModes];
    const supported = sides.every((modes) => stringsIn(modes).includes(mode));
    const allowed = !this.#isRetiring && (mode === 'inline' || (gesture && supported));
    if (!allowed) return this.#settings.displayMode;
    this.#listener.onDisplayMode(mode);
    return mode;
  }

  #appHost(granted: AppHost['granted']): AppHost {
    const listener = this.#listener;
    return {
      frame: this.#frame,
      target: this.#target,
      granted,
      call: () => this.#call,
      context: () => this.#context(),
      onRequestFailure: (error) => {
        if (!this.#ended.signal.aborted) listener.onRequestFailure(error);
      },
      post: (json) => this.#sandbox.post({ type: 'rpc', json }),
      emit: (event) => this.#emit(event),
      onCallEvent: (event) => {
        if (this.#call) listener.onCallEvent(event);
      },
      onHandshake: (...outcome) => this.#onHandshake(...outcome),
      onReady: () => {
        clearTimeout(this.#handshakeTimer);
        void this.#endRegrowth();
        listener.onChange();
      },
      onUnready: () => this.#awaitHandshake(),
      onHeight: (height) => this.#onHeight(height),
      onCloseRequest: () => {
        if (!this.#isRetiring) listener.onCloseRequest();
      },
      requestDisplayMode: (...request) => this.#requestDisplayMode(...request),
    };
  }
}
