// A `Shape` is a JSON Schema reduced to what parameter docs, forms and examples need. Children are
// read on demand, so recursive schemas are no special case.
import { MAX_SCHEMA_STEPS } from '../limits.js';
import {
  asArray,
  asRecord,
  isRecord,
  sameJson,
  stringsIn,
  without,
  type JsonObject,
} from '../util/json.js';
import { flatten, isCombined, merge, spend, type SchemaFault, type Traversal } from './flatten.js';
import { TooComplex, stepsOf } from './work.js';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'] as const;

export type Kind = (typeof TYPES)[number] | 'choice' | 'union' | 'any';

export interface Shape {
  readonly kind: Kind;
  /** The keywords in force, with references folded in. */
  readonly schema: JsonObject;
  readonly reader: Reader;
  /** The cost of one visit to this shape, for walkers that cap their work (see work.ts). */
  readonly steps: number;
  readonly nullable: boolean;
  readonly choices: unknown[];
  readonly titles: ReadonlyMap<unknown, string>;
  readonly branches: Shape[];
  readonly required: string[];
  /** Why this field cannot be described. Its kind is then `any`. */
  readonly fault?: SchemaFault;
}

export interface Property {
  name: string;
  shape: Shape;
  required: boolean;
}

export const shapeOf = (schema: unknown, root: unknown = schema): Shape =>
  new Reader(root).read(schema);

/** Reads the parts of one schema, each of them once, within one budget for them all. */
class Reader {
  readonly root: unknown;
  readonly #shapes = new Map<unknown, Shape>();
  #stepsLeft = MAX_SCHEMA_STEPS;

  constructor(root: unknown) {
    this.root = root;
  }

  get stepsTaken(): number {
    return MAX_SCHEMA_STEPS - this.#stepsLeft;
  }

