import { html, nothing, type TemplateResult } from 'lit';
import { effectToldBy, problemOf } from '../../core/effect.js';
import type { McpUiError } from '../../core/errors.js';
import type { Translate } from './strings.js';

/** The translated headline. The error's own `message` has the detail, and is in English. */
export const errorTitle = ({ code, reason }: McpUiError, t: Translate): string => t(reason ?? code);

/** An `mcp-url` server's id is its host name. Users see "The server", and `mcp-error` the id. */
const NAMED_BY_HOST = /^Server "\S+[.:]\S+"/;

/** Appends whether the tool ran, so that this shows even if `strings.errorDetail` is empty. */
export function errorDetail(error: McpUiError, t: Translate): string {
  const { code, reason = '' } = error;
  const effect = effectToldBy(error);
  const message = (effect ? problemOf(error) : error.message).replace(NAMED_BY_HOST, 'The server');
  const detail = t('errorDetail', { code, reason, message });
  if (!effect) return detail;
  // Omit the message of a declined call: it only names the tool, for developers.
  return `${reason === 'declined' ? '' : detail} ${t(`effect-${effect}`)}`.trim();
}

export const errorView = (error: McpUiError, t: Translate, retry?: () => void): TemplateResult =>
  html`<div
    class=${error.reason === 'declined' || error.reason === 'starting' ? 'invitation' : 'failure'}
    part="error"
    role="alert"
  >
    <strong>${errorTitle(error, t)}</strong>
    <p dir="auto">${errorDetail(error, t)}</p>
    ${retry ? html`<button class="button" @click=${retry}>${t('retry')}</button>` : nothing}
  </div>`;
