// Lays out the form's fields: a heading, a control or members, and notes.
import { html, nothing, type TemplateResult } from 'lit';
import { classMap } from 'lit/directives/class-map.js';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { extraOf, isMap, propertiesOf } from '../../../core/schema/shape.js';
import { typeLabel, typeWords } from '../schema-labels.js';
import type { StringKey, Translate } from '../strings.js';
import { blankContent, initialField, itemSlot, newExtra } from './build.js';
import {
  branchControl,
  checkbox,
  checklist,
  choiceControl,
  fitsCheckbox,
  fitsChecklist,
  isSettled,
} from './choice-controls.js';
import type { Control, Suggester } from './controls.js';
import { takesNull, type Content, type Field } from './field.js';
import { notesView } from './notes.js';
import { fieldLabel, type Fields } from './overlay.js';
import { afterPress } from './press.js';
import { removeRow, spreadRow } from './rows.js';
import type { Issue } from './rules.js';
import { editorOf, isJsonBox, textControl } from './text-control.js';

/** The field to focus after a render. Without `always`, only if the render lost the focus. */
export interface Focus {
  id: string;
  always?: boolean;
  caret?: number;
}

export interface FormContext {
  t: Translate;
  issues: Map<Field, Issue>;
  doubts: Set<Field>;
  showAll: boolean;
  isPlain: boolean;
  fields: Fields;
  suggester: Suggester | undefined;
  changed(focus?: Focus): void;
}

interface Placement {
  label: string;
  /** The field has no heading: it is the whole form, or a branch under its union's picker. */
  bare?: boolean;
  isBranch?: boolean;
  /** The field's key is typed by the user. */
  keyed?: boolean;
  /** Present for a row of a list or a map. */
  remove?(): void;
  spread?: Control['spread'];
}

/** The control for each layout. `listMembers` and `objectMembers` draw arrays and objects. */
const CONTROLS = {
  text: textControl,
  choice: choiceControl,
  union: branchControl,
  checkbox,
  checklist,
  array: () => nothing,
  object: () => nothing,
};
type Layout = keyof typeof CONTROLS;

function layoutOf(field: Field, isPlain: boolean): Layout {
  const { kind } = field.shape;
  if (isJsonBox(field)) return 'text';
  if (isPlain && fitsCheckbox(field)) return 'checkbox';
  if (isPlain && fitsChecklist(field)) return 'checklist';
  if (kind === 'boolean' || kind === 'choice') return 'choice';
  return kind === 'union' || kind === 'array' || kind === 'object' ? kind : 'text';
}

const isGroup = (layout: Layout): boolean => ['checklist', 'array', 'object'].includes(layout);

const ids = new WeakMap<Field, string>();
let lastId = 0;

function idOf(field: Field): string {
  if (!ids.has(field)) ids.set(field, `field-${++lastId}`);
  return ids.get(field)!;
}

export const rootView = (root: Field, context: FormContext): TemplateResult =>
  fieldView(root, { label: context.t('argumentsName'), bare: true }, context);

function fieldView(field: Field, placement: Placement, context: FormContext): TemplateResult {
  const { t, isPlain } = context;
  const { content } = field;
  const { label, bare, remove } = placement;
  const id = idOf(field);
  const layout = layoutOf(field, isPlain);
  const issue = context.showAll || field.touched ? context.issues.get(field) : undefined;
  const control: Control = {
    field,
    id,
    label,
    t,
    describedBy: `${id}-notes`,
    invalid: !!issue,
    isPlain,
    suggester: field.depth === 1 ? context.suggester : undefined,
    spread: placement.spread,
    set(next, caret) {
      field.content = next;
      context.changed({ id, caret });
    },
    touch: () =>
      afterPress(() => {
        field.touched = true;
        context.changed();
      }),
  };
  const name = placement.keyed ? keyControl(field, label, context) : undefined;
  const heading = isPlain ? plainHeading : signature;
  const isNamedGroup = isGroup(layout) && !bare;
  const isLine = isPlain && !!remove && !name && (layout === 'text' || layout === 'choice');
  return html`<div
    part=${bare ? nothing : 'field'}
    class=${classMap({ field: true, bare: !!bare, 'field-row': isLine, 'field-switch': layout === 'checkbox' })}
    id="${id}-field"
    role=${isNamedGroup ? 'group' : nothing}
    aria-label=${isNamedGroup ? label : nothing}
  >
    ${bare || isLine ? nothing : heading(control, layout, name, remove)}
    ${CONTROLS[layout](control)} ${isLine ? action(control, 'remove', remove) : nothing}
    ${notesView(control, { issue, isDoubtful: context.doubts.has(field), hasDescription: !bare && !remove })}
    ${layout === 'object' ? objectMembers(field, placement, context) : nothing}
    ${layout === 'array' ? listMembers(field, label, context) : nothing}
    ${content?.kind === 'branch' ? fieldView(content.field, { label, bare: true, isBranch: true }, context) : nothing}
  </div>`;
}

