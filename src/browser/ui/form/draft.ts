import { remainderOf, shapeOf, type Shape } from '../../../core/schema/shape.js';
import { isRecord, sameJson, without, type JsonObject } from '../../../core/util/json.js';
import { quote } from '../../../core/util/text.js';
import { fieldFor, filledField, initialField } from './build.js';
import type { Field, Slot } from './field.js';
import { hiddenIn, overlaid, type Fields } from './overlay.js';
import { readField, readJson, type FormValue } from './read.js';

/** A form's unsent value, edited as fields or as JSON. The mode on screen is the one sent. */
export class Draft {
  root!: Field;
  /** The text in JSON mode, else `undefined`. `root` is rebuilt whenever the text parses. */
  json: string | undefined;
  /** A submit or a mode switch has failed, so untouched fields show their errors too. */
  submitted = false;
  /** The `fields` property: the host page's overrides of the schema. */
  fields: Fields;

  readonly #isPlain: boolean;
  #schema: JsonObject | undefined;
  /** Arguments that are always sent, and have no field. */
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

  /** Carries the values over to a changed schema. That waits while some input cannot be parsed. */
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

  /** Switches modes. Returns false if some input cannot be parsed, and so would be lost. */
  setMode(mode: 'form' | 'json'): boolean {
    if ((mode === 'json') === (this.json !== undefined)) return true;
    const { value, unreadable } = this.read();
    if (unreadable) this.submitted = true;
    else this.json = mode === 'json' ? JSON.stringify(value ?? {}, null, 2) : undefined;
    return !unreadable;
  }

  /** The value plus the fixed arguments, or `undefined` if any field is invalid. */
  get args(): JsonObject | undefined {
    const { value, issues } = this.read();
    return issues.size ? undefined : { ...(value as JsonObject), ...this.#fixed };
  }

  submit(): JsonObject | undefined {
    const { args } = this;
    this.submitted = !args;
    return args;
  }

  /** Fields for the consent prompt: all of `args`, fixed ones too, except those marked `hidden`. */
  fieldsFor(args: JsonObject): Field {
    const slot = { ...this.#rootSlot(), shape: overlaid(this.#declared(), this.fields) };
    return fieldFor(slot, without(args, hiddenIn(this.fields)));
  }

  /** Only fixed arguments' names matter, except in a union, where values rule out branches. */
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

/** Reuses unchanged fields, so a change to `fields` does not take a typing user's text or focus. */
function keepingUnchanged({ content: old }: Field, root: Field): Field {
  const { content } = root;
  if (content?.kind !== 'object' || old?.kind !== 'object') return root;
  const keyOf = ({ name, required, shape }: Field): unknown => [name, required, shape.schema];
  content.fields = content.fields.map(
    (field) => old.fields.find((each) => sameJson(keyOf(each), keyOf(field))) ?? field,
  );
  return root;
}

/** Each field's path, such as `items[0].name`, to label errors in JSON mode. */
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
