// Lays out the form's fields: label, actions, control or members, help, and issue.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { plain } from '../../core/catalog/summary.js';
import { asString } from '../../core/json.js';
import { isMap, tupleOf } from '../../core/schema/shape.js';
import { clip } from '../../core/text.js';
import type { StringKey, Translate } from '../../ui/strings.js';
import { faultText, typeLabel } from '../detail/labels.js';
import {
  branchControl,
  choiceControl,
  isJsonBox,
  isMultiline,
  textControl,
  type Control,
} from './controls.js';
import {
  blankContent,
  entryFor,
  extraSlot,
  initialEntry,
  itemSlot,
  type Content,
  type Entry,
} from './entry.js';
import { readEntry } from './read.js';
import type { Issue } from './rules.js';

const HELP_CHARS = 160;

export interface FormContext {
  t: Translate;
  issues: Map<Entry, Issue>;
  showAll: boolean;
  /** Redraws. The focus goes to the field of this id if it has been lost, or `always`. */
  changed(focusId?: string, always?: boolean): void;
}

interface Placement {
  label: string;
  /** The field is a union's branch, whose picker has the label. */
  bare?: boolean;
  /** The field's key is typed by the person. */
  keyed?: boolean;
  remove?(): void;
}

const ids = new WeakMap<Entry, string>();
let lastId = 0;

function idOf(entry: Entry): string {
  if (!ids.has(entry)) ids.set(entry, `field-${++lastId}`);
  return ids.get(entry)!;
}

export const rootView = (root: Entry, context: FormContext): TemplateResult =>
  field(root, { label: context.t('argumentsName'), bare: true }, context);

function field(entry: Entry, placement: Placement, context: FormContext): TemplateResult {
  const { t } = context;
  const { shape, content, required } = entry;
  const { label, bare, remove } = placement;
  const id = idOf(entry);
  const issue = context.showAll || entry.touched ? context.issues.get(entry) : undefined;
  const described = !bare && !remove ? asString(shape.schema.description) : undefined;
  const help =
    faultText(shape, t) ?? clip(plain(described?.slice(0, HELP_CHARS * 4) ?? ''), HELP_CHARS);
  const control: Control = {
    entry,
    id,
    label,
    t,
    describedBy: `${id}-notes`,
    invalid: !!issue,
    set(next) {
      entry.content = next;
      context.changed(id);
    },
    touch() {
      entry.touched = true;
      context.changed();
    },
  };
  const action = (key: StringKey, run: () => void): TemplateResult =>
    html`<button
      type="button"
      class="link"
      aria-label=${t('actionOn', { action: t(key), name: label })}
      @click=${run}
    >
      ${t(key)}
    </button>`;

  const kind = isJsonBox(entry) ? 'json' : shape.kind;
  const isGroup = kind === 'object' || kind === 'array';
  const isPicker = kind === 'boolean' || kind === 'choice' || kind === 'union';
  const actions = [
    kind === 'string' &&
      !isMultiline(entry) &&
      action('multiline', () => ((entry.multiline = true), context.changed(id))),
    kind === 'string' &&
      content?.kind !== 'text' &&
      action('setEmpty', () => control.set(blankContent(entry))),
    kind === 'array' &&
      content?.kind !== 'list' &&
      action('setEmpty', () => control.set({ kind: 'list', items: [] })),
    !isPicker &&
      shape.nullable &&
      content?.kind !== 'null' &&
      action('setNull', () => control.set({ kind: 'null' })),
    !isPicker && content && !required && action('unset', () => control.set(undefined)),
    remove && action('remove', remove),
  ].filter(Boolean);
  const state = !isGroup ? '' : content?.kind === 'null' ? 'null' : content ? '' : t('notSent');

  return html`<div
    class=${bare ? 'field bare' : 'field'}
    id="${id}-field"
    role=${isGroup && !bare ? 'group' : nothing}
    aria-label=${isGroup && !bare ? label : nothing}
  >
    ${
      bare
        ? nothing
        : html`<div class="signature">
            ${placement.keyed ? keyControl(entry, label, context) : html`<label for=${isGroup ? nothing : id}><code class="name">${label}</code></label>`}
            <code class="muted">${kind === 'json' ? t('jsonMode') : typeLabel(shape)}</code>
            ${required && !remove ? html`<span class="required">${t('required')}</span>` : nothing}
            ${state ? html`<span class="muted state">${state}</span>` : nothing}
            <span class="field-actions">${actions}</span>
          </div>`
    }
    ${isGroup ? nothing : kind === 'union' ? branchControl(control) : isPicker ? choiceControl(control) : textControl(control)}
    <div id="${id}-notes" ?hidden=${!help && !issue}>
      ${issue ? html`<p class="issue">${t(...issue)}</p>` : nothing}
      ${help ? html`<p class="help" dir="auto">${help}</p>` : nothing}
    </div>
    ${kind === 'object' ? objectMembers(entry, placement, context) : nothing}
    ${kind === 'array' ? listMembers(entry, label, context) : nothing}
    ${content?.kind === 'branch' ? field(content.entry, { label, bare: true }, context) : nothing}
  </div>`;
}