const action = ({ label, t }: Control, key: StringKey, run: () => void): TemplateResult =>
  html`<button
    type="button"
    class="link field-action"
    aria-label=${t('actionOn', { action: t(key), name: label })}
    @click=${run}
  >
    ${t(key)}
  </button>`;

const requiredMark = (t: Translate): TemplateResult =>
  html`<span class="required">${t('required')}</span>`;

/** The heading for end users. `name` is a map key's input, which replaces the label. */
function plainHeading(
  control: Control,
  layout: Layout,
  name: TemplateResult | undefined,
  remove: (() => void) | undefined,
): TemplateResult {
  const { field, id, label, t, set } = control;
  const { content, required, shape } = field;
  const wasAdded = !required && content?.kind === 'object' && content.fields.length > 0;
  const takeAway = remove ?? (wasAdded ? (): void => set(undefined) : undefined);
  const isGiven = layout === 'checkbox' || isSettled(field, true);
  const needsValue = required && !remove && !takesNull(shape) && !isGiven;
  return html`<div class="field-label">
    ${name ?? html`<label part="label" for=${isGroup(layout) ? nothing : id} dir="auto">${label}</label>`}
    ${needsValue ? requiredMark(t) : nothing}
    ${takeAway ? html`<span class="field-actions">${action(control, 'remove', takeAway)}</span>` : nothing}
  </div>`;
}

/** The heading for developers: name, type, and buttons to set null, empty or unset. */
function signature(
  control: Control,
  layout: Layout,
  name: TemplateResult | undefined,
  remove: (() => void) | undefined,
): TemplateResult {
  const { field, id, label, t } = control;
  const { content, required, shape } = field;
  const hasPlaceholder = layout === 'text' && !editorOf(field).startsWith('date');
  const showsOwnState = hasPlaceholder || layout === 'choice' || layout === 'union';
  const state = content?.kind === 'null' ? 'null' : content ? '' : t('notSent');
  return html`<div class="signature">
    ${name ?? html`<label part="label" for=${isGroup(layout) ? nothing : id}><code class="name">${label}</code></label>`}
    <code class="muted">${isJsonBox(field) ? t('jsonMode') : typeWords(typeLabel(shape), t)}</code>
    ${required && !remove ? requiredMark(t) : nothing}
    ${state && !showsOwnState ? html`<span class="muted state">${state}</span>` : nothing}
    <span class="field-actions"
      >${valueActions(control, layout)}${remove ? action(control, 'remove', remove) : nothing}</span
    >
  </div>`;
}

function valueActions(control: Control, layout: Layout): unknown[] {
  const { field, set } = control;
  const { content, required, shape } = field;
  // A `<select>` has null and unset as options, and code cannot clear a partly typed date.
  if (layout === 'choice' || layout === 'union' || content?.kind === 'unfinished') return [];
  const isText = shape.kind === 'string' && !isJsonBox(field);
  const addLines = (): void => {
    field.editor = 'textarea';
    set(content);
  };
  return [
    isText && editorOf(field) === 'text' && action(control, 'multiline', addLines),
    isText &&
      content?.kind !== 'text' &&
      action(control, 'setEmpty', () => set({ kind: 'text', text: '' })),
    layout === 'array' &&
      content?.kind !== 'list' &&
      action(control, 'setEmpty', () => set({ kind: 'list', items: [] })),
    layout === 'object' &&
      !shape.schema.properties &&
      content?.kind !== 'object' &&
      action(control, 'setEmpty', () => set(blankContent(field))),
    shape.nullable &&
      content?.kind !== 'null' &&
      action(control, 'setNull', () => set({ kind: 'null' })),
    content && !required && action(control, 'unset', () => set(undefined)),
  ].filter(Boolean);
}

