// The ways to add a server: one that the site offers, or a pasted address.
import { html, nothing, type TemplateResult } from 'lit';
import { errorView } from '../ui/error-view.js';
import { tokenField, type PanelModel } from './row-view.js';

export function addView({ servers, t }: PanelModel): TemplateResult {
  const { adding, rows = [] } = servers;
  const offered = servers.offered.filter(({ url }) => !rows.some((row) => row.url === url));
  const onSubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const [url, token] = Array.from(form.querySelectorAll('input'), ({ value }) => value);
    if (await servers.add(url!, token!.trim() || undefined)) form.reset();
  };
  return html`<div class="add" role="group" aria-label=${t('addServer')}>
    <strong>${t('addServer')}</strong>
    ${
      offered.length
        ? html`<div class="actions">
            <span class="muted">${t('offeredServers')}</span>
            ${offered.map(
              ({ url, title: name }) =>
                html`<button
                  class="button offered"
                  part="offered"
                  aria-label=${t('actionOn', { action: t('add'), name })}
                  @click=${() => servers.add(url)}
                >
                  ${name}
                </button>`,
            )}
          </div>`
        : nothing
    }
    <form @submit=${onSubmit}>
      <div class="line">
        <input
          name="url"
          part="url"
          inputmode="url"
          dir="ltr"
          required
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          aria-label=${t('serverUrl')}
          placeholder="https://mcp.example.com/mcp"
        />
        <button class="button primary" part="add">${t('add')}</button>
        ${adding.isBusy ? html`<span class="spinner"></span>` : nothing}
      </div>
      <details>
        <summary>${t('useToken')}</summary>
        ${tokenField(t, false)}
      </details>
    </form>
    ${adding.failure ? errorView(adding.failure, t) : nothing}
  </div>`;
}
