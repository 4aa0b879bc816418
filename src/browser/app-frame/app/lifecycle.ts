import { AdapterCache } from '../../../core/cache/adapter-cache.js';
import { appFrom } from '../../../core/cache/app-resource.js';
import type { Call } from '../../../core/call/state.js';
import { NO_APP, findTarget, type Lookup, type Target } from '../../../core/call/target.js';
import { isRefusal, toUiError, type McpUiError } from '../../../core/errors.js';
import { NO_SERVER } from '../../../core/no-server.js';
import { onAbort, pause } from '../../../core/util/async.js';
import { sameJson } from '../../../core/util/json.js';
import { McpLogEvent } from '../events.js';
import type { ReadonlyFrame } from '../readonly-frame.js';
import type { FrameSettings } from '../settings.js';
import type { AppConnection } from './bridge/connection.js';
import { embeddedAppOf } from './embedded.js';
import { findApp, loadBridge, loadSession, readApp, type FoundApp } from './load.js';
import type { AppListener, AppSession, AppSurface } from './session.js';

const CLOSE_DEADLINE_MS = 2_000;
/** A replaced app gets less time to save its work, since the user is waiting for the next one. */
const REPLACE_DEADLINE_MS = 500;
/** A result waits this long for the lookup of its tool's app. Then it is shown with no app. */
const SLOW_LOOKUP_MS = 500;

type LifecycleState =
  /** Not in a page, not near the viewport, or about to start again. */
  | { phase: 'idle' }
  /** The frame has no adapter or no tool, so there is nothing to look up. */
  | { phase: 'sourceless' }
  | { phase: 'finding' | 'finding-slowly' }
  /** The tool has no app, or the previous user began the tool call and it has nothing to show. */
  | { phase: 'plain'; target: Target }
  /** `error` is set if the app has drawn something, but missed the handshake's timeout. */
  | {
      phase: 'starting';
      target: Target;
      session?: AppSession;
      surface?: AppSurface;
      error?: McpUiError;
    }
  /** Far from the viewport. The iframe is removed, and a placeholder keeps its height. */
  | { phase: 'unloaded'; target: Target; surface: AppSurface }
  | { phase: 'failed'; target: Target | undefined; error: McpUiError }
  | { phase: 'closing' | 'closed'; done: Promise<void> };

/** `running` and `static` are derived from `starting`: the app has connected, or has only drawn. */
export type AppPhase = LifecycleState['phase'] | 'running' | 'static';

export interface AppStatus {
  phase: AppPhase;
  target: Target | undefined;
  error: McpUiError | undefined;
  /** Whether an app is shown, on its way, or unloaded for now. */
  isPresent: boolean;
  /** Whether the app that is shown is saving its work before it is removed. */
  isRetiring: boolean;
  surface: AppSurface | undefined;
  connection: AppConnection | undefined;
}

/** A target with no tool definition, for a result that is shown without a successful lookup. */
const unlisted = ({ adapter = NO_SERVER, name }: FrameSettings): Target => ({
  adapter,
  server: name.server ?? '',
});

/** Decides when a frame's app starts, starts again and ends. It never runs the tool. */
export class AppLifecycle {
  readonly #frame: ReadonlyFrame;
  readonly #listener: AppListener;
  #state: LifecycleState = { phase: 'idle' };
  /** Aborts the work of the current start. */
  #attempt: AbortController | undefined;
  #retiring: { session: AppSession; done: Promise<void> } | undefined;
  #lastTarget: Target | undefined;

  constructor(frame: ReadonlyFrame, listener: AppListener) {
    this.#frame = frame;
    this.#listener = listener;
  }

