// One server: its status, what stands in its way, and its tools.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ListedTool } from '../adapters/http/connection-wire.js';
import { errorView } from '../ui/error-view.js';
import { windowOf } from '../ui/window.js';
import type { Check, Row, Servers } from './servers.js';
import type { Translate } from './words.js';

export interface PanelModel {
  servers: Servers;
  t: Translate;
  /** Resolves when the panel has been drawn. */
  redraw(): Promise<unknown>;
}

const isChecked = ({ target }: Event): boolean => (target as HTMLInputElement).checked;

export function rowView(row: Row, model: PanelModel): TemplateResult {
  const { servers, t } = model;
  const { title: name, url, enabled } = row;
  const check = enabled ? row.check : undefined;
  const status = enabled ? (check?.status ?? 'checking') : 'off';
  const { host, pathname } = new URL(url);
  const label = (action: string): string => t('actionOn', { action, name });
  return html`<li class="server" part="server" data-status=${status}>
    <div class="head">
      <div class="names">
        <strong dir="auto">${name}</strong>
        <code class="muted" dir="ltr">${host}${pathname.replace(/^\/$/, '')}</code>
      </div>
      <span class="status" role="status">${t(`status-${status}`)}</span>
      <input
        type="checkbox"
        role="switch"
        class="switch"
        part="server-switch"
        aria-label=${t('useNamed', { name })}
        .checked=${live(enabled)}
        @change=${(event: Event) => servers.switchServer(row, isChecked(event))}
      />
    </div>
    ${check?.status === 'error' && check.error ? errorView(check.error, t, () => servers.retry(row)) : nothing}
    ${check?.status === 'signed-out' && check.hasToken ? html`<p class="issue" part="error" role="alert">${t('tokenRefused')}</p>` : nothing}
    ${check?.tools.length ? toolsView(row, check.tools, model) : nothing}
    ${check?.status === 'ready' && !check.tools.length ? html`<p class="muted">${t('noTools')}</p>` : nothing}
    ${row.alwaysAllowed.length ? alwaysAllowedView(row, model) : nothing}
    ${row.isSigningIn ? html`<p class="muted" role="status">${t('signingIn')}</p>` : nothing}
    ${row.failure ? errorView(row.failure, t) : nothing}
    ${check && row.showsToken ? tokenView(row, model) : nothing}
    <div class="actions">
      ${check ? signInView(row, check, model) : nothing}
      <button
        class="link remove"
        part="remove"
        aria-label=${label(t('remove'))}
        @click=${() => servers.remove(row)}
      >
        ${t('remove')}
      </button>
    </div>
  </li>`;
}

function signInView(row: Row, check: Check, { servers, t, redraw }: PanelModel): TemplateResult {
  const isRefused = check.status === 'signed-out' || !!check.error?.signIn;
  const canSignIn = isRefused || (check.takesSignIn && !check.hasToken);
  const toggleToken = async ({ target }: Event): Promise<void> => {
    row.showsToken = !row.showsToken;
    await redraw();
    (target as Element).closest('li')?.querySelector<HTMLElement>('[name=token]')?.focus();
  };
  const signIn = (event: Event): Promise<void> =>
    servers.hasOAuth
      ? servers.signIn(row, 'oauth', windowOf(event.target as Node))
      : toggleToken(event);
  return html`${
    canSignIn
      ? html`<button class="button ${isRefused ? 'primary' : ''}" part="sign-in" @click=${signIn}>
          ${t('signIn')}
        </button>`
      : nothing
  }
  ${
    (canSignIn ? servers.hasOAuth : !check.hasToken)
      ? html`<button class="link" aria-expanded=${!!row.showsToken} @click=${toggleToken}>
          ${t('useToken')}
        </button>`
      : nothing
  }
  ${
    check.hasToken
      ? html`<button class="link" part="sign-out" @click=${() => servers.signOut(row)}>
          ${t('signOut')}
        </button>`
      : nothing
  }`;
}

export const tokenField = (t: Translate, isRequired: boolean): TemplateResult =>
  html`<input
    name="token"
    type="password"
    part="token"
    autocomplete="off"
    ?required=${isRequired}
    aria-label=${t('token')}
    placeholder=${t('token')}
  />`;

function tokenView(row: Row, { servers, t }: PanelModel): TemplateResult {
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    void servers.signIn(row, 'bearer', windowOf(form), form.querySelector('input')!.value);
  };
  return html`<form class="line" @submit=${onSubmit}>
    ${tokenField(t, true)}<button class="button">${t('saveToken')}</button>
  </form>`;
}

function alwaysAllowedView(row: Row, { servers, t }: PanelModel): TemplateResult {
  const toolView = (name: string): TemplateResult =>
    html`<li>
      <code dir="auto">${name}</code>
      <button
        class="link"
        part="ask-again"
        aria-label=${t('actionOn', { action: t('askAgain'), name })}
        @click=${() => servers.askAgain(row, name)}
      >
        ${t('askAgain')}
      </button>
    </li>`;
  return html`<div class="allowed">
    <p class="muted">${t('alwaysAllowed')}</p>
    <ul>
      ${repeat(row.alwaysAllowed, (name) => name, toolView)}
    </ul>
  </div>`;
}

function toolsView(row: Row, tools: ListedTool[], { servers, t, redraw }: PanelModel): unknown {
  const on = tools.filter(({ enabled }) => enabled).length;
  const onToggle = ({ target }: Event): void => {
    row.showsTools = (target as HTMLDetailsElement).open;
    void redraw();
  };
  const toolView = (tool: ListedTool): TemplateResult =>
    html`<label class="tool">
      <input
        type="checkbox"
        part="tool-switch"
        .checked=${live(tool.enabled)}
        @change=${(event: Event) => servers.switchTools(row, [tool], isChecked(event))}
      />
      <code dir="auto">${tool.name}</code>
      <span class="muted" dir="auto">${tool.summary || tool.title}</span>
    </label>`;
  const allButton = (enabled: boolean): TemplateResult =>
    html`<button class="link" @click=${() => servers.switchTools(row, tools, enabled)}>
      ${t(enabled ? 'allOn' : 'allOff')}
    </button>`;
  return html`<details ?open=${row.showsTools} @toggle=${onToggle}>
    <summary>${t('toolsOn', { on, count: tools.length })}</summary>
    ${
      row.showsTools
        ? html`<div class="actions">${allButton(true)}${allButton(false)}</div>
            <div class="tools">${tools.map(toolView)}</div>`
        : nothing
    }
  </details>`;
}