  read(schema: unknown): Shape {
    if (!this.#shapes.has(schema)) this.#shapes.set(schema, this.#readAnew(schema));
    return this.#shapes.get(schema)!;
  }

  #readAnew(schema: unknown): Shape {
    // A schema without `$ref` or combinators cannot blow up, so it spends no shared budget. Any
    // other may take half of what is left, so that one bad field does not spoil the rest.
    const isPlain = !isCombined(schema) && !Array.isArray(asRecord(schema).type);
    const share = (isPlain ? MAX_SCHEMA_STEPS : this.#stepsLeft) / 2;
    const traversal = { root: this.root, parts: 0, stepsLeft: share };
    try {
      return fold(schema, traversal, this);
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      const { title, description } = asRecord(schema);
      return { ...leaf({ title, description }, this), fault: { reason: 'complex' } };
    } finally {
      if (!isPlain) this.#stepsLeft -= share - traversal.stepsLeft;
    }
  }
}

function fold(schema: unknown, traversal: Traversal, reader: Reader): Shape {
  const flat = flatten(schema, traversal);
  const own = leaf(flat, reader);
  if (traversal.fault) return { ...own, kind: 'any', fault: traversal.fault };

  const all = alternatives(flat, traversal, new Set([identityOf(schema)])).map(
    ({ schema: form, fault }): Shape => {
      const shape = form === flat ? own : leaf(form, reader);
      return fault ? { ...shape, kind: 'any', fault } : shape;
    },
  );
  const options = all.filter(({ kind, choices }) => kind !== 'choice' || choices.some(isNotNull));
  const nullable = options.length < all.length || all.some((shape) => shape.nullable);
  const steps = all.reduce((sum, shape) => sum + (shape === own ? 0 : shape.steps), own.steps);
  const outer = { ...own, choices: [], steps };
  if (!all.length) return { ...outer, kind: 'any', fault: { reason: 'forbidden' } };
  if (all.every(({ kind }) => kind === 'choice')) {
    const choices = all.flatMap((shape) => shape.choices);
    if (nullable && !choices.includes(null)) choices.push(null);
    const isUnion = !!(flat.oneOf ?? flat.anyOf);
    const titles = new Map(
      all.flatMap((shape) => [...shape.titles, ...(isUnion ? ownTitle(shape) : [])]),
    );
    return { ...outer, kind: 'choice', nullable: false, choices, titles };
  }
  const [only] = options;
  if (only && options.length === 1) {
    // The field's own title, description and default override those of its only branch.
    const { title, description, default: initial } = flat;
    const words = Object.entries({ title, description, default: initial });
    const given = Object.fromEntries(words.filter(([, value]) => value !== undefined));
    return { ...only, schema: { ...only.schema, ...given }, nullable, steps };
  }
  const branches = options.map((shape) => ({ ...shape, nullable: false }));
  return { ...outer, kind: 'union', nullable, branches };
}

/** Compares by `$ref`, so that two references to one schema are detected as a cycle. */
const identityOf = (schema: unknown): unknown => asRecord(schema).$ref ?? schema;

/** In `oneOf: [{ const, title }]`, a branch's title is that of its one value. */
const ownTitle = ({ choices, schema: { title } }: Shape): [unknown, string][] =>
  choices.length === 1 && typeof title === 'string' ? [[choices[0], title]] : [];

const isNotNull = (value: unknown): boolean => value !== null;

type Form = Pick<Shape, 'schema' | 'fault'>;

/** The forms that a value may take, with nested unions spread out. */
function alternatives(flat: JsonObject, traversal: Traversal, path: Set<unknown>): Form[] {
  const key = ['oneOf', 'anyOf'].find((name) => asArray(flat[name]).length);
  if (!key) {
    const types = Array.isArray(flat.type) && !choicesOf(flat) ? [...new Set(flat.type)] : [];
    if (!types.length) return [{ schema: flat }];
    return types.map((type) => ({ schema: spend({ ...flat, type }, traversal) }));
  }
  const shared = { ...flat };
  for (const name of [key, 'title', 'description', 'default']) delete shared[name];
  return asArray(flat[key]).flatMap((branch) => {
    if (branch === false || path.has(identityOf(branch))) return [];
    traversal.fault = undefined;
    const merged = spend(merge(shared, flatten(branch, traversal)), traversal);
    const { fault } = traversal as Traversal;
    if (fault) return [{ schema: merged, fault }];
    path.add(identityOf(branch));
    const forms = alternatives(merged, traversal, path);
    path.delete(identityOf(branch));
    return forms;
  });
}

function choicesOf(schema: JsonObject): unknown[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  if (asArray(schema.enum).length) return [...asArray(schema.enum)];
  return schema.type === 'null' ? [null] : undefined;
}

function leaf(schema: JsonObject, reader: Reader): Shape {
  const choices = choicesOf(schema);
  const implied =
    schema.properties || schema.additionalProperties || Array.isArray(schema.required)
      ? 'object'
      : schema.items || schema.prefixItems
        ? 'array'
        : 'any';
  return {
    kind: choices ? 'choice' : (TYPES.find((type) => type === schema.type) ?? implied),
    schema,
    reader,
    steps: stepsOf(schema),
    // `nullable` is OpenAPI's keyword, which servers that wrap a REST API pass on.
    nullable: schema.nullable === true,
    choices: choices ?? [],
    titles: new Map(stringsIn(schema.enumNames).map((title, i) => [choices?.[i], title])),
    branches: [],
    required: [...new Set(stringsIn(schema.required))],
  };
}

const propertyLists = new WeakMap<Shape, Property[]>();

/** Declared properties, then required ones that have no declaration. */
export function propertiesOf(shape: Shape): Property[] {
  let properties = propertyLists.get(shape);
  if (!properties) {
    const declared = new Map(Object.entries(asRecord(shape.schema.properties)));
    const required = new Set(shape.required);
    for (const name of required) if (!declared.has(name)) declared.set(name, true);
    properties = [...declared].map(([name, schema]) => ({
      name,
      shape: shape.reader.read(schema),
      required: required.has(name),
    }));
    propertyLists.set(shape, properties);
  }
  return properties;
}

/** An object's shape without the `given` members, or the union branches that they rule out. */
export function remainderOf(shape: Shape, given: JsonObject): Shape {
  const names = Object.keys(given);
  if (!names.length) return shape;
  const fits = (branch: Shape): boolean =>
    propertiesOf(branch).every(
      (each) => !names.includes(each.name) || hasType(each.shape, given[each.name]),
    );
  const fitting = shape.branches.filter(fits);
  if (fitting.length === 1) return remainderOf(fitting[0]!, given);
  const properties = without(asRecord(shape.schema.properties), names);
  return {
    ...shape,
    schema: { ...without(shape.schema, ['default']), properties },
    required: shape.required.filter((name) => !names.includes(name)),
    branches: (fitting.length ? fitting : shape.branches).map((each) => remainderOf(each, given)),
  };
}

/** A tuple's item schemas: `prefixItems` in draft 2020-12, or an `items` array before it. */
export const tupleOf = ({ schema }: Shape): unknown[] =>
  asArray(schema.prefixItems ?? schema.items);

export function itemOf(shape: Shape, index: number): Shape {
  const { items, additionalItems } = shape.schema;
  const rest = Array.isArray(items) ? additionalItems : items;
  return shape.reader.read(tupleOf(shape)[index] ?? rest ?? true);
}

/** The shape of values under undeclared keys. */
export function extraOf({ schema, reader }: Shape): Shape {
  // A server's regular expressions could hang the page, so keys are not matched against them.
  const patterns = Object.values(asRecord(schema.patternProperties));
  const closed = schema.additionalProperties === false;
  if (patterns.length) return reader.read(closed && patterns.length === 1 ? patterns[0] : true);
  return reader.read(schema.additionalProperties ?? true);
}

/** Whether the author expects keys beyond the declared ones. */
export function isMap(shape: Shape): boolean {
  const { additionalProperties, patternProperties, properties } = shape.schema;
  if (isRecord(patternProperties) || additionalProperties) return true;
  return additionalProperties !== false && !Object.keys(asRecord(properties)).length;
}

/** Whether a value is of the shape's type, whatever its contents. */
export function hasType(shape: Shape, value: unknown): boolean {
  switch (shape.kind) {
    case 'any':
      return true;
    case 'choice':
      return shape.choices.some((choice) => sameJson(choice, value));
    case 'union':
      return shape.branches.some((branch) => hasType(branch, value));
    case 'array':
      return Array.isArray(value);
    case 'object':
      return isRecord(value);
    case 'integer':
      return Number.isInteger(value);
    default:
      return typeof value === shape.kind;
  }
}
