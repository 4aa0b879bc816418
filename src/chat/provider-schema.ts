// A model's provider refuses the whole request if one tool's schema is unsupported. So each schema
// is rewritten in the subset of JSON Schema that Anthropic, OpenAI and Google all accept. Any other
// rule goes into a description. The server still enforces its own schema.
import {
  extraOf,
  hasType,
  itemOf,
  propertiesOf,
  shapeOf,
  tupleOf,
  type Property,
  type Shape,
} from '../core/schema/shape.js';
import { TooComplex } from '../core/schema/work.js';
import { asString, isRecord, sameJson, type JsonObject } from '../core/util/json.js';
import { clip, jsonLine } from '../core/util/text.js';
import { wellFormedJson } from './provider-text.js';

/** Depth limits to try in turn, since inlining each `$ref` can make a schema too large. */
const DEPTHS = [10, 5, 3, 1];
const MAX_NODES = 2_000;
const MAX_STEPS = 50_000;
const MAX_SCHEMA_CHARS = 200_000;
const MAX_RULE_CHARS = 1_000;
/** Anthropic's rule for the name of a property. */
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
/** Lookaround, named groups, back references and Unicode classes, which providers reject. */
const RARE_REGEX = /\(\?[^:]|\\[1-9kpPu]|\[\^?\]/;

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;

function isCommonRegex(pattern: unknown): boolean {
  try {
    return typeof pattern === 'string' && !RARE_REGEX.test(pattern) && !!new RegExp(pattern, 'u');
  } catch {
    return false;
  }
}

/** Each keyword that limits a value, with the test for whether it can be passed on. */
const RULES: Record<string, (value: unknown) => boolean> = {
  minimum: Number.isFinite,
  maximum: Number.isFinite,
  exclusiveMinimum: Number.isFinite,
  exclusiveMaximum: Number.isFinite,
  multipleOf: (value) => Number.isFinite(value) && (value as number) > 0,
  minLength: isCount,
  maxLength: isCount,
  minItems: isCount,
  maxItems: isCount,
  minProperties: isCount,
  maxProperties: isCount,
  uniqueItems: (value) => typeof value === 'boolean',
  format: (value) => typeof value === 'string',
  pattern: isCommonRegex,
};
const RULES_FOR_DESCRIPTION = [
  ...Object.keys(RULES),
  ...['not', 'if', 'then', 'else', 'contains', 'propertyNames', 'patternProperties'],
  ...['dependencies', 'dependentRequired', 'dependentSchemas', 'examples'],
];

interface Walk {
  depth: number;
  /** The `properties` or `items` of each enclosing schema, to detect recursion. */
  parents: unknown[];
  spent: { nodes: number; steps: number };
}

/** A rewritten schema, with notes for its description on the rules that it could not keep. */
interface Written {
  schema: JsonObject;
  notes: string[];
}

/**
 * Rewrites a tool's input schema for a provider, or returns `undefined` if it is too large even at
 * one level. Its cost is added to `work.steps`.
 */
export function providerSchema(inputSchema: unknown, work = { steps: 0 }): JsonObject | undefined {
  const root = shapeOf(inputSchema);
  let schema: JsonObject | undefined;
  for (const depth of root.fault?.reason === 'complex' ? [] : DEPTHS) {
    const walk = { depth, parents: [], spent: { nodes: 0, steps: 0 } };
    schema ??= attempt(root, walk);
    work.steps += walk.spent.steps;
  }
  work.steps += root.reader.stepsTaken;
  return schema;
}

function attempt(root: Shape, walk: Walk): JsonObject | undefined {
  try {
    const schema = described(root, rootOf(visit(root, walk), walk));
    const fits = JSON.stringify(schema).length <= MAX_SCHEMA_CHARS;
    return fits ? (wellFormedJson(schema) as JsonObject) : undefined;
  } catch (error) {
    if (error instanceof TooComplex) return undefined;
    throw error;
  }
}

function visit(shape: Shape, { spent }: Walk): Shape {
  spent.steps += shape.steps;
  if (++spent.nodes > MAX_NODES || spent.steps > MAX_STEPS) throw new TooComplex();
  return shape;
}

/** Providers need a plain object at the root, so a union's branches are merged into one. */
function rootOf(root: Shape, walk: Walk): Written {
  if (root.kind !== 'union') return objectOf(root, walk);
  const forms = root.branches.map((branch) => objectOf(branch, walk));
  const choices = new Map<string, unknown[]>();
  for (const { schema } of forms)
    for (const [name, property] of Object.entries(schema.properties as JsonObject))
      choices.set(name, [...(choices.get(name) ?? []), property]);
  const properties = [...choices].map(([name, schemas]) => [name, anyOf(schemas)]);
  const required = [...choices.keys()].filter((name) =>
    root.branches.every((branch) => branch.required.includes(name)),
  );
  const rule = `Use one of these forms: ${root.branches.map(formText).join('; or ')}.`;
  return {
    schema: { type: 'object', properties: Object.fromEntries(properties), required },
    notes: [rule, ...new Set(forms.flatMap(({ notes }) => notes))],
  };
}

function formText(form: Shape): string {
  const text = ({ name, shape, required }: Property): string => {
    const value = shape.choices.length === 1 ? ` = ${jsonLine(shape.choices[0])}` : '';
    return `${name}${value}${required ? ' (required)' : ''}`;
  };
  return `{ ${propertiesOf(form).map(text).join(', ')} }`;
}

function write(shape: Shape, walk: Walk): JsonObject {
  const { schema, notes } = typed(visit(shape, walk), walk);
  const { title, default: initial } = shape.schema;
  return described(shape, {
    schema: {
      ...(shape.nullable
        ? { anyOf: [...((schema.anyOf ?? [schema]) as unknown[]), { type: 'null' }] }
        : schema),
      ...(typeof title === 'string' && { title }),
      ...(initial != null && hasType(shape, initial) && { default: initial }),
    },
    notes,
  });
}

function typed(shape: Shape, walk: Walk): Written {
  const { kind, schema, choices, branches } = shape;
  if (kind === 'choice') return { schema: choiceOf(choices), notes: [] };
  if (kind === 'union')
    return { schema: anyOf(branches.map((each) => write(each, walk))), notes: [] };
  const contents = schema.properties ?? schema.items ?? schema.additionalProperties;
  const isRecursive = isRecord(contents) && walk.parents.includes(contents);
  const inner = { ...walk, depth: walk.depth - 1, parents: [...walk.parents, contents] };
  let written: Written = { schema: kind === 'any' ? {} : { type: kind }, notes: [] };
  if (kind === 'array' || kind === 'object') {
    if (!isRecursive && inner.depth > 0)
      written = (kind === 'array' ? arrayOf : objectOf)(shape, inner);
    else written = outlineOf(kind, isRecursive);
  }
  const rules = Object.keys(RULES).filter((key) => RULES[key]!(schema[key]));
  const kept = Object.fromEntries(rules.map((key) => [key, schema[key]]));
  return { schema: { ...written.schema, ...kept }, notes: written.notes };
}

const outlineOf = (type: 'array' | 'object', isRecursive: boolean): Written => ({
  schema: type === 'array' ? { type, items: {} } : { type, properties: {} },
  notes: [isRecursive ? `It has the form of an enclosing ${type}.` : 'Its contents are not shown.'],
});

function choiceOf(choices: unknown[]): JsonObject {
  const types = new Set(choices.map((choice) => typeof choice));
  const type = ['string', 'number', 'boolean'].find(
    (each) => types.size === 1 && types.has(each as 'string'),
  );
  return { ...(type && { type }), enum: [...new Set(choices)] };
}

function anyOf(schemas: unknown[]): JsonObject {
  const distinct = [...new Map(schemas.map((each) => [JSON.stringify(each), each])).values()];
  return distinct.length === 1 ? (distinct[0] as JsonObject) : { anyOf: distinct };
}

function arrayOf(shape: Shape, walk: Walk): Written {
  const tuple = tupleOf(shape).map((_, index) => write(itemOf(shape, index), walk));
  if (!tuple.length)
    return { schema: { type: 'array', items: write(itemOf(shape, 0), walk) }, notes: [] };
  const notes = [`Its first items are, in order: ${ruleText(tuple)}.`];
  return { schema: { type: 'array', items: anyOf(tuple) }, notes };
}

function objectOf(shape: Shape, walk: Walk): Written {
  const all = propertiesOf(shape).map((each) => ({ ...each, schema: write(each.shape, walk) }));
  const named = all.filter(({ name }) => PROPERTY_NAME.test(name));
  const notes = all
    .filter(({ name }) => !PROPERTY_NAME.test(name))
    .map(
      ({ name, required, schema }) =>
        `It also ${required ? 'needs' : 'takes'} the property ${jsonLine(name)}: ${ruleText(schema)}.`,
    );
  const { additionalProperties: others, patternProperties } = shape.schema;
  const required = named.filter((each) => each.required).map(({ name }) => name);
  const schema: JsonObject = {
    type: 'object',
    properties: Object.fromEntries(named.map((each) => [each.name, each.schema])),
    ...(required.length > 0 && { required }),
  };
  // Omit `additionalProperties` if it could forbid a property that only the description names.
  if (others != null && !notes.length && !patternProperties)
    schema.additionalProperties = isRecord(others) ? write(extraOf(shape), walk) : others !== false;
  return { schema, notes };
}

/** Adds the description, with every rule that the schema has lost. */
function described({ schema: original, kind }: Shape, { schema, notes }: Written): JsonObject {
  const isKept = (key: string): boolean =>
    [schema, ...((schema.anyOf ?? []) as JsonObject[])].some((each) =>
      sameJson(each[key], original[key]),
    );
  // A union's own rules are in each of its branches.
  const lost =
    kind === 'union'
      ? []
      : RULES_FOR_DESCRIPTION.filter((key) => original[key] != null && !isKept(key));
  const rules = Object.fromEntries(lost.map((key) => [key, original[key]]));
  const description = [
    asString(original.description),
    ...notes,
    lost.length && `Also: ${ruleText(rules)}`,
  ]
    .filter(Boolean)
    .join('\n');
  return description ? { ...schema, description } : schema;
}

const ruleText = (rule: unknown): string => clip(jsonLine(rule), MAX_RULE_CHARS);
