// A row's inline form, which asks for a token, for a new address, or to confirm a removal.
import { html, nothing, type TemplateResult } from 'lit';
import { windowOf } from '../ui/window.js';
import { addressField, tokenFields, tokenIn } from './fields.js';
import type { PanelModel } from './model.js';
import type { Row } from './row.js';

export async function focusPrompt(button: Element, { redraw }: PanelModel): Promise<void> {
  await redraw();
  button.closest('li')?.querySelector<HTMLElement>('.prompt [data-first]')?.focus();
}

export function promptView(row: Row, { servers, t, redraw }: PanelModel): TemplateResult {
  const { prompt, check, server } = row;
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (prompt === 'remove') void servers.remove(row);
    if (prompt === 'address') void servers.move(row, form.querySelector('input')!.value);
    if (prompt === 'token') void servers.signIn(row, 'bearer', windowOf(form), tokenIn(form));
  };
  const close = ({ target }: Event): void => {
    (target as Element)
      .closest('li')!
      .querySelector<HTMLElement>(`[data-opens=${prompt}]`)
      ?.focus();
    row.prompt = row.failure = undefined;
    void redraw();
  };
  const onKeydown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    // Otherwise Escape would also close a `<dialog>` around the panel.
    event.preventDefault();
    close(event);
  };
  const isRemoval = prompt === 'remove';
  const note = {
    remove: t('confirmRemove', { name: server.title }),
    address: check?.hasToken && t('moveSignsOut'),
    token: row.needsToken && t('needsToken'),
  }[prompt!];
  return html`<form class="prompt" @submit=${onSubmit} @keydown=${onKeydown}>
    ${note ? html`<p role="alert" dir="auto">${note}</p>` : nothing}
    ${prompt === 'token' ? tokenFields(t, true, check?.header) : nothing}
    ${prompt === 'address' ? addressField(t, server.url) : nothing}
    <div class="actions">
      <button
        class="button ${isRemoval ? 'danger' : 'primary'}"
        part=${isRemoval ? 'confirm-remove' : nothing}
      >
        ${t(isRemoval ? 'remove' : 'saveToken')}
      </button>
      <button type="button" class="button" ?data-first=${isRemoval} @click=${close}>
        ${t('cancel')}
      </button>
      ${row.isBusy ? html`<span class="spinner"></span>` : nothing}
    </div>
  </form>`;
}
