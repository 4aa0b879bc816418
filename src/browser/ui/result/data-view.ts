// Draws JSON: records as a table, an object as labelled values, and nested data as expandable.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { childShape } from '../../../core/schema/child-shapes.js';
import { shapeOf, type Shape } from '../../../core/schema/shape.js';
import { asArray, asRecord, isRecord, type JsonObject } from '../../../core/util/json.js';
import { clip } from '../../../core/util/text.js';
import type { Translate } from '../strings.js';
import { adoptStyles } from '../styled-element.js';
import { readColumns, type TableSetup } from './columns.js';
import { dataStyles } from './data-styles.js';
import { membersOf, shapeFor, type Member } from './members.js';
import { columnsOf, gridOf, previewOf, recordsOf, type Grid } from './records.js';
import type { MainTable } from './rendition.js';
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
  /** A unique key, under which the view remembers what the user has opened. */
  path: string;
  shape: Shape;
  /** The value from `JSON.parse`. The displayed one keeps a number such as `1.10` as a string. */
  parsed: unknown;
  label?: string;
  /** The columns of a list whose rows are lists. */
  names?: string[];
  /** Set only on the main table and on the objects that contain it. */
  setup?: TableSetup;
  /** How many more levels of wrapper objects are drawn already open. */
  openDepth: number;
}

interface Fields {
  members: Member[];
  main: Member | undefined;
  grid: Grid | undefined;
}

export class DataView {
  readonly #value: unknown;
  readonly #root: Place;
  readonly #onChange: () => void;
  readonly #opened = new Set<string>();
  /** How often the user has asked for more of a long text, list or object. */
  readonly #extraPortions = new Map<string, number>();
  /** Tables by path. A list that is no table maps to `undefined`, so it is examined only once. */
  readonly #tables = new Map<string, Table | undefined>();
  readonly #fields = new Map<string, Fields>();
  readonly #reported = new Set<string>();

  constructor(value: unknown, parsed: unknown, schema: unknown, onChange: () => void) {
    this.#value = value;
    this.#root = { path: '', shape: shapeOf(schema ?? true), parsed, openDepth: OPEN_DEPTH };
    this.#onChange = onChange;
  }

  render(t: Translate, mainTable?: MainTable): TemplateResult {
    const onProblem = (problem: string): void => {
      if (!this.#reported.has(problem)) mainTable?.onProblem(problem);
      this.#reported.add(problem);
    };
    const columns = readColumns(mainTable?.columns, onProblem);
    const root = { ...this.#root, setup: { columns, onSelect: mainTable?.onSelect, onProblem } };
    const value = this.#value;
    // The Python SDK (mcp 1.x) sends a text block per record, so one row arrives as a bare object.
    const isRow = isRecord(value) && columns[0] && columns.every(({ key }) => key in value);
    return html`${adoptStyles(dataStyles)}
      <div class="data">
        ${isRow ? this.#list([value], { ...root, parsed: [root.parsed] }, t) : this.#whole(value, root, t)}
      </div>`;
  }

  /** Draws a value with its first level expanded. */
  #whole(value: unknown, place: Place, t: Translate): unknown {
    if (!isNested(value)) return this.#brief(value, place, VALUE_CHARS, t);
    const narrowed = { ...place, shape: shapeFor(value, place.shape) };
    return Array.isArray(value) ? this.#list(value, narrowed, t) : this.#object(value, narrowed, t);
  }

  /** Draws a value for a cell or beside a label. Nested data is drawn only once it is expanded. */
  #brief(value: unknown, place: Place, chars: number, t: Translate): unknown {
    if (value == null) return nothing;
    if (typeof value !== 'object') return this.#text(plainText(value, t), place, chars, t);
    const count = sizeOf(value);
    if (!count) return html`<span class="muted">${t('emptyValue')}</span>`;
    if (isShortList(value))
      return html`<ul class="tags">
        ${value.map((item) => html`<li dir="auto">${plainText(item ?? t('emptyValue'), t)}</li>`)}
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
      <summary dir="auto">${(isRecord(value) && previewOf(value)) || size}</summary>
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
      return table.render(t, place.setup, (value, parsed, row, column) =>
        this.#brief(value, memberPlace(place, column, parsed, row), CELL_CHARS, t),
      );
    }
    const shown = list.slice(0, this.#portionAt(place));
    const item = (value: unknown, index: number): TemplateResult => {
      const at = {
        path: `${place.path}/${index}`,
        shape: childShape(place.shape, index),
        parsed: asArray(place.parsed)[index],
        openDepth: 0,
      };
      return html`<li>${this.#brief(value, at, VALUE_CHARS, t)}</li>`;
    };
    return html`<ul class="items">
        ${shown.map(item)}
      </ul>
      ${shown.length < list.length ? this.#more(place.path, t) : nothing}`;
  }

