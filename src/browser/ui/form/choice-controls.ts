// The controls that the user picks from: a choice, several choices, or a union's branch.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { hasType, type Shape } from '../../../core/schema/shape.js';
import { asArray, sameJson } from '../../../core/util/json.js';
import { oneLine } from '../../../core/util/text.js';
import {
  branchLabel,
  literal,
  plainBranchLabel,
  spellingOf,
  titledChoice,
} from '../schema-labels.js';
import type { Translate } from '../strings.js';
import { emptiedContent, fieldFor, itemSlot, needsJson, branchContent } from './build.js';
import type { Control } from './controls.js';
import { hasDefault, takesNull, type Content, type Field } from './field.js';
import { readField } from './read.js';

interface Option {
  label: string;
  value?: string;
  selected: boolean;
  content(): Content | undefined;
}

const isBlank = ({ content }: Field): boolean =>
  !content || content.kind === 'null' || (content.kind === 'choice' && content.value === null);

/** End users see no difference between null and unset, so one option stands for both. */
function plainOptions({ field, t }: Control, given: Option[]): Option[] {
  const { shape, required } = field;
  const mayBeBlank = takesNull(shape) || (!required && !hasDefault(shape));
  if (!mayBeBlank && !isBlank(field)) return given;
  const label = `(${t(mayBeBlank ? 'notSet' : 'choose')})`;
  return [{ label, selected: isBlank(field), content: () => emptiedContent(field) }, ...given];
}

function exactOptions({ field, t }: Control, given: Option[]): Option[] {
  const { content, required, shape } = field;
  const options = [...given];
  if (shape.nullable) {
    const selected = content?.kind === 'null';
    options.push({ label: 'null', selected, content: () => ({ kind: 'null' }) });
  }
  if (!required || !content) {
    const label = `(${t(required ? 'choose' : 'notSent')})`;
    options.unshift({ label, selected: !content, content: () => undefined });
  }
  return options;
}

function select(control: Control, given: Option[]): TemplateResult {
  const { field, id, label, describedBy, invalid, isPlain, set } = control;
  const options = (isPlain ? plainOptions : exactOptions)(control, given);
  return html`<select
    part="input"
    id=${id}
    class=${isBlank(field) ? 'muted' : ''}
    aria-label=${label}
    aria-describedby=${describedBy}
    aria-invalid=${invalid}
    aria-required=${field.required}
    @change=${({ target }: Event) => set(options[(target as HTMLSelectElement).selectedIndex]?.content())}
  >
    ${options.map((option) => html`<option value=${option.value ?? nothing} .selected=${live(option.selected)}>${option.label}</option>`)}
  </select>`;
}

export function plainChoice(t: Translate, { titles }: Shape, value: unknown): string {
  if (titles.has(value)) return oneLine(titles.get(value)!, 200);
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no');
  return spellingOf(value) || `(${t('emptyText')})`;
}

/** The schema allows one value, and the field holds it and cannot be left out. */
export function isSettled({ shape, content, required }: Field, isPlain: boolean): boolean {
  const holdsIt = content?.kind === 'choice' && hasType(shape, content.value);
  const mustStay = required || (isPlain && hasDefault(shape));
  return shape.choices.length === 1 && holdsIt && mustStay;
}

export function choiceControl(control: Control): TemplateResult {
  const { field, isPlain } = control;
  const { content, shape } = field;
  const allowed = shape.kind === 'boolean' ? [true, false] : shape.choices;
  // A value set by code is listed even if the schema forbids it, so its error can be seen.
  const strays =
    content?.kind === 'choice' && !hasType(shape, content.value) ? [content.value] : [];
  const choices = [...allowed, ...strays].filter((choice) => !isPlain || choice !== null);
  // Quote the labels only to tell "2" from 2, or to show empty text or stray whitespace.
  const needsQuotes = choices.some(
    (choice) => typeof choice !== 'string' || !/^\S+( \S+)*$/.test(choice),
  );
  const labelOf = (value: unknown): string => {
    if (isPlain) return plainChoice(control.t, shape, value);
    if (shape.kind === 'boolean' && typeof value === 'boolean')
      return `${plainChoice(control.t, shape, value)} (${value})`;
    return titledChoice(shape, value, needsQuotes ? literal(value) : String(value));
  };
  if (isSettled(field, isPlain))
    return html`<output id=${control.id}>${labelOf(allowed[0])}</output>`;
  return select(
    control,
    choices.map((value) => ({
      label: labelOf(value),
      value: typeof value === 'object' ? undefined : String(value),
      selected: content?.kind === 'choice' && sameJson(content.value, value),
      content: () => ({ kind: 'choice', value }),
    })),
  );
}

export function branchControl(control: Control): TemplateResult {
  const { field, isPlain, t } = control;
  const { content, shape } = field;
  const set: Control['set'] = (next) => {
    if (content?.kind === 'branch')
      (field.leftBranches ??= new Map()).set(content.index, content.field);
    control.set(next);
  };
  return select(
    { ...control, set, label: t('formOf', { name: control.label }) },
    shape.branches.map((_, index) => ({
      label: (isPlain ? plainBranchLabel : branchLabel)(shape, index, t),
      selected: content?.kind === 'branch' && content.index === index,
      content: () => branchContent(field, index),
    })),
  );
}

/** A checkbox has no way to show "not set", so it suits only a boolean that always has a value. */
export const fitsCheckbox = ({ shape, content }: Field): boolean =>
  shape.kind === 'boolean' &&
  typeof shape.schema.default === 'boolean' &&
  content?.kind === 'choice' &&
  typeof content.value === 'boolean';

export const checkbox = ({ field, id, label, describedBy, set }: Control): TemplateResult =>
  html`<input
    part="input"
    id=${id}
    type="checkbox"
    aria-label=${label}
    aria-describedby=${describedBy}
    .checked=${live(readField(field).value === true)}
    @change=${({ target }: Event) => set({ kind: 'choice', value: (target as HTMLInputElement).checked })}
  />`;

/** Whether a field is an array of enum values that holds only allowed ones, each at most once. */
export function fitsChecklist(field: Field): boolean {
  if (field.shape.kind !== 'array' || field.content?.kind === 'json') return false;
  const slot = itemSlot(field, 0);
  if (slot.shape.kind !== 'choice' || needsJson(slot)) return false;
  const picked = asArray(readField(field).value);
  return slot.shape.choices.filter((choice) => isIn(picked, choice)).length >= picked.length;
}

const isIn = (values: unknown[], value: unknown): boolean =>
  values.some((each) => sameJson(each, value));

export function checklist(control: Control): TemplateResult {
  const { field, describedBy, invalid, set, touch } = control;
  const slot = itemSlot(field, 0);
  const picked = asArray(readField(field).value);
  const toggle = (toggled: unknown): void => {
    const values = slot.shape.choices.filter((each) => isIn(picked, each) !== (each === toggled));
    const items = values.map((value) => fieldFor(slot, value));
    set(items.length ? { kind: 'list', items } : emptiedContent(field));
    if (items.length > Number(field.shape.schema.maxItems)) touch();
  };
  return html`<div class="options">
    ${slot.shape.choices.map(
      (choice) =>
        html`<label
          ><input
            part="input"
            type="checkbox"
            aria-describedby=${describedBy}
            aria-invalid=${invalid}
            .checked=${live(isIn(picked, choice))}
            @change=${() => toggle(choice)}
          />${plainChoice(control.t, slot.shape, choice)}</label
        >`,
    )}
  </div>`;
}
