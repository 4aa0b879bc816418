// The notes below the app or its toolbar, such as that the tool call was cancelled.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { html, nothing } from 'lit';
import { endingOf, type Call } from '../../../core/call/state.js';
import type { Ending } from '../../../core/effect.js';
import type { Translate } from '../../ui/strings.js';
import { withoutEmbeddedApp } from '../app/embedded.js';
import type { AppStatus } from '../app/lifecycle.js';
import type { FrameSettings } from '../settings.js';
import type { FrameState } from '../types.js';

export function noteView(
  state: FrameState,
  call: Call,
  { t, effect }: FrameSettings,
  reopen: () => void,
  rerun: (() => void) | undefined,
): unknown {
  if (state === 'closed') {
    return html`<p class="note muted">
      ${t('closed')} <button class="button" @click=${reopen}>${t('reopen')}</button>
    </p>`;
  }
  const isCancelled = call.cancelReason !== undefined && !call.result && state !== 'error';
  if (!isCancelled) return nothing;
  return html`<p class="note muted" role="status">
    ${effect && !call.ranHere ? `${asSentence(call.cancelReason!)} ${t(`effect-${effect}`)}` : endingText(endingOf(call, effect), t)}
    ${rerun ? html`<button class="button" @click=${rerun}>${t('retry')}</button>` : nothing}
  </p>`;
}

const asSentence = (text: string): string => text.trim().replace(/(?<=[^\p{STerm}…])$/u, '.');

function endingText(ending: Ending, t: Translate): string {
  const sentence = t(`effect-${ending}`);
  if (ending === 'ended') return `${t('callCancelled')} ${sentence}`;
  return ending === 'may-have-run' ? `${t('cancelUnconfirmed')} ${sentence}` : sentence;
}

export const runView = (tool: string, t: Translate, run: () => void): unknown =>
  html`<p class="note">
    <button part="run" class="button primary" @click=${run}>${t('runNamed', { tool })}</button>
  </p>`;

/** The result, if the frame has to show it because no app does. */
export function plainResultOf(
  state: FrameState,
  { result }: Call,
  app: AppStatus,
): CallToolResult | undefined {
  if (result && app.isPresent && app.target && !app.target.uri) return withoutEmbeddedApp(result);
  const isLoading = state === 'loading' && app.phase !== 'finding-slowly';
  // An error result is shown even beside an app, since apps tend to go on waiting for data.
  return result?.isError || (!app.isPresent && !isLoading) ? result : undefined;
}

/** For screen readers. */
export function statusText(state: FrameState, call: Call, tool: string, t: Translate): string {
  if (state === 'loading') return t('loadingApp');
  return call.result ? t('finished', { tool }) : '';
}
