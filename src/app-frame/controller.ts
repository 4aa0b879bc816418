import type { CallToolResult } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../core/adapter.js';
import { AppResources } from '../core/app-resources.js';
import { onAbort } from '../core/async.js';
import { Directory } from '../core/directory.js';
import { McpUiError, toPublicError, toUiError } from '../core/errors.js';
import { sameJson, type JsonObject } from '../core/json.js';
import { adapterOf } from '../ui/adapter-source.js';
import { McpErrorEvent } from '../ui/events.js';
import type { AppConnection } from './bridge/connection.js';
import { readObject, type Call, type CallState } from './call-state.js';
import { Consent } from './consent.js';
import type { McpAppFrame } from './element.js';
import { McpCloseEvent } from './events.js';
import { loadBridge, readApp } from './load.js';
import { AppSession, type Surroundings } from './session.js';
import { findTarget, unknownTool, type Target, type TargetName } from './target.js';
import { sendCall } from './tool-call.js';
import type { FrameState } from './types.js';

const CLOSE_DEADLINE_MS = 2_000;
/** Shorter, since the person is waiting for the app that comes next. */
const REPLACE_DEADLINE_MS = 500;

/** One attempt to show the call. A reload, a retry or a new call begins another. */
interface Attempt {
  abort: AbortController;
  target?: Target;
  session?: AppSession;
  error?: McpUiError;
}

/** The frame's life cycle: which call it shows, and when the call or its app starts anew. */
export class FrameController {
  readonly calls: CallState;
  readonly consent: Consent;
  attempt: Attempt | undefined;
  /** An app that is saving its work before it goes. */
  retiring: { session: AppSession; done: Promise<void> } | undefined;

