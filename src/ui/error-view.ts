import { html, nothing, type TemplateResult } from 'lit';
import { sentenceFor } from '../core/effect.js';
import type { McpUiError } from '../core/errors.js';
import type { Translate } from './strings.js';

/** The sentence for the user. The error's own message has the detail, and is in English. */
export const errorTitle = ({ code, reason }: McpUiError, t: Translate): string => t(reason ?? code);

export function errorDetail({ code, reason, message, effect }: McpUiError, t: Translate): string {
  const translated = effect && message.replace(sentenceFor(effect), () => t(`effect-${effect}`));
  return t('errorDetail', { code, reason: reason ?? '', message: translated ?? message });
}

export const errorView = (error: McpUiError, t: Translate, retry?: () => void): TemplateResult =>
  html`<div
    class=${error.reason === 'declined' ? 'invitation' : 'failure'}
    part="error"
    role="alert"
  >
    <strong>${errorTitle(error, t)}</strong>
    <p dir="auto">${errorDetail(error, t)}</p>
    ${retry ? html`<button class="button" @click=${retry}>${t('retry')}</button>` : nothing}
  </div>`;
