// The fields that the form for a new server shares with the rows.
import { html, type TemplateResult } from 'lit';
import type { Translate } from './words.js';

export const addressField = (t: Translate, url = ''): TemplateResult =>
  html`<input
    name="url"
    part="url"
    inputmode="url"
    dir="ltr"
    required
    data-first
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    value=${url}
    aria-label=${t('serverUrl')}
    placeholder="https://mcp.example.com/mcp"
  />`;

/** `header` names the HTTP header that carried the server's last token, which is the default. */
export const tokenFields = (t: Translate, isRequired: boolean, header?: string): TemplateResult =>
  html`<div class="credential">
    <label>
      ${t('token')}
      <input
        name="token"
        type="password"
        part="token"
        data-first
        autocomplete="off"
        ?required=${isRequired}
      />
    </label>
    <label>
      ${t('header')}
      <input
        name="header"
        part="header"
        dir="ltr"
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        placeholder=${header ?? 'Authorization: Bearer'}
      />
    </label>
    <p class="muted">${t('headerHelp')}</p>
  </div>`;

/** The token, or `Header: token` if a header is named. The backend parses both. */
export function tokenIn(form: HTMLFormElement): string | undefined {
  const fields = new FormData(form);
  const [token = '', header = ''] = ['token', 'header'].map((name) =>
    `${fields.get(name) ?? ''}`.trim(),
  );
  if (!token || !header || token.toLowerCase().startsWith(`${header.toLowerCase()}:`))
    return token || undefined;
  // People also copy the header from their server's docs: "X-API-Key:" or "Authorization: Token".
  return `${header}${header.includes(':') ? '' : ':'} ${token}`;
}
