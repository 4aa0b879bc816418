// The stage: the app's surface with its consent strip and toolbar, inline or in the top layer.
import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Translate } from '../ui/strings.js';
import type { FrameController } from './controller.js';
import type { McpAppFrame } from './element.js';
import { consentStrip, progressView } from './strips.js';
import type { DisplayMode } from './types.js';

const PLAIN_WAITING_HEIGHT = 56;

interface StageOptions {
  mode: DisplayMode;
  title: string;
  toolName: string;
  waitingHeight: number;
  t: Translate;
}

export function stageView(
  host: McpAppFrame,
  frame: FrameController,
  { mode, title, toolName, waitingHeight, t }: StageOptions,
): TemplateResult {
  const { attempt, retiring, consent, calls, state, hasApp } = frame;
  const session = retiring?.session ?? attempt?.session;
  const { running, progress } = calls.call;
  const { question } = consent;
  const floating = mode !== 'inline';
  const hasSurface = hasApp || (state === 'loading' && !running);
  const waiting = hasSurface && !retiring && !session?.ready;
  const border = session?.prefersBorder;
  const surface = [
    'surface',
    waiting && 'waiting',
    border !== false && 'bordered',
    border && 'painted',
  ];
  const height =
    hasApp || !attempt?.target ? (session?.height ?? waitingHeight) : PLAIN_WAITING_HEIGHT;
  const showProgress = running && question?.request.kind !== 'tool';
  // In fullscreen, Tab must not wander into the page underneath.
  const guard = (selector: string): unknown =>
    mode === 'fullscreen'
      ? html`<span
          tabindex="0"
          @focus=${() => host.renderRoot.querySelector<HTMLElement>(selector)?.focus()}
        ></span>`
      : nothing;

  return html`<div
    ?hidden=${!hasSurface && !running && !question}
    .style=${floating ? `height:${height + (border === false ? 0 : 2)}px` : ''}
  >
    <div
      class="stage ${mode}"
      role=${floating ? 'dialog' : nothing}
      aria-label=${floating ? title : nothing}
    >
      ${guard('.exit')}
      <div
        part="surface"
        class=${surface.filter(Boolean).join(' ')}
        ?hidden=${!hasSurface}
        .style=${session?.iframe ? '' : `min-height:${height + 2}px`}
      >
        ${session?.iframe}
        ${
          waiting
            ? html`<div class="loading">
                <slot name="loading"><span class="spinner"></span>${t('loadingApp')}</slot>
              </div>`
            : nothing
        }
      </div>
      ${question ? keyed(question, consentStrip(question, t)) : nothing}
      ${
        floating || showProgress
          ? html`<div class="toolbar" part="toolbar">
              ${
                showProgress
                  ? html`${progressView(t('running', { tool: toolName }), progress)}
                      <button class="button" @click=${() => host.cancel()}>${t('cancel')}</button>`
                  : html`<strong>${title}</strong>`
              }
              ${
                floating
                  ? html`<button class="button exit" @click=${() => (host.displayMode = 'inline')}>
                      ${t('exitDisplayMode')}
                    </button>`
                  : nothing
              }
            </div>`
          : nothing
      }
      ${guard('iframe')}
    </div>
  </div>`;
}
