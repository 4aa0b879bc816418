import { html, nothing, type TemplateResult } from 'lit';
import { sameJson } from '../../core/util/json.js';
import type { SchemaForm } from '../ui/form/schema-form.js';
import type { Translate } from '../ui/strings.js';

export interface RequestFormModel {
  /** The form's accessible name. Without it, this is the catalog's "Try it", with a JSON view. */
  name?: string;
  /** The text of the main button. */
  action: string;
  send(): void;
  t: Translate;
}

/** The usual limit for a double click. */
const DOUBLE_PRESS_MS = 500;
const lastPresses = new WeakMap<EventTarget, { at: number; value: unknown }>();

/** A double click or a bouncing key is one press, even if the tool has answered in between. */
export function isSecondPress(event: UIEvent, value?: unknown): boolean {
  const last = lastPresses.get(event.currentTarget!);
  lastPresses.set(event.currentTarget!, { at: event.timeStamp, value });
  const isSoon = !!last && event.timeStamp - last.at < DOUBLE_PRESS_MS;
  return event.detail > 1 || (event.isTrusted && isSoon && sameJson(value, last.value));
}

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
    const isShortcut = event.ctrlKey || event.metaKey;
    if (event.repeat || isShortcut) event.preventDefault();
    if (isShortcut && !event.repeat && !isSecondPress(event, form.value)) send();
  };
  // Enter in a field fires a click on the submit button, so this catches a double Enter too.
  const onClick = (event: MouseEvent): void => {
    if (isSecondPress(event, form.value)) event.preventDefault();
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
      <button part="run" class="button primary" @click=${onClick}>${action}</button>
      <button type="button" class="button reset" @click=${() => form.reset()}>${t('reset')}</button>
      ${status}
    </div>
  </form>`;
}
