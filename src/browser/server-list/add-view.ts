// The ways to add a server: one that the site offers, or a pasted address.
import { html, nothing, type TemplateResult } from 'lit';
import { errorView } from '../ui/error-view.js';
import { addressField, tokenFields, tokenIn } from './fields.js';
import type { PanelModel } from './model.js';

export function addView({ servers, t }: PanelModel): TemplateResult {
  const { adding, rows = [] } = servers;
  const offered = servers.offered.filter(
    ({ url }) => !rows.some(({ server }) => server.url === url),
  );
  const known = rows.find(({ server }) => server.id === adding.known)?.server;
  const onSubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (adding.isBusy) return;
    const form = event.target as HTMLFormElement;
    // Skip a token in the collapsed section: it may have been typed for another address.
    const token = form.querySelector('details')!.open ? tokenIn(form) : undefined;
    if (await servers.add(form.querySelector('input')!.value, token)) form.reset();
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
        ${addressField(t)}
        <button class="button primary" part="add">${t('add')}</button>
        ${adding.isBusy ? html`<span class="spinner"></span>` : nothing}
      </div>
      <details>
        <summary>${t('useToken')}</summary>
        ${tokenFields(t, false)}
      </details>
    </form>
    ${known ? html`<p class="muted" role="status" dir="auto">${t('alreadyAdded', { name: known.title })}</p>` : nothing}
    ${adding.failure ? errorView(adding.failure, t) : nothing}
  </div>`;
}
