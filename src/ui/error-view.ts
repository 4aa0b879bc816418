import { html, nothing, type TemplateResult } from 'lit';
import type { McpUiError } from '../core/errors.js';
import type { Translate } from './strings.js';

export const errorDetail = ({ code, message }: McpUiError, t: Translate): string =>
  t('errorDetail', { code, message });

export const errorView = (error: McpUiError, t: Translate, retry?: () => void): TemplateResult =>
  html`<div class="failure" part="error" role="alert">
    <strong>${t(error.code)}</strong>
    <p dir="auto">${errorDetail(error, t)}</p>
    ${retry ? html`<button class="button" @click=${retry}>${t('retry')}</button>` : nothing}
  </div>`;