function keyControl(entry: Entry, label: string, context: FormContext): TemplateResult {
  const onInput = ({ target }: Event): void => {
    entry.name = (target as HTMLInputElement).value;
    context.changed();
  };
  return html`<input
    class="key"
    type="text"
    autocomplete="off"
    spellcheck="false"
    aria-label=${context.t('keyOf', { name: label })}
    placeholder=${context.t('key')}
    .value=${live(entry.name)}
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

/** Rows that the person can add and remove: a list's items, or a map's keys. */
function rows(
  owner: Entry,
  members: Entry[],
  placement: (index: number) => Placement,
  context: FormContext,
): unknown {
  return repeat(members, idOf, (member, index) => {
    const remove = (): void => {
      members.splice(index, 1);
      // In a tuple, the items that move up take on the schemas of their new places.
      if (tupleOf(owner.shape).length) {
        for (const [i, item] of members.entries()) {
          const { value, unreadable } = readEntry(item);
          if (!unreadable) members[i] = entryFor(itemSlot(owner, i), value);
        }
      }
      context.changed(idOf(owner));
    };
    return field(member, { ...placement(index), remove }, context);
  });
}

function listMembers(entry: Entry, label: string, context: FormContext): TemplateResult {
  const items = entry.content?.kind === 'list' ? entry.content.items : [];
  const next = itemSlot(entry, items.length);
  const add = (): void => {
    const item = initialEntry(next);
    entry.content = { kind: 'list', items: [...items, item] };
    context.changed(idOf(item), true);
  };
  return html`${items.length ? html`<div class="members">${rows(entry, items, (i) => ({ label: `${label}[${i}]` }), context)}</div>` : nothing}
  ${next.shape.fault?.reason === 'forbidden' ? nothing : addButton('addItem', label, context.t, add)}`;
}

function objectMembers(entry: Entry, { label }: Placement, context: FormContext): TemplateResult {
  const { t } = context;
  const { shape, depth } = entry;
  const content = entry.content?.kind === 'object' ? entry.content : undefined;
  // At the root, a schema that merely omits `additionalProperties` means no parameters.
  const takesKeys =
    isMap(shape) &&
    (depth > 0 || !!shape.schema.additionalProperties || !!shape.schema.patternProperties);
  const open = (): Extract<Content, { kind: 'object' }> =>
    (entry.content = content ?? (blankContent(entry) as NonNullable<typeof content>));
  const addKey = (): void => {
    const extra = initialEntry(extraSlot(entry, ''));
    open().extras.push(extra);
    context.changed(idOf(extra), true);
  };
  const { fields = [], extras = [] } = content ?? {};
  const onlyKeys = takesKeys && !shape.schema.properties;
  return html`${
    fields.length || extras.length
      ? html`<div class=${depth ? 'members' : 'members top'}>
          ${repeat(fields, idOf, (member) => field(member, { label: member.name }, context))}
          ${rows(entry, extras, (i) => ({ label: `${label}[${i}]`, keyed: true }), context)}
        </div>`
      : nothing
  }
  ${!content && !onlyKeys ? addButton('add', label, t, () => (open(), context.changed(idOf(entry)))) : nothing}
  ${takesKeys && (content || onlyKeys) ? addButton('addKey', label, t, addKey) : nothing}`;
}
