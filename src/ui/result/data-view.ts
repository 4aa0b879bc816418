// JSON for people: records as a table, an object as labelled values, and nested data that opens in place.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { asArray, isRecord, stringsIn, type JsonObject } from '../../core/json.js';
import { childShape } from '../../core/schema/child-shapes.js';
import { shapeOf, type Shape } from '../../core/schema/shape.js';
import { clip, oneLine } from '../../core/text.js';
import type { Translate } from '../strings.js';
import { adoptStyles } from '../styled-element.js';
import { dataStyles } from './data-styles.js';
import { membersOf, shapeFor, type Member } from './members.js';
import { columnsOf } from './records.js';
import { Table } from './table.js';

const MEMBER_PORTION = 100;
/** An object with more members than this is only in the raw JSON. */
const MAX_MEMBERS = 10_000;
const CELL_CHARS = 120;
const VALUE_CHARS = 500;
const TEXT_PORTION = 20_000;
/** A value of up to this length stays on one line in a table. */
const SHORT_CHARS = 40;
const SHORT_LIST_ITEMS = 8;
/** How many wrappers, as in `{ data: { orders: [] } }`, are open at first. */
const OPEN_DEPTH = 3;

/** Where a value is in the data. */
interface Place {
  /** Tells this place from every other, and so names what the user has opened. */
  path: string;
  shape: Shape;
  label?: string;
  /** How many more levels show their main member unasked. */
  openDepth: number;
}

interface Fields {
  members: Member[];
  main: Member | undefined;
}

export class DataView {
  readonly #value: unknown;
  readonly #root: Place;
  readonly #onChange: () => void;
  readonly #opened = new Set<string>();
  /** How often the user has asked for more of a long text, list or object. */
  readonly #extraPortions = new Map<string, number>();
  /** Has no table for a list that is not one of records. */
  readonly #tables = new Map<string, Table | undefined>();
  readonly #fields = new Map<string, Fields>();

  constructor(value: unknown, schema: unknown, onChange: () => void) {
    this.#value = value;
    this.#root = { path: '', shape: shapeOf(schema ?? true), openDepth: OPEN_DEPTH };
    this.#onChange = onChange;
  }

  render(t: Translate): TemplateResult {
    return html`${adoptStyles(dataStyles)}
      <div class="data">${this.#whole(this.#value, this.#root, t)}</div>`;
  }