function keyControl(field: Field, label: string, context: FormContext): TemplateResult {
  const onInput = ({ target }: Event): void => {
    field.name = (target as HTMLInputElement).value;
    context.changed();
  };
  return html`<input
    part="input"
    class="key"
    type="text"
    autocomplete="off"
    spellcheck="false"
    aria-label=${context.t('keyOf', { name: label })}
    placeholder=${context.t('key')}
    .value=${live(field.name)}
    @input=${onInput}
  />`;
}

const addButton = (key: StringKey, name: string, t: Translate, add: () => void): TemplateResult =>
  html`<button
    type="button"
    class="button add"
    aria-label=${t('actionOn', { action: t(key), name })}
    @click=${add}
  >
    ${t(key)}
  </button>`;

/** Rows that the user can add and remove: a list's items, or a map's keys. */
function rows(owner: Field, members: Field[], name: string, context: FormContext): unknown {
  const { t, isPlain } = context;
  const keyed = owner.shape.kind === 'object';
  return repeat(members, idOf, (member, index) => {
    const label = isPlain ? t('rowOf', { name, number: index + 1 }) : `${name}[${index}]`;
    const remove = (): void => {
      removeRow(owner, members, index);
      context.changed({ id: idOf(members[index] ?? members.at(-1) ?? owner) });
    };
    const spread = (lines: string[]): void =>
      context.changed({ id: idOf(spreadRow(owner, members, index, lines)) });
    return fieldView(member, { label, keyed, remove, spread: keyed ? undefined : spread }, context);
  });
}

function listMembers(field: Field, label: string, context: FormContext): TemplateResult {
  const items = field.content?.kind === 'list' ? field.content.items : [];
  const next = itemSlot(field, items.length);
  const add = (): void => {
    const item = initialField(next);
    field.content = { kind: 'list', items: [...items, item] };
    context.changed({ id: idOf(item), always: true });
  };
  return html`${items.length ? html`<div class="members">${rows(field, items, label, context)}</div>` : nothing}
  ${next.shape.fault?.reason === 'forbidden' ? nothing : addButton('addItem', label, context.t, add)}`;
}

function offersKeys({ shape, depth }: Field, isPlain: boolean): boolean {
  const { additionalProperties, patternProperties } = shape.schema;
  if (!isMap(shape)) return false;
  if (patternProperties || extraOf(shape).kind !== 'any') return true;
  // Schema libraries often allow extra keys by default, which is no reason to offer "Add key".
  if (isPlain && (!depth || propertiesOf(shape).length)) return false;
  // At the root, a schema that merely omits `additionalProperties` means no parameters.
  return depth > 0 || !!additionalProperties;
}

function objectMembers(field: Field, placement: Placement, context: FormContext): TemplateResult {
  const { label, isBranch } = placement;
  const { t, isPlain } = context;
  const { shape, depth } = field;
  const content = field.content?.kind === 'object' ? field.content : undefined;
  const takesKeys = offersKeys(field, isPlain);
  const open = (): Extract<Content, { kind: 'object' }> =>
    (field.content = content ?? (blankContent(field) as NonNullable<typeof content>));
  const add = (): void => {
    open();
    context.changed({ id: idOf(field) });
  };
  const addKey = (): void => {
    const extra = newExtra(field);
    open().extras.push(extra);
    context.changed({ id: idOf(extra), always: true });
  };
  const memberView = (member: Field): TemplateResult =>
    fieldView(
      member,
      { label: isPlain ? fieldLabel(member, context.fields) : member.name },
      context,
    );
  const { fields: all = [], extras = [] } = content ?? {};
  // Hide a union's discriminator, which only repeats what the branch picker above it says.
  const fields = isPlain && isBranch ? all.filter((member) => !isSettled(member, isPlain)) : all;
  const onlyKeys = takesKeys && !shape.schema.properties;
  return html`${
    fields.length || extras.length
      ? html`<div class=${depth ? 'members' : 'members top'}>
          ${repeat(fields, idOf, memberView)} ${rows(field, extras, label, context)}
        </div>`
      : nothing
  }
  ${!content && !onlyKeys ? addButton('add', label, t, add) : nothing}
  ${takesKeys && (content || onlyKeys) ? addButton('addKey', label, t, addKey) : nothing}`;
}