  get status(): AppStatus {
    const state = this.#state;
    const session = this.#session;
    const connection = session?.connection;
    const fallsBackToResult = this.#fallsBackToResult;
    const shown = connection ? 'running' : session?.surface.isStatic ? 'static' : undefined;
    return {
      phase: shown ?? (fallsBackToResult ? 'plain' : state.phase),
      target: 'target' in state ? state.target : undefined,
      error: 'error' in state && !connection && !fallsBackToResult ? state.error : undefined,
      isPresent: state.phase === 'starting' || state.phase === 'unloaded' || !!this.#retiring,
      isRetiring: !!this.#retiring,
      surface:
        (this.#retiring?.session ?? session)?.surface ??
        ('surface' in state ? state.surface : undefined),
      connection,
    };
  }

  /** Whether loading the tool or its app was denied, which a sign-in may fix. */
  get wasRefused(): boolean {
    return 'error' in this.#state && isRefusal(this.#state.error);
  }

  /** Restarts the app for a new tool call, or if the input or view state it got has changed. */
  followCall(before: Call): void {
    const { call } = this.#frame;
    const isNewCall = call.id !== before.id;
    const bringsApp =
      call.result !== before.result &&
      !this.status.target?.uri &&
      !sameJson(embeddedAppOf(call.result), embeddedAppOf(before.result));
    const needsApp = (bringsApp || call.isInherited !== before.isInherited) && !this.#isClosed;
    const connection = this.#session?.connection;
    // Tell the outgoing app how its own tool call ended, in case it has not been told yet.
    if (isNewCall) connection?.update(before);
    if (isNewCall || needsApp || connection?.isOutdated) this.#leave({ phase: 'idle' });
  }

  followSettings(before: FrameSettings | undefined): void {
    const { adapter, name, sandbox } = this.#frame.settings;
    const isSame =
      before?.adapter === adapter && sameJson([before?.name, before?.sandbox], [name, sandbox]);
    if (!isSame && !this.#isClosed) this.#leave({ phase: 'idle' });
  }

  /** Starts the app, if the frame is idle or unloaded and is not waiting to near the viewport. */
  start(): void {
    const state = this.#state;
    const { settings } = this.#frame;
    if (state.phase !== 'idle' && state.phase !== 'unloaded') return;
    const { adapter, name, environment } = settings;
    const needsLookup = adapter && (name.tool || name.resourceUri) && name.resourceUri !== NO_APP;
    const hasEmbeddedApp = !!embeddedAppOf(this.#frame.call.result);
    // With nothing to load, there is no reason to wait for the viewport.
    if (name.resourceUri === NO_APP && !hasEmbeddedApp)
      this.#state = { phase: 'plain', target: unlisted(settings) };
    else if (!environment.isNear) return;
    else if (!needsLookup && !hasEmbeddedApp) this.#state = { phase: 'sourceless' };
    else if (!environment.isConnected) return;
    else if (state.phase === 'unloaded') void this.#start(settings, state.target, state.surface);
    else void this.#start(settings, needsLookup ? undefined : unlisted(settings));
  }

  /** Lets the app save its work and frees its memory. `start` brings it back. */
  unload(): void {
    const { target, surface, error } = this.status;
    if (this.#state.phase !== 'starting' || !target || !surface || error || this.#retiring) return;
    this.#leave(
      { phase: 'unloaded', target, surface: { ...surface, iframe: undefined } },
      CLOSE_DEADLINE_MS,
    );
  }

  update(): void {
    // The tool input or view state may have changed during the app's handshake.
    if (this.#session?.connection?.isOutdated) this.#leave({ phase: 'idle' });
    else this.#session?.update();
  }

  /** Lets the app save its work, then runs `onClosed`. Closing again gives the same promise. */
  close(onClosed: () => Promise<void>): Promise<void> {
    if ('done' in this.#state) return this.#state.done;
    this.#leave({ phase: 'idle' }, CLOSE_DEADLINE_MS);
    const done: Promise<void> = Promise.resolve(this.#retiring?.done).then(() => {
      if (this.#state !== closing) return undefined;
      this.#state = { phase: 'closed', done };
      return onClosed();
    });
    const closing: LifecycleState = (this.#state = {
      phase: this.#retiring ? 'closing' : 'closed',
      done,
    });
    return done;
  }

  reopen(): void {
    if (this.#isClosed) this.#leave({ phase: 'idle' });
  }

  /** Starts again with the tool and its app read anew from the server. */
  reload(): void {
    const { adapter, name } = this.#frame.settings;
    if (adapter) {
      const cache = AdapterCache.of(adapter);
      const { server = name.server, uri } = this.#lastTarget ?? {};
      if (!this.status.target) cache.servers().forget();
      for (const id of [server, name.server]) if (id) cache.list('tools', id).forget();
      if (server && uri) cache.forgetApp({ server, uri });
    }
    this.#leave({ phase: 'idle' });
  }

  /** Ends the app at once, because an iframe that has left the page can no longer answer. */
  stop(): void {
    this.#retiring?.session.destroy();
    this.#session?.destroy();
    if (!this.#isClosed && this.#state.phase !== 'sourceless') this.#leave({ phase: 'idle' });
  }

  get #session(): AppSession | undefined {
    return 'session' in this.#state ? this.#state.session : undefined;
  }

  get #isClosed(): boolean {
    return 'done' in this.#state;
  }

  /** A stored result is worth showing even if its tool is gone or its backend is down. */
  get #fallsBackToResult(): boolean {
    const state = this.#state;
    if (state.phase !== 'failed' || state.target || this.#frame.settings.name.resourceUri)
      return false;
    const isMistake =
      state.error.code === 'ambiguous-tool' || state.error.reason === 'bad-property';
    return !!this.#frame.call.result && !isMistake;
  }

  async #start(
    settings: FrameSettings,
    known: Target | undefined,
    kept?: AppSurface,
  ): Promise<void> {
    const { signal } = (this.#attempt = new AbortController());
    const lookup = { signal, holder: settings.holder };
    const fail = (cause: unknown): void => {
      if (!signal.aborted) this.#fail(toUiError(cause));
    };
    try {
      const found = known ? readApp(known, lookup) : await this.#find(settings, lookup);
      signal.throwIfAborted();
      const target = (this.#lastTarget = found.target);
      const embedded = target.uri ? undefined : embeddedAppOf(this.#frame.call.result);
      const resource = embedded
        ? Promise.resolve(appFrom(embedded, target.server))
        : found.resource;
      if (!resource) return this.#showPlain(target, signal);

      // The HTML, the bridge code and the sandbox load side by side.
      this.#enter({ phase: 'starting', target, surface: kept });
      const [sessionCode, bridge] = [loadSession(), loadBridge()];
      for (const part of [resource, bridge]) part.catch(fail);
      const [Session] = await Promise.all([sessionCode, this.#retiring?.done]);
      signal.throwIfAborted();
      const listener = { ...this.#listener, onFailure: fail };
      const session = new Session(this.#frame, target, kept?.height, listener);
      this.#enter({ phase: 'starting', target, session });
      await session.start(resource, bridge);
    } catch (error) {
      fail(error);
    }
  }

  async #find(settings: FrameSettings, lookup: Lookup): Promise<FoundApp> {
    const finding: LifecycleState = (this.#state = { phase: 'finding' });
    void pause(SLOW_LOOKUP_MS, lookup.signal).then(() => {
      if (this.#state === finding && !settings.name.resourceUri)
        this.#enter({ phase: 'finding-slowly' });
    });
    const { adapter = NO_SERVER, name } = settings;
    try {
      if (this.#frame.call.isInherited) return { target: await findTarget(adapter, name, lookup) };
      return await findApp(adapter, name, lookup);
    } catch (error) {
      if (embeddedAppOf(this.#frame.call.result)) return { target: unlisted(settings) };
      throw error;
    }
  }

  #showPlain(target: Target, signal: AbortSignal): void {
    this.#enter({ phase: 'plain', target });
    // The cache hears `list_changed` notifications only while it has a subscriber, which is usually the app.
    onAbort(signal, AdapterCache.of(target.adapter).changes.keepRunning());
    if (target.tool?._meta?.['openai/outputTemplate']) {
      const text =
        "This tool's UI is for ChatGPT's Apps SDK (openai/outputTemplate), so its plain result is shown. An MCP App needs _meta.ui.resourceUri.";
      this.#listener.emit(new McpLogEvent('warning', text, 'host'));
    }
  }

  #fail(error: McpUiError): void {
    const state = this.#state;
    if (
      error.code === 'handshake-timeout' &&
      state.phase === 'starting' &&
      state.session?.surface.isStatic
    ) {
      this.#enter({ ...state, error });
    } else {
      this.#session?.destroy();
      this.#leave({ phase: 'failed', target: this.status.target, error });
    }
    if (!this.#fallsBackToResult) this.#listener.onFailure(error);
  }

  #enter(state: LifecycleState): void {
    this.#state = state;
    this.#listener.onChange();
  }

  /** Ends the current start. An app that is running gets until the deadline to save its work. */
  #leave(next: LifecycleState, deadlineMs = REPLACE_DEADLINE_MS): void {
    const session = this.#session;
    this.#attempt?.abort();
    this.#enter(next);
    if (!session?.connection) return session?.destroy();
    const done = session.retire(deadlineMs).then(() => {
      this.#retiring = undefined;
      this.#listener.onChange();
    });
    this.#retiring = { session, done };
  }
}
