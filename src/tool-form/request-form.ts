import { html, nothing, type TemplateResult } from 'lit';
import type { SchemaForm } from '../ui/form/schema-form.js';
import type { Translate } from '../ui/strings.js';

export interface RequestFormModel {
  /** Names a plain form. Without it, this is the catalog's "Try it", which has a JSON view too. */
  name?: string;
  /** The text of the main button. */
  action: string;
  send(): void;
  t: Translate;
}

function skipSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}

/** The form around a schema's fields. */
export function requestForm(
  form: SchemaForm,
  { name, action, send, t }: RequestFormModel,
): TemplateResult {
  const submit = (event: Event): void => {
    event.preventDefault();
    send();
  };
  const onKey = (event: KeyboardEvent): void => {
    const isTextArea = (event.target as Element).localName === 'textarea';
    if (event.key !== 'Enter' || (event.repeat && isTextArea)) return;
    // A held key must not send the request over and over.
    if (event.repeat) event.preventDefault();
    else if (event.ctrlKey || event.metaKey) submit(event);
  };
  const { modeSwitch, fields, status } = form.render(t);
  const heading = html`<div class="actions">
    <h3>${t('tryIt')}</h3>
    ${modeSwitch}
  </div>`;
  return html` <form
    part="form"
    class="form"
    novalidate
    aria-label=${name ?? t('tryIt')}
    @submit=${submit}
    @keydown=${onKey}
  >
    ${name === undefined ? heading : nothing} ${fields}
    <div class="actions">
      <button part="run" class="button primary" @click=${skipSecondClick}>${action}</button>
      <button type="button" class="button reset" @click=${() => form.reset()}>${t('reset')}</button>
      ${status}
    </div>
  </form>`;
}
