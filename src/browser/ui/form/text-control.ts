// The controls that the user types in: text, dates, numbers and JSON.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { spellingOf } from '../schema-labels.js';
import { emptiedContent, needsJson } from './build.js';
import type { Control } from './controls.js';
import { editorFor, toInstant, toLocalTime } from './editors.js';
import { hasDefault, type Editor, type Field } from './field.js';

export const isJsonBox = (field: Field): boolean =>
  field.content?.kind === 'json' || needsJson(field);

const kindOf = (field: Field): 'json' | 'text' | 'number' =>
  isJsonBox(field) ? 'json' : field.shape.kind === 'string' ? 'text' : 'number';

const textOf = ({ content }: Field): string => (content && 'text' in content ? content.text : '');

export function editorOf(field: Field): Editor {
  const kind = kindOf(field);
  if (kind === 'text') return field.editor ?? editorFor(field);
  // Not `type="number"`, which hides what was typed whenever it cannot parse it.
  return kind === 'json' ? 'textarea' : 'text';
}

export function textControl(control: Control): TemplateResult {
  const editor = editorOf(control.field);
  if (editor === 'textarea') return textArea(control);
  return editor.startsWith('date') ? datePicker(control, editor) : textLine(control, editor);
}

function setText({ field, isPlain, set }: Control, text: string): void {
  const kind = kindOf(field);
  if (kind === 'text' ? text : text.trim()) set({ kind, text });
  else if (isPlain) set(emptiedContent(field));
  else set(kind === 'text' && field.required ? { kind, text } : undefined);
}

function placeholderOf({ field: { content, required, shape }, isPlain, t }: Control): string {
  if (isPlain) {
    const isLeftToServer = !content && !required && hasDefault(shape);
    return isLeftToServer ? t('usesDefault', { value: spellingOf(shape.schema.default) }) : '';
  }
  if (content?.kind === 'null') return 'null';
  if (required) return '';
  return t(content?.kind === 'text' ? 'emptyText' : 'notSent');
}

function textArea(control: Control): TemplateResult {
  const { field, id, label, describedBy, invalid, touch } = control;
  const kind = kindOf(field);
  return html`<textarea
    part="input"
    id=${id}
    class=${kind}
    dir=${kind === 'json' ? 'ltr' : 'auto'}
    rows="3"
    spellcheck="false"
    aria-label=${label}
    aria-describedby=${describedBy}
    aria-invalid=${invalid}
    aria-required=${field.required}
    placeholder=${placeholderOf(control)}
    .value=${live(textOf(field))}
    @input=${({ target }: Event) => setText(control, (target as HTMLTextAreaElement).value)}
    @change=${touch}
  ></textarea>`;
}

function datePicker(control: Control, type: Editor): TemplateResult {
  const { field, id, label, describedBy, invalid, set, touch } = control;
  const text = textOf(field);
  const hasTime = type === 'datetime-local';
  const shown = hasTime && text ? toLocalTime(text) : text;
  // A picker fires no `input` for a date that is partly typed, so keys are watched too.
  const onEdit = ({ target }: Event): void => {
    const { value, validity } = target as HTMLInputElement;
    if (validity.badInput) set({ kind: 'unfinished' });
    else if (value !== shown || field.content?.kind === 'unfinished')
      setText(control, hasTime && value ? toInstant(value) : value);
  };
  return html`<input
    part="input"
    id=${id}
    type=${type}
    max=${hasTime ? '9999-12-31T23:59' : '9999-12-31'}
    aria-label=${label}
    aria-describedby=${describedBy}
    aria-invalid=${invalid}
    aria-required=${field.required}
    .value=${live(shown)}
    @input=${onEdit}
    @keyup=${onEdit}
    @blur=${() => field.content?.kind === 'unfinished' && touch()}
  />`;
}

function textLine(control: Control, type: Editor): TemplateResult {
  const { field, id, label, describedBy, invalid, suggester, spread, set, touch } = control;
  const kind = kindOf(field);
  const canGrow = kind === 'text' && type === 'text';
  /** An `<input>` cannot hold a line break, so the field becomes a text area. */
  const insertLines = (input: HTMLInputElement, lines: string): void => {
    const upToCaret = input.value.slice(0, input.selectionStart!) + lines;
    field.editor = 'textarea';
    set({ kind, text: upToCaret + input.value.slice(input.selectionEnd!) }, upToCaret.length);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !event.shiftKey || event.isComposing || !canGrow) return;
    insertLines(event.target as HTMLInputElement, '\n');
  };
  const onPaste = (event: ClipboardEvent): void => {
    const input = event.target as HTMLInputElement;
    const pasted = event.clipboardData?.getData('text/plain').replace(/\r\n?/g, '\n') ?? '';
    const lines = pasted.split('\n').filter(Boolean);
    // Leave one line to the browser, which drops the line break that ends a copied cell or line.
    if (lines.length < 2) return;
    if (spread && !input.value) spread(lines);
    else if (canGrow) insertLines(input, pasted);
    else return;
    event.preventDefault();
  };
  const suggest = ({ target }: Event): unknown =>
    suggester?.ask(field.name, (target as HTMLInputElement).value);
  const onInput = (event: Event): void => {
    setText(control, (event.target as HTMLInputElement).value);
    suggest(event);
  };
  const values = suggester?.valuesFor(field.name);
  return html`<input
      part="input"
      id=${id}
      type=${type}
      dir="auto"
      inputmode=${kind === 'number' && Number(field.shape.schema.minimum) >= 0 ? 'decimal' : nothing}
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      aria-label=${label}
      aria-describedby=${describedBy}
      aria-invalid=${invalid}
      aria-required=${field.required}
      placeholder=${placeholderOf(control)}
      .value=${live(textOf(field))}
      list=${values ? `${id}-values` : nothing}
      @focus=${suggest}
      @input=${onInput}
      @change=${touch}
      @keydown=${onKey}
      @paste=${onPaste}
    />${values ? html`<datalist id="${id}-values">${values.map((value) => html`<option value=${value}></option>`)}</datalist>` : nothing}`;
}
