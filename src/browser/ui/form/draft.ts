import { remainderOf, shapeOf, type Shape } from '../../../core/schema/shape.js';
import { isRecord, sameJson, without, type JsonObject } from '../../../core/util/json.js';
import { quote } from '../../../core/util/text.js';
import { fieldFor, filledField, initialField } from './build.js';
import type { Field, Slot } from './field.js';
import { hiddenIn, overlaid, type Fields } from './overlay.js';
import { readField, readJson, type FormValue } from './read.js';

/** An unsent value, as fields or as JSON. Whichever is shown is what is sent. */
export class Draft {
  root!: Field;
  /** Present in JSON mode. `root` then follows the text as far as it can be read. */
  json: string | undefined;
  /** The user has tried to go on, so every issue is shown. */
  submitted = false;
  /** What the page has laid over the schema. */
  fields: Fields;

  readonly #isPlain: boolean;
  #schema: JsonObject | undefined;
  /** Members that are always sent, and have no field. */
  #fixed: JsonObject;

  constructor(schema: JsonObject | undefined, { isPlain = false, fixed = {}, fields = {} } = {}) {
    this.#schema = schema;
    this.#isPlain = isPlain;
    this.#fixed = fixed;
    this.fields = fields;
    this.fill(undefined);
  }

  /** What has been typed so far, as far as it can be read. It may break the schema. */
  get value(): JsonObject | undefined {
    const { value } = this.read();
    return isRecord(value) ? value : undefined;
  }

  /** Starts again with these values, and the defaults for the rest. */
  fill(values: JsonObject | undefined): void {
    const slot = this.#rootSlot();
    this.root = values ? filledField(slot, this.#shown(values), this.#isPlain) : initialField(slot);
    if (!this.root.content) this.root = fieldFor(slot, {});
    this.submitted = false;
    if (this.json !== undefined)
      this.json = JSON.stringify(readField(this.root).value ?? {}, null, 2);
  }

  /** Carries the values over to a changed schema. Text that cannot be read keeps the old fields. */
  follow(schema: JsonObject | undefined, fixed: JsonObject = {}, fields: Fields = {}): void {
    const asksTheSame = this.#hidesSameFields(fixed) && sameJson(fields, this.fields);
    const isSameSchema = sameJson(schema, this.#schema);
    this.#fixed = fixed;
    if (asksTheSame && isSameSchema) return;
    const old = this.root;
    const { value, unreadable } = readField(old);
    if (unreadable && asksTheSame) return;
    [this.#schema, this.fields] = [schema, fields];
    const slot = this.#rootSlot();
    if (!isRecord(value)) this.root = fieldFor(slot, value);
    else if (!isSameSchema) this.root = fieldFor(slot, this.#shown(value));
    else this.root = keepingUnchanged(old, filledField(slot, this.#shown(value), this.#isPlain));
  }

  editJson(text: string): void {
    this.json = text;
    const json = readJson(text);
    if ('value' in json) this.root = fieldFor(this.#rootSlot(), json.value);
  }

  read(): FormValue {
    const json = this.json === undefined ? undefined : readJson(this.json);
    if (json && 'issue' in json) {
      const issues = new Map([[this.root, json.issue]]);
      return { value: undefined, issues, doubts: new Set(), unreadable: true };
    }
    const outcome = readField(this.root, this.#isPlain);
    const { value, issues } = outcome;
    if (isRecord(value)) {
      const taken = Object.keys(this.#fixed).find((name) => Object.hasOwn(value, name));
      if (taken !== undefined) issues.set(this.root, ['fixedKey', { token: quote(taken) }]);
    } else if (value !== undefined) issues.set(this.root, ['wrongType', { expected: 'object' }]);
    return outcome;
  }

  /** Switches, unless the other mode would lose something that was typed. */
  setMode(mode: 'form' | 'json'): boolean {
    if ((mode === 'json') === (this.json !== undefined)) return true;
    const { value, unreadable } = this.read();
    if (unreadable) this.submitted = true;
    else this.json = mode === 'json' ? JSON.stringify(value ?? {}, null, 2) : undefined;
    return !unreadable;
  }

  /** The value with the fixed members, if nothing is wrong with it. */
  get args(): JsonObject | undefined {
    const { value, issues } = this.read();
    return issues.size ? undefined : { ...(value as JsonObject), ...this.#fixed };
  }

  submit(): JsonObject | undefined {
    const { args } = this;
    this.submitted = !args;
    return args;
  }

  /** The fields that show these arguments, fixed ones too, unless the page hides them. */
  fieldsFor(args: JsonObject): Field {
    const slot = { ...this.#rootSlot(), shape: overlaid(this.#declared(), this.fields) };
    return fieldFor(slot, without(args, hiddenIn(this.fields)));
  }

  /** The form depends only on the names of fixed arguments, except in a union, where their values rule out branches. */
  #hidesSameFields(fixed: JsonObject): boolean {
    if (sameJson(fixed, this.#fixed)) return true;
    const isUnion = shapeOf(this.#schema ?? true).kind === 'union';
    return !isUnion && sameJson(Object.keys(fixed), Object.keys(this.#fixed));
  }

  #shown(values: JsonObject): JsonObject {
    return without(values, [...Object.keys(this.#fixed), ...hiddenIn(this.fields)]);
  }

  #declared(): Shape {
    const declared = this.#schema && shapeOf(this.#schema);
    // `{}` is how many servers say "no parameters".
    const empty = declared?.kind === 'any' && !declared.fault;
    return empty ? shapeOf({ type: 'object' }) : (declared ?? shapeOf(true));
  }

  #rootSlot(): Slot {
    const shape = overlaid(remainderOf(this.#declared(), this.#fixed), this.fields);
    return { name: '', shape, required: true, depth: 0 };
  }
}

/** A page may change one field while the user types in another, which must keep its text and focus. */
function keepingUnchanged({ content: old }: Field, root: Field): Field {
  const { content } = root;
  if (content?.kind !== 'object' || old?.kind !== 'object') return root;
  const keyOf = ({ name, required, shape }: Field): unknown => [name, required, shape.schema];
  content.fields = content.fields.map(
    (field) => old.fields.find((each) => sameJson(keyOf(each), keyOf(field))) ?? field,
  );
  return root;
}

/** Each field's place in the value, for issues that have no field to stand beside. */
export function pathsOf(
  field: Field,
  path = '',
  paths = new Map<Field, string>(),
): Map<Field, string> {
  paths.set(field, path);
  const { content } = field;
  if (content?.kind === 'branch') pathsOf(content.field, path, paths);
  if (content?.kind === 'list')
    content.items.forEach((item, i) => pathsOf(item, `${path}[${i}]`, paths));
  if (content?.kind === 'object') {
    for (const member of [...content.fields, ...content.extras]) {
      pathsOf(member, path ? `${path}.${member.name}` : member.name, paths);
    }
  }
  return paths;
}