  #object(object: JsonObject, place: Place, t: Translate): TemplateResult {
    const { members, main, grid } = this.#fieldsAt(object, place);
    if (!members.length && !main) return html`<span class="muted">${t('tooManyFields')}</span>`;
    const shown = members.slice(0, this.#portionAt(place));
    const field = (member: Member): TemplateResult => {
      const value = object[member.key];
      const at = memberPlace(place, member, asRecord(place.parsed)[member.key]);
      if (member.key === grid?.rowsKey) at.names = grid.names;
      const opened = { ...at, setup: place.setup, openDepth: place.openDepth - 1 };
      return html`<div class=${member === main ? 'main' : nothing}>
        <dt dir="auto" title=${clip(member.description ?? member.key, 500)}>${member.label}</dt>
        <dd>
          ${member === main ? this.#whole(value, opened, t) : this.#brief(value, at, VALUE_CHARS, t)}
        </dd>
      </div>`;
    };
    return html`<dl>${shown.map(field)}${main ? field(main) : nothing}</dl>
      ${shown.length < members.length ? this.#more(place.path, t) : nothing}`;
  }

  #tableAt(list: unknown[], { path, shape, parsed, label, names }: Place): Table | undefined {
    if (!this.#tables.has(path)) {
      const asRecords = (rows: unknown[]): JsonObject[] =>
        (names ? recordsOf(rows, names) : rows) as JsonObject[];
      const records = asRecords(list);
      const keys = names && Array.isArray(list[0]) ? names : columnsOf(records);
      const table =
        keys &&
        new Table({
          records,
          parsed: parsed === list ? records : asRecords(asArray(parsed)),
          keys,
          shape: shapeFor(list[0], childShape(shape, 0)),
          name: label,
          onChange: this.#onChange,
        });
      this.#tables.set(path, table);
    }
    return this.#tables.get(path);
  }

  #fieldsAt(object: JsonObject, { path, shape, openDepth, setup }: Place): Fields {
    const wanted = setup?.columns.map(({ key }) => key) ?? [];
    const id = path + JSON.stringify(wanted);
    if (!this.#fields.has(id)) {
      const grid = gridOf(object);
      const keys = Object.keys(object).filter((key) => !grid || key !== 'columns');
      const all = keys.length > MAX_MEMBERS ? [] : membersOf(keys, shape);
      const rows = all.find(({ key }) => key === grid?.rowsKey);
      const main = openDepth > 0 ? (rows ?? mainMemberOf(object, all, wanted)) : undefined;
      this.#fields.set(id, { members: all.filter((member) => member !== main), main, grid });
    }
    return this.#fields.get(id)!;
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

const plainText = (value: unknown, t: Translate): string =>
  typeof value === 'boolean' ? t(value ? 'yes' : 'no') : String(value);

const isNested = (value: unknown): value is JsonObject | unknown[] =>
  typeof value === 'object' && !!value && sizeOf(value) > 0;

const isShortList = (value: unknown): value is unknown[] =>
  Array.isArray(value) &&
  value.length <= SHORT_LIST_ITEMS &&
  value.every(
    (item) => (item === null || typeof item !== 'object') && String(item).length <= SHORT_CHARS,
  );

const memberPlace = (
  { path }: Place,
  { key, shape, label }: Member,
  parsed: unknown,
  row?: number,
): Place => ({
  path: `${path}/${row ?? ''}${JSON.stringify(key)}`,
  shape,
  parsed,
  label,
  openDepth: 0,
});

/** The member to expand: the list that best fits `columns`, the longest, or the only nested one. */
function mainMemberOf(object: JsonObject, members: Member[], wanted: string[]): Member | undefined {
  const nested = members.filter(({ key }) => isNested(object[key]) && !isShortList(object[key]));
  const lengthOf = ({ key }: Member): number => asArray(object[key]).length;
  const firstOf = ({ key }: Member): unknown => asArray(object[key])[0];
  const fitOf = (list: Member): number =>
    wanted.filter((key) => key in asRecord(firstOf(list))).length;
  const lists = nested.filter((member) => isRecord(firstOf(member)));
  lists.sort((a, b) => fitOf(b) - fitOf(a) || lengthOf(b) - lengthOf(a));
  return lists[0] ?? (nested[1] ? undefined : nested[0]);
}
