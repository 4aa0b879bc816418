// The box that holds an app's iframe, its consent prompt and its toolbar. For fullscreen and
// picture-in-picture, all of it moves to the browser's top layer.
import type { Progress } from '@modelcontextprotocol/client';
import { html, nothing, type TemplateResult } from 'lit';
import { classMap } from 'lit/directives/class-map.js';
import { keyed } from 'lit/directives/keyed.js';
import { isActive, type CallStage } from '../../../core/call/stage-of.js';
import { isUnderWay, type Call } from '../../../core/call/state.js';
import { asString } from '../../../core/util/json.js';
import { oneLine } from '../../../core/util/text.js';
import type { StringKey } from '../../ui/strings.js';
import type { FrameController } from '../controller.js';
import { waitingHeight } from '../height.js';
import { appTitle, toolLabel } from '../settings.js';
import type { DisplayMode } from '../types.js';
import { consentView } from './consent-view.js';

/** A plain result is usually short, so less room is kept for it than for an app. */
const PLAIN_WAITING_HEIGHT = 56;

export interface StageModel {
  frame: FrameController;
  /** What else needs the user beside the app: a server's question, or a sign-in. */
  extras: unknown[];
  mode: DisplayMode;
  hasHeader: boolean;
  /** The plain result is shown, so no loading indicator is needed. */
  showsResult: boolean;
  /** Absent if nobody could cancel the call. */
  onCancel: (() => void) | undefined;
  onExit(): void;
}

export function stageView(model: StageModel): TemplateResult {
  const { frame, extras, mode } = model;
  const { state, call, app, settings } = frame;
  const { t, series, serverTitle } = settings;
  const dialog = frame.dialogs.consent;
  const title = appTitle(settings, app.target);
  const { iframe, prefersBorder, height: appHeight } = app.surface ?? {};
  const floating = mode !== 'inline';
  const hasProgress = showsProgress(model);
  const hasExtras = !!dialog || extras.some(Boolean);
  const isToldElsewhere =
    isUnderWay(call) ||
    hasProgress ||
    hasExtras ||
    model.showsResult ||
    (model.hasHeader && app.phase === 'plain');
  const hasSurface = app.isPresent || (state === 'loading' && !isToldElsewhere);
  const waiting =
    hasSurface && !app.isRetiring && !['running', 'static', 'unloaded'].includes(app.phase);
  // With `header`, the whole frame already has a border.
  const bordered = prefersBorder !== false && !model.hasHeader;
  const edges = bordered ? 2 : 0;
  const height =
    appHeight ?? (app.phase === 'plain' ? PLAIN_WAITING_HEIGHT : waitingHeight(settings));

  return html`<div
    class=${floating ? 'vacant' : ''}
    ?hidden=${!hasSurface && !hasProgress && !hasExtras}
    .style=${floating ? `height:${height + edges}px` : ''}
  >
    ${
      mode === 'pip'
        ? html`<p class="muted">${t('inPip', { title })}</p>
            <button class="button" @click=${model.onExit}>${t('bringBack')}</button>`
        : nothing
    }
    <div
      class="stage ${mode}"
      role=${floating ? 'dialog' : nothing}
      aria-label=${floating ? title : nothing}
    >
      ${mode === 'fullscreen' ? focusGuard('.exit') : nothing}
      <div
        part="surface"
        class=${classMap({ surface: true, waiting, bordered, painted: !!prefersBorder })}
        ?hidden=${!hasSurface}
        .style=${iframe ? '' : `min-height:${height + edges}px`}
      >
        ${iframe}
        ${
          waiting
            ? html`<div class="loading">
                <slot name="loading"
                  >${app.phase === 'plain' ? t('awaitingResult', { tool: toolLabel(settings, app.target) }) : html`<span class="spinner"></span>${t('loadingApp')}`}</slot
                >
              </div>`
            : nothing
        }
      </div>
      ${dialog ? keyed(dialog, consentView(dialog, t, series?.wording, serverTitle)) : nothing}
      ${extras} ${toolbar(model, hasProgress)}
      ${mode === 'fullscreen' ? focusGuard('iframe') : nothing}
    </div>
  </div>`;
}

/** Sends the focus back into the stage, so that Tab cannot reach the page underneath. */
function focusGuard(selector: string): TemplateResult {
  const onFocus = ({ target }: Event): void =>
    (target as Element).parentElement?.querySelector<HTMLElement>(selector)?.focus();
  return html`<span tabindex="0" @focus=${onFocus}></span>`;
}

function showsProgress({ frame, onCancel }: StageModel): boolean {
  const { call, stage, dialogs } = frame;
  if (dialogs.consent?.request.kind === 'tool') return false;
  const isOpen = isActive(stage) || stage === 'asking';
  return isUnderWay(call) || (isOpen && !!(onCancel ?? call.pageProgress));
}

function activityOf(stage: CallStage | undefined, { isQueued }: Call): StringKey {
  if (stage === 'waiting') return isQueued ? 'queued' : 'stage-waiting';
  return stage === 'streaming' ? 'preparing' : 'running';
}

function progressView(text: string, progress: Progress | undefined): TemplateResult {
  const share = Number(progress?.progress) / Number(progress?.total);
  return html`<span class="spinner"></span>
    <span class="label">${oneLine(asString(progress?.message) ?? '', 200) || text}</span>
    ${Number.isFinite(share) ? html`<progress .value=${share} aria-label=${text}></progress>` : nothing}`;
}

function toolbar({ frame, mode, onCancel, onExit }: StageModel, hasProgress: boolean): unknown {
  if (mode === 'inline' && !hasProgress) return nothing;
  const { call, stage, app, settings } = frame;
  const { t } = settings;
  const tool = { tool: toolLabel(settings, app.target) };
  const progress =
    stage === 'asking'
      ? html`<span class="label muted">${t('awaitingAnswer', tool)}</span>`
      : progressView(t(activityOf(stage, call), tool), call.progress ?? call.pageProgress);
  return html`<div class="toolbar" part="toolbar">
    ${hasProgress ? progress : html`<strong>${appTitle(settings, app.target)}</strong>`}
    ${hasProgress && onCancel ? html`<button class="button" @click=${onCancel}>${t(stage === 'asking' ? 'cancelCall' : 'cancel')}</button>` : nothing}
    ${mode === 'inline' ? nothing : html`<button class="button exit" @click=${onExit}>${t('exitDisplayMode')}</button>`}
  </div>`;
}