  /** A value with its first level in view. */
  #whole(value: unknown, place: Place, t: Translate): unknown {
    if (!isNested(value)) return this.#brief(value, place, VALUE_CHARS, t);
    const narrowed = { ...place, shape: shapeFor(value, place.shape) };
    return Array.isArray(value) ? this.#list(value, narrowed, t) : this.#object(value, narrowed, t);
  }

  /** A value as it stands in a cell or beside a label. What is nested is drawn once it is opened. */
  #brief(value: unknown, place: Place, chars: number, t: Translate): unknown {
    if (value === undefined) return nothing;
    if (value === null) return html`<span class="muted">null</span>`;
    if (typeof value !== 'object') return this.#text(String(value), place, chars, t);
    const count = sizeOf(value);
    if (!count) return html`<span class="muted">${t('emptyValue')}</span>`;
    if (isShortList(value))
      return html`<ul class="tags">
        ${value.map((item) => html`<li dir="auto">${String(item)}</li>`)}
      </ul>`;
    const isOpen = this.#opened.has(place.path);
    const toggle = ({ target }: Event): void => {
      if ((target as HTMLDetailsElement).open) this.#opened.add(place.path);
      else this.#opened.delete(place.path);
      this.#onChange();
    };
    const size = t(Array.isArray(value) ? 'itemCount' : 'fieldCount', {
      count: count.toLocaleString(),
    });
    return html`<details .open=${live(isOpen)} @toggle=${toggle}>
      <summary dir="auto">${(!Array.isArray(value) && previewOf(value)) || size}</summary>
      ${isOpen ? this.#whole(value, place, t) : nothing}
    </details>`;
  }

  #text(text: string, { path }: Place, chars: number, t: Translate): TemplateResult {
    const limit = chars + (this.#extraPortions.get(path) ?? 0) * TEXT_PORTION;
    const size = text.length > SHORT_CHARS ? 'value long' : 'value';
    const more = text.length > limit ? this.#more(path, t) : nothing;
    return html`<span class=${size}>${clip(text, limit)}</span>${more}`;
  }

  #list(list: unknown[], place: Place, t: Translate): unknown {
    const table = this.#tableAt(list, place);
    if (table) {
      return table.render(t, (value, row, column) =>
        this.#brief(value, memberPlace(place, column, row), CELL_CHARS, t),
      );
    }
    const shown = list.slice(0, this.#portionAt(place));
    const item = (value: unknown, index: number): TemplateResult => {
      const at = { path: `${place.path}/${index}`, shape: childShape(place.shape, index) };
      return html`<li>${this.#brief(value, { ...at, openDepth: 0 }, VALUE_CHARS, t)}</li>`;
    };
    return html`<ul class="items">
        ${shown.map(item)}
      </ul>
      ${shown.length < list.length ? this.#more(place.path, t) : nothing}`;
  }

  #object(object: JsonObject, place: Place, t: Translate): TemplateResult {
    const { members, main } = this.#fieldsAt(object, place);
    if (!members.length && !main) return html`<span class="muted">${t('tooManyFields')}</span>`;
    const shown = members.slice(0, this.#portionAt(place));
    const field = (member: Member): TemplateResult => {
      const [value, at] = [object[member.key], memberPlace(place, member)];
      return html`<div class=${member === main ? 'main' : nothing}>
        <dt dir="auto" title=${clip(member.description ?? member.key, 500)}>${member.label}</dt>
        <dd>
          ${member === main ? this.#whole(value, { ...at, openDepth: place.openDepth - 1 }, t) : this.#brief(value, at, VALUE_CHARS, t)}
        </dd>
      </div>`;
    };
    return html`<dl>${shown.map(field)}${main ? field(main) : nothing}</dl>
      ${shown.length < members.length ? this.#more(place.path, t) : nothing}`;
  }

  #tableAt(list: unknown[], { path, shape, label }: Place): Table | undefined {
    if (!this.#tables.has(path)) {
      const keys = columnsOf(list);
      const columns = keys && membersOf(keys, shapeFor(list[0], childShape(shape, 0)));
      const records = list as JsonObject[];
      const onChange = this.#onChange;
      this.#tables.set(path, columns && new Table({ records, columns, name: label, onChange }));
    }
    return this.#tables.get(path);
  }

  #fieldsAt(object: JsonObject, { path, shape, openDepth }: Place): Fields {
    if (!this.#fields.has(path)) {
      const keys = Object.keys(object);
      const all = keys.length > MAX_MEMBERS ? [] : membersOf(keys, shape);
      const main = openDepth > 0 ? mainMemberOf(object, all) : undefined;
      this.#fields.set(path, { members: all.filter((member) => member !== main), main });
    }
    return this.#fields.get(path)!;
  }

  #portionAt({ path }: Place): number {
    return (1 + (this.#extraPortions.get(path) ?? 0)) * MEMBER_PORTION;
  }

  #more(path: string, t: Translate): TemplateResult {
    const grow = (): void => {
      this.#extraPortions.set(path, (this.#extraPortions.get(path) ?? 0) + 1);
      this.#onChange();
    };
    return html`<button class="link" @click=${grow}>${t('showMore')}</button>`;
  }
}

const sizeOf = (value: object): number =>
  (Array.isArray(value) ? value : Object.keys(value)).length;

/** An object's first texts, which mostly say what it is: a name, a title or an address. */
function previewOf(object: object): string {
  const values = Object.values(object);
  const texts = stringsIn(values).filter(Boolean).slice(0, 3);
  // Without this, the preview would pass for the whole value.
  if (texts.length && texts.length < values.length) texts.push('…');
  return oneLine(texts.map((text) => clip(text, SHORT_CHARS)).join(', '), SHORT_CHARS);
}

const isNested = (value: unknown): value is JsonObject | unknown[] =>
  typeof value === 'object' && !!value && sizeOf(value) > 0;

const isShortList = (value: unknown): value is unknown[] =>
  Array.isArray(value) &&
  value.length <= SHORT_LIST_ITEMS &&
  value.every(
    (item) => (item === null || typeof item !== 'object') && String(item).length <= SHORT_CHARS,
  );

const memberPlace = ({ path }: Place, { key, shape, label }: Member, row?: number): Place => ({
  path: `${path}/${row ?? ''}${JSON.stringify(key)}`,
  shape,
  label,
  openDepth: 0,
});

/** The longest list of records, or else the only member that has more to show. */
function mainMemberOf(object: JsonObject, members: Member[]): Member | undefined {
  const nested = members.filter(({ key }) => isNested(object[key]) && !isShortList(object[key]));
  const lengthOf = ({ key }: Member): number => asArray(object[key]).length;
  const lists = nested.filter(({ key }) => isRecord(asArray(object[key])[0]));
  return lists.sort((a, b) => lengthOf(b) - lengthOf(a))[0] ?? (nested[1] ? undefined : nested[0]);
}
