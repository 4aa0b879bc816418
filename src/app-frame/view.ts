// What the frame draws, and what it does around each update. Loaded with the first frame.
import { html, nothing, type ReactiveController, type TemplateResult } from 'lit';
import { oneLine } from '../core/text.js';
import { titleOf } from '../core/tool-meta.js';
import { errorView } from '../ui/error-view.js';
import { translator, type Translate } from '../ui/strings.js';
import { ThemeController, type Scheme } from '../ui/theme.js';
import { FRAME_WORDS } from '../ui/words/frame.js';
import { CallState, type CallData } from './call-state.js';
import { FrameController } from './controller.js';
import type { McpAppFrame } from './element.js';
import { McpDisplayModeEvent, McpReadyEvent } from './events.js';
import { INITIAL_HEIGHT, heightCap, pixels } from './height.js';
import { whenNear } from './nearness.js';
import { PlainResult } from './plain-result.js';
import { stageView } from './stage.js';
import { frameStyles } from './styles.js';
import { TopLayer } from './top-layer.js';
import type { DisplayMode } from './types.js';

export { preload } from './load.js';

export class FrameView implements ReactiveController {
  readonly styles = frameStyles;
  readonly frame: FrameController;

  readonly #host: McpAppFrame;
  readonly #theme: ThemeController;
  readonly #topLayer = new TopLayer(() => (this.#host.displayMode = 'inline'));
  #seen = false;
  #stopWatching: (() => void) | undefined;
  #plain: PlainResult | undefined;
  #shownMode: DisplayMode = 'inline';
  #announced: unknown;

  constructor(host: McpAppFrame, early: CallData) {
    const calls = new CallState();
    for (const [key, value] of Object.entries(early)) calls.assign(key as keyof CallData, value);
    this.#host = host;
    this.#theme = new ThemeController(host, () => this.#isNear);
    this.frame = new FrameController(host, calls, {
      isNear: () => this.#isNear,
      look: () => ({
        scheme: this.#scheme ?? 'light',
        revision: this.#theme.revision,
        title: this.#title,
      }),
      setDisplayMode: (mode) => (host.displayMode = mode),
    });
    host.addController(this);
  }

  hostConnected(): void {
    this.frame.connected();
  }

  hostDisconnected(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
    this.#topLayer.lower();
    this.frame.disconnected();
  }

  hostUpdate(): void {
    if (this.#isNear) this.#seen ||= this.#host.isConnected;
    else if (this.#host.isConnected) {
      this.#stopWatching ??= whenNear(this.#host, () => {
        this.#seen = true;
        this.#host.requestUpdate();
      });
    }
    this.frame.sync();
    // With no app left to show there, the next one must not open over the page unasked.
    const { error, target } = this.frame.attempt ?? {};
    const gone = error || (target && !target.uri) || this.frame.state === 'closed';
    if (gone && this.#shownMode !== 'inline') this.#host.displayMode = 'inline';
  }

  hostUpdated(): void {
    const { state, attempt } = this.frame;
    if (this.#host.getAttribute('state') !== state) this.#host.setAttribute('state', state);
    const mode = this.#mode;
    const stage = this.#host.renderRoot.querySelector<HTMLElement>('.stage');
    if (mode === 'inline' || !stage || !this.#host.isConnected) this.#topLayer.lower();
    else this.#topLayer.raise(stage, stage.querySelector('.exit'));
    attempt?.session?.update();

    if (mode !== this.#shownMode)
      this.#host.dispatchEvent(new McpDisplayModeEvent((this.#shownMode = mode)));
    const shown =
      state === 'ready' &&
      (attempt?.session?.connection ?? (attempt?.target?.uri ? undefined : this.frame.calls.call));
    if (shown && shown !== this.#announced && !this.frame.retiring) {
      this.#announced = shown;
      this.#host.dispatchEvent(new McpReadyEvent(!!attempt?.session));
    }
  }

  render(): TemplateResult {
    if (!this.#isNear) {
      return html`<div class="root placeholder" .style=${`height:${this.#waitingHeight}px`}></div>`;
    }
    const t = this.#t;
    const { state, error, calls, hasApp } = this.frame;
    const { toolResult, toolCancelled } = calls.call;
    const retry = calls.fault ? undefined : (): void => this.frame.retry();
    // Apps tend to wait for data that a failed call never brings, so its message is shown too.
    const plain = toolResult && (toolResult.isError || (!hasApp && state !== 'loading'));
    if (!plain) this.#plain = undefined;
    else if (this.#plain?.result !== toolResult) {
      this.#plain = new PlainResult(toolResult, () => this.#host.requestUpdate());
    }
    const status =
      state === 'loading'
        ? t('loadingApp')
        : toolResult
          ? t('finished', { tool: this.#toolName })
          : '';

    return html`<div class="root" data-scheme=${this.#scheme ?? nothing}>
      ${error && state === 'error' ? html`<slot name="error">${errorView(error, t, retry)}</slot>` : nothing}
      ${stageView(this.#host, this.frame, {
        mode: this.#mode,
        title: this.#title,
        toolName: this.#toolName,
        waitingHeight: this.#waitingHeight,
        t,
      })}
      ${
        state === 'closed'
          ? html`<p class="note muted">
              ${t('closed')}
              <button class="button" @click=${() => this.frame.reload()}>${t('reopen')}</button>
            </p>`
          : toolCancelled !== undefined && !toolResult && !error
            ? html`<p class="note muted">${t('cancelled')}</p>`
            : nothing
      }
      ${this.#plain?.render(t)}
      <span class="unseen" role="status">${status}</span>
    </div>`;
  }

  get #t(): Translate {
    return translator(this.#host.strings, FRAME_WORDS);
  }

  get #isNear(): boolean {
    return this.#seen || this.#host.loading !== 'lazy';
  }

  get #mode(): DisplayMode {
    const { displayMode } = this.#host;
    const floats = displayMode === 'fullscreen' || displayMode === 'pip';
    return floats && this.frame.hasApp ? displayMode : 'inline';
  }

  get #scheme(): Scheme | undefined {
    const given = this.#host.hostContext?.theme;
    const chosen = this.#host.theme === 'light' || this.#host.theme === 'dark';
    return !chosen && (given === 'light' || given === 'dark') ? given : this.#theme.scheme;
  }

  get #waitingHeight(): number {
    return (
      pixels(this.#host.height) ??
      Math.min(INITIAL_HEIGHT, heightCap(undefined, pixels(this.#host.maxHeight)))
    );
  }

  get #toolName(): string {
    const tool = this.frame.attempt?.target?.tool;
    return oneLine((tool && titleOf(tool)) || this.#host.tool || this.#host.resourceUri || '', 80);
  }

  get #title(): string {
    return this.#t('appTitle', { tool: this.#toolName });
  }
}
