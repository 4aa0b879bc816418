// One server's row: its status, any error or needed sign-in, and its tools.
import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { McpUiError } from '../../core/errors.js';
import { quote } from '../../core/util/text.js';
import type { ListedTool } from '../../core/wire/connections.js';
import { errorView } from '../ui/error-view.js';
import { windowOf } from '../ui/window.js';
import type { PanelModel } from './model.js';
import { focusPrompt, promptView } from './prompt-view.js';
import type { Check, Row } from './row.js';

const isChecked = ({ target }: Event): boolean => (target as HTMLInputElement).checked;

/** Backend errors name a server by an id, such as "server-5", that the user never sees. */
function withTitle(error: McpUiError, { server }: Row): McpUiError {
  const message = error.message.replaceAll(quote(server.id), () => quote(server.title));
  return new McpUiError(error.code, message, error);
}

export function rowView(row: Row, model: PanelModel): TemplateResult {
  const { servers, t } = model;
  const { title: name, url, alwaysAllowed } = row.server;
  const enabled = row.isOn();
  const check = enabled && row.check?.status !== 'off' ? row.check : undefined;
  const isOffered = servers.offered.some((each) => each.url === url);
  const status = enabled ? (check?.status ?? 'checking') : 'off';
  const { host, pathname, search } = new URL(url);
  return html`<li class="server" part="server" data-status=${status}>
    <div class="head">
      <div class="names">
        <strong dir="auto">${name}</strong>
        <code class="muted" dir="ltr">${host}${pathname.replace(/^\/$/, '')}${search}</code>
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
    ${check?.status === 'error' && check.error ? errorView(withTitle(check.error, row), t, () => servers.retry(row)) : nothing}
    ${check?.status === 'signed-out' && check.hasToken && !row.failure ? html`<p class="issue" part="error" role="alert">${t('tokenRefused')}</p>` : nothing}
    ${check?.tools.length ? toolsView(row, check.tools, model) : nothing}
    ${check?.status === 'ready' && !check.tools.length ? html`<p class="muted">${t('noTools')}</p>` : nothing}
    ${alwaysAllowed.length ? alwaysAllowedView(row, model) : nothing}
    ${row.isSigningIn ? html`<p class="muted" role="status">${t('signingIn')}</p>` : nothing}
    <div class="actions">
      ${check ? signInView(row, check, model) : nothing}
      ${check?.status === 'error' && !isOffered ? html`<button class="link" data-opens="address" @click=${opener(row, 'address', model)}>${t('editAddress')}</button>` : nothing}
      <button
        class="link remove"
        part="remove"
        data-opens="remove"
        aria-label=${t('actionOn', { action: t('remove'), name })}
        @click=${opener(row, 'remove', model)}
      >
        ${t('remove')}
      </button>
    </div>
    ${row.prompt ? keyed(row.prompt, promptView(row, model)) : nothing}
    ${row.failure ? errorView(withTitle(row.failure, row), t) : nothing}
  </li>`;
}

const opener =
  (row: Row, prompt: Row['prompt'], model: PanelModel) =>
  ({ target }: Event): Promise<void> => {
    row.prompt = prompt;
    row.failure = undefined;
    return focusPrompt(target as Element, model);
  };

function signInView(row: Row, check: Check, model: PanelModel): TemplateResult {
  const { servers, t } = model;
  const isRefused = check.status === 'signed-out' || !!check.error?.signIn;
  const canSignIn = isRefused || (check.takesSignIn && !check.hasToken);
  const hasOAuth = servers.hasOAuth && !row.needsToken && !check.header;
  const askForToken = opener(row, 'token', model);
  const signIn = async ({ target }: Event): Promise<void> => {
    await servers.signIn(row, 'oauth', windowOf(target as Node));
    if (row.needsToken) await focusPrompt(target as Element, model);
  };
  return html`${
    canSignIn
      ? html`<button
          class="button ${isRefused && !row.prompt ? 'primary' : ''}"
          part="sign-in"
          data-opens=${hasOAuth ? nothing : 'token'}
          @click=${hasOAuth ? signIn : askForToken}
        >
          ${t('signIn')}
        </button>`
      : nothing
  }
  ${
    (canSignIn ? hasOAuth : !check.hasToken)
      ? html`<button class="link" data-opens="token" @click=${askForToken}>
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
      ${repeat(row.server.alwaysAllowed, (name) => name, toolView)}
    </ul>
  </div>`;
}

function toolsView(row: Row, tools: ListedTool[], { servers, t, redraw }: PanelModel): unknown {
  const on = tools.filter((tool) => row.isOn(tool)).length;
  const onToggle = ({ target }: Event): void => {
    row.showsTools = (target as HTMLDetailsElement).open;
    void redraw();
  };
  const toolView = (tool: ListedTool): TemplateResult =>
    html`<label class="tool">
      <input
        type="checkbox"
        part="tool-switch"
        .checked=${live(row.isOn(tool))}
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
