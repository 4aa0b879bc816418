// Short labels for a schema's types and rules, shared by the parameter tree and the form.
import { propertyLabel, readableName } from '../../core/schema/label.js';
import { itemOf, propertiesOf, type Property, type Shape } from '../../core/schema/shape.js';
import { asString } from '../../core/util/json.js';
import { clip, oneLine } from '../../core/util/text.js';
import type { StringKey, Translate } from './strings.js';

const RULES = [
  'format',
  'minimum',
  'exclusiveMinimum',
  'maximum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'pattern',
  'minItems',
  'maxItems',
  'uniqueItems',
  'minProperties',
  'maxProperties',
  'deprecated',
];

export const literal = (value: unknown): string => clip(JSON.stringify(value), 200);

/** A value as someone would type it. */
export const spellingOf = (value: unknown): string =>
  typeof value === 'string' ? clip(value, 200) : literal(value);

const TYPE_NAMES = /string|number|integer|boolean|object|array|null|any/g;

/** Translates the type names in a `typeLabel`. */
export const typeWords = (label: string, t: Translate): string =>
  label.replace(TYPE_NAMES, (name) => t(`type-${name}` as StringKey));

export function typeLabel(shape: Shape, depth = 0): string {
  const typeOf = (value: unknown): string =>
    value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  let types: string[] = [shape.kind];
  if (shape.kind === 'choice') types = shape.choices.map(typeOf);
  if (shape.kind === 'union') types = shape.branches.map((branch) => typeLabel(branch, depth + 1));
  if (shape.kind === 'array' && depth < 2) {
    const item = typeLabel(itemOf(shape, 0), depth + 1);
    if (item !== 'any') types = [item.includes('|') ? `(${item})[]` : `${item}[]`];
  }
  return [...new Set([...types, ...(shape.nullable ? ['null'] : [])])].join(' | ');
}

/** Constraints by their JSON Schema names. A bound of ±`MAX_SAFE_INTEGER` says nothing. */
export const rulesOf = ({ schema }: Shape): string[] =>
  RULES.filter((rule) => {
    const value = schema[rule];
    return value != null && value !== false && Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER;
  }).map((rule) =>
    schema[rule] === true
      ? rule
      : `${rule}: ${clip(asString(schema[rule]) ?? literal(schema[rule]), 200)}`,
  );

/** What tells one branch of a union from the others: a title, a fixed field, or its own keys. */
function describeBranch(branch: Shape, t: Translate): string {
  const title = asString(branch.schema.title);
  if (title) return title;
  if (branch.kind === 'choice') return branch.choices.map(literal).join(' | ');
  if (branch.kind !== 'object') return typeWords(typeLabel(branch), t);
  const fixed = fixedPropertyOf(branch);
  if (fixed) return `${fixed.name}: ${literal(fixed.shape.choices[0])}`;
  const keys = mainPropertiesOf(branch).map(({ name }) => name);
  return keys.length ? `{ ${keys.join(', ')} }` : t('type-object');
}

function describeBranchPlainly(branch: Shape, t: Translate): string {
  const title = asString(branch.schema.title);
  if (title) return readableName(title);
  if (branch.kind === 'choice') return branch.choices.map(spellingOf).join(', ');
  const fixed = fixedPropertyOf(branch);
  if (fixed) return readableName(spellingOf(fixed.shape.choices[0]));
  return (
    mainPropertiesOf(branch).map(propertyLabel).join(', ') || t(`kind-${branch.kind}` as StringKey)
  );
}

const fixedPropertyOf = (branch: Shape): Property | undefined =>
  propertiesOf(branch).find(({ shape }) => shape.choices.length === 1);

const mainPropertiesOf = (branch: Shape): Property[] =>
  propertiesOf(branch)
    .filter(({ required }) => required || !branch.required.length)
    .slice(0, 4);

type BranchLabeller = (union: Shape, index: number, t: Translate) => string;

/** Caches a union's branch labels. A duplicate label gets a prefix, such as "Option 2". */
function branchLabeller(describe: (branch: Shape, t: Translate) => string): BranchLabeller {
  const known = new WeakMap<Shape, { t: Translate; labels: string[] }>();
  return (union, index, t) => {
    if (known.get(union)?.t !== t)
      known.set(union, { t, labels: union.branches.map((each) => oneLine(describe(each, t), 60)) });
    const { labels } = known.get(union)!;
    const label = labels[index]!;
    return labels.indexOf(label) < index
      ? `${t('option', { number: index + 1 })}: ${label}`
      : label;
  };
}

export const branchLabel = branchLabeller(describeBranch);
export const plainBranchLabel = branchLabeller(describeBranchPlainly);

/** A choice as its value, with the title that the schema gives it. */
export function titledChoice({ titles }: Shape, value: unknown, spelling: string): string {
  const title = oneLine(titles.get(value) ?? '', 200);
  return title && title !== spelling ? `${title} (${spelling})` : spelling;
}

export function faultText({ fault }: Shape, t: Translate): string | undefined {
  if (fault?.reason === 'reference') return t('remoteReference', { ref: clip(fault.ref, 200) });
  return fault && t(fault.reason === 'forbidden' ? 'notAllowed' : 'tooComplex');
}