  readonly #host: McpAppFrame;
  readonly #surroundings: Surroundings;
  /** The last value that each part of the name had. One that is merely late changes no call. */
  readonly #name: TargetName = {};
  #adapter: McpAdapter | undefined;
  #url: string | undefined;
  #lastTarget: Target | undefined;
  #settings = '';
  #closed: Promise<void> | undefined;
  #reported: string | undefined;
  #detachTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: McpAppFrame, calls: CallState, surroundings: Surroundings) {
    this.calls = calls;
    this.#host = host;
    this.#surroundings = surroundings;
    this.consent = new Consent(
      () => host.handlers,
      () => host.requestUpdate(),
    );
  }

  get error(): McpUiError | undefined {
    return this.calls.fault ?? this.calls.call.error ?? this.attempt?.error;
  }

  get state(): FrameState {
    const { attempt } = this;
    const { toolResult, toolCancelled, toolInput, toolInputPartial } = this.calls.call;
    if (this.#closed && !this.retiring) return 'closed';
    if (this.error) return 'error';
    if (this.#closed) return 'ready';
    if (!attempt)
      return toolResult && !this.#hasSource && this.#surroundings.isNear() ? 'ready' : 'idle';
    if (attempt.session?.ready) return 'ready';
    if (!attempt.target || attempt.target.uri) return 'loading';
    if (toolResult || toolCancelled !== undefined) return 'ready';
    return toolInput || toolInputPartial ? 'loading' : 'idle';
  }

  /** Whether an app is shown, or on its way. */
  get hasApp(): boolean {
    return !!this.retiring || (!!this.attempt?.target?.uri && !this.attempt.error);
  }

  get connection(): AppConnection {
    const connection = this.attempt?.session?.connection;
    if (connection) return connection;
    throw new McpUiError('unknown-tool', 'No app is running in this frame. Wait for mcp-ready.');
  }

  get #hasSource(): boolean {
    return !!this.#adapter && !!(this.#host.tool || this.#host.resourceUri);
  }

  /** Brings the call and the app in line with the host's properties. */
  sync(): void {
    this.#applyProperties();
    const host = this.#host;
    const { fault, call } = this.calls;
    if (fault) return this.#report(fault);
    const visible = host.isConnected && !this.#closed && this.#surroundings.isNear();
    if (!this.attempt && this.#adapter && this.#hasSource && visible)
      void this.#show(this.#adapter);
    // Streamed input is not the input: the call waits for the whole.
    const streaming = call.toolInputPartial && !call.toolInput;
    if (host.autoCall && host.tool && this.attempt?.target && !call.ran && !streaming) {
      this.#run(call).catch(() => {});
    }
  }

  #applyProperties(): void {
    const host = this.#host;
    let renamed = false;
    for (const key of ['server', 'tool', 'resourceUri'] as const) {
      const [before, value] = [this.#name[key], host[key]];
      if (value && before && value !== before) renamed = true;
      if (value) this.#name[key] = value;
    }
    const adapter = adapterOf(host);
    const settings = JSON.stringify([
      ...[host.server, host.tool, host.resourceUri, host.sandboxUrl].map((value) => value || ''),
      [!!host.strictCsp, host.allowDomains, host.allowPermissions],
    ]);
    // Another URL is another server. A fresh adapter for the same one only restarts the app.
    const url = adapter === this.#adapter ? undefined : adapter?.url;
    if (url && this.#url && url !== this.#url) renamed = true;
    this.#url = url ?? this.#url;
    const before = this.calls.call;
    const stale = this.calls.apply(renamed);
    const isNewCall = this.calls.call !== before;
    if (isNewCall) this.#closed = undefined;
    if (adapter !== this.#adapter) this.consent.forgetGrants();
    const restart = isNewCall || (stale && this.attempt?.session?.contacted);
    if (restart || adapter !== this.#adapter || settings !== this.#settings) this.#endAttempt();
    this.#adapter = adapter;
    this.#settings = settings;
  }

  async call(args?: JsonObject): Promise<CallToolResult> {
    const input = args === undefined ? undefined : readObject(args);
    this.#applyProperties();
    if (this.calls.fault) throw this.calls.fault;
    let { call } = this.calls;
    if (call.ran || this.#closed || (input && call.toolInput && !sameJson(input, call.toolInput))) {
      call = this.calls.begin(call.toolInput);
      this.#closed = undefined;
      this.#endAttempt();
    }
    if (input) call.toolInput = input;
    return this.#run(call);
  }

  cancel(reason: string): void {
    this.#applyProperties();
    const { call } = this.calls;
    const due = this.#host.autoCall && !call.ran;
    if (!call.running && !due) return;
    call.running?.abort();
    Object.assign(call, {
      ran: true,
      running: undefined,
      progress: undefined,
      toolCancelled: reason,
    });
    this.#host.requestUpdate();
  }

  close(): Promise<void> {
    if (this.#closed) return this.#closed;
    this.#applyProperties();
    if (this.calls.call.running) this.cancel('The frame was closed.');
    this.#endAttempt(CLOSE_DEADLINE_MS);
    return (this.#closed = (async () => {
      await this.retiring?.done;
      this.#host.requestUpdate();
      await this.#host.updateComplete;
      if (this.#closed) this.#host.dispatchEvent(new McpCloseEvent());
    })());
  }

  /** Reads the tool and its app anew. The tool is not called again. */
  reload(): void {
    const { adapter, server, uri } = this.#lastTarget ?? {};
    if (adapter && server !== undefined) {
      Directory.of(adapter).forgetTools(server);
      if (uri) AppResources.of(adapter).forget({ server, uri });
    }
    if (this.#adapter && !this.attempt?.target) {
      Directory.of(this.#adapter).forgetServers();
      Directory.of(this.#adapter).forgetTools(this.#host.server ?? '');
    }
    this.#closed = undefined;
    this.#endAttempt();
    this.#host.requestUpdate();
  }

  /** Repeats whatever failed. Only here does the person ask for a failed call to run again. */
  retry(): void {
    const { error } = this.calls.call;
    if (!error || this.attempt?.error) this.reload();
    if (error) this.call().catch(() => {});
  }

  connected(): void {
    clearTimeout(this.#detachTimer);
  }

  disconnected(): void {
    this.retiring?.session.destroy();
    this.attempt?.session?.destroy();
    this.#endAttempt();
    // A move is a removal and an insertion in one task, and must not lose a call under way.
    if (this.calls.call.running) {
      this.#detachTimer = setTimeout(() => this.cancel('The frame was removed.'));
    }
  }

  #endAttempt(deadlineMs = REPLACE_DEADLINE_MS): void {
    const { abort, session } = this.attempt ?? {};
    this.attempt = this.#reported = undefined;
    abort?.abort();
    if (!session?.ready) return session?.destroy();
    const done = session.retire(deadlineMs).then(() => {
      this.retiring = undefined;
      this.#host.requestUpdate();
    });
    this.retiring = { session, done };
  }

  async #show(adapter: McpAdapter): Promise<void> {
    const host = this.#host;
    const attempt: Attempt = (this.attempt = { abort: new AbortController() });
    const { signal } = attempt.abort;
    const { call } = this.calls;
    const fail = (error: unknown): void => {
      if (signal.aborted || attempt.error) return;
      attempt.session?.destroy();
      attempt.session = undefined;
      this.#report((attempt.error = toUiError(error)));
    };
    try {
      const target = await findTarget(adapter, this.#currentName, signal);
      signal.throwIfAborted();
      attempt.target = this.#lastTarget = target;
      host.requestUpdate();
      if (!target.uri) {
        // Keeps the adapter's caches hearing of changes, as an app's connection does.
        const unsubscribe = Directory.of(adapter).changes.subscribe(() => {});
        onAbort(signal, unsubscribe);
        return;
      }

      // The HTML, the bridge code and the sandbox start side by side.
      const resource = readApp(target, target.uri, signal);
      const bridge = loadBridge();
      for (const part of [resource, bridge]) part.catch(fail);
      await this.retiring?.done;
      if (signal.aborted || attempt.error) return;
      attempt.session = new AppSession({
        ...this.#surroundings,
        host,
        target,
        call,
        consent: this.consent,
        isCurrent: () => this.calls.call === call,
        fail,
      });
      await attempt.session.start(resource, bridge);
    } catch (error) {
      fail(error);
    }
  }

  get #currentName(): TargetName {
    const { server, tool, resourceUri } = this.#host;
    return { server, tool, resourceUri };
  }

  async #run(call: Call): Promise<CallToolResult> {
    const host = this.#host;
    const adapter = this.#adapter;
    const name = host.tool;
    if (!adapter || !name) {
      throw new McpUiError(
        'unknown-tool',
        'To call, a frame needs a tool, and an adapter, api-url or mcp-url.',
      );
    }
    const { signal } = (call.running = new AbortController());
    const args = (call.toolInput ??= {});
    call.ran = true;
    host.requestUpdate();
    try {
      const { server, tool } = await findTarget(adapter, this.#currentName, signal);
      if (!tool) throw unknownTool(server, name);
      return await sendCall(
        { server, name, arguments: args, caller: 'user' },
        {
          adapter,
          tool,
          signal,
          confirm: host.confirm,
          ask: (request) => this.consent.ask(request, signal),
          emit: (event) => host.dispatchEvent(event),
          onResult: (result) => (call.toolResult = result),
          onProgress: (progress) => {
            if (call.running) call.progress = progress;
            host.requestUpdate();
          },
        },
      );
    } catch (cause) {
      signal.throwIfAborted();
      // The app is waiting too, and may know only the public part.
      call.toolCancelled = toPublicError(cause).message;
      this.#report((call.error = toUiError(cause)));
      throw call.error;
    } finally {
      call.running = call.progress = undefined;
      host.requestUpdate();
    }
  }

  /** A lookup that the attempt and the call share fails both, but is one event. */
  #report(error: McpUiError): void {
    if (this.#reported === error.message) return;
    this.#reported = error.message;
    const host = this.#host;
    host.requestUpdate();
    void host.updateComplete.then(() => host.dispatchEvent(new McpErrorEvent(error)));
  }
}
