// Checks one value against its schema's keywords. A check that is unsafe is left to the server.
import { validate, type Schema } from '@cfworker/json-schema';
import { hasType, itemOf, type Shape } from '../../../core/schema/shape.js';
import type { JsonObject } from '../../../core/util/json.js';
import { clip } from '../../../core/util/text.js';
import { typeLabel, typeWords } from '../schema-labels.js';
import type { StringKey, Translate } from '../strings.js';

export type Issue = [key: StringKey, values?: Record<string, string | number>];

export function issueText([key, values]: Issue, t: Translate, isPlain = false): string {
  // End users cannot read a regular expression. They have the field's help and examples.
  if (isPlain && key === 'rule-pattern') return t('notAsExpected');
  return t(
    key,
    key === 'wrongType' ? { expected: typeWords(String(values?.expected), t) } : values,
  );
}

const BOUNDS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
] as const;
/** Formats whose meaning servers agree on. */
const FORMATS = ['date', 'uuid', 'email', 'uri', 'ipv4', 'ipv6'] as const;
const MAX_FORMAT_CHARS = 2_000;
const MAX_PATTERN_STEPS = 2e7;
const MAX_UNIQUE_ITEMS = 500;

interface Rule {
  keyword: string;
  limit: unknown;
  message: StringKey;
}

/** Whether a server's regex is sure to finish fast on this text. Backtracking can hang the tab. */
function isTame(pattern: string, text: string): boolean {
  if (pattern.length > 500 || /\\[1-9k]/.test(pattern)) return false;
  const bare = pattern.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x');
  if (/\)[*+{]/.test(bare)) return false;
  const loops = (bare.match(/[*+]|\{\d*,/g)?.length ?? 0) + 1;
  const forks = bare.match(/[|?]/g)?.length ?? 0;
  return (text.length + 1) ** loops * 2 ** forks <= MAX_PATTERN_STEPS;
}

/** `format` goes before `pattern`, which often repeats it with a less readable error message. */
function rulesFor(schema: JsonObject, value: unknown): Rule[] {
  const rules: Rule[] = [];
  const add = (keyword: string, message: StringKey): unknown =>
    rules.push({ keyword, limit: schema[keyword], message });
  for (const key of BOUNDS) if (typeof schema[key] === 'number') add(key, `rule-${key}`);
  const { pattern, uniqueItems } = schema;
  if (typeof value === 'string') {
    const format = FORMATS.find((name) => name === schema.format);
    if (format && value.length <= MAX_FORMAT_CHARS) add('format', `format-${format}`);
    if (typeof pattern === 'string' && isTame(pattern, value)) add('pattern', 'rule-pattern');
  }
  if (uniqueItems === true && Array.isArray(value) && value.length <= MAX_UNIQUE_ITEMS)
    add('uniqueItems', 'rule-uniqueItems');
  return rules;
}

export function passes(value: unknown, keyword: string, limit: unknown): boolean {
  try {
    return validate(value, { [keyword]: limit } as Schema, '2020-12').valid;
  } catch {
    // Not a valid JavaScript RegExp, perhaps Python's syntax, so leave the check to the server.
    return true;
  }
}

/**
 * Whether many servers take a text although it breaks the rule. Python's `\w` takes "ö", and an
 * address that works in a browser may hold `[]` or a space.
 */
function isTolerated(text: string, { keyword, limit }: Rule): boolean {
  if (keyword === 'format' && limit === 'uri') return URL.canParse(text);
  return passes(text.replace(/(?![\0-~])[\p{L}\p{M}]/gu, 'a'), keyword, limit);
}

function typeIssue(shape: Shape): Issue {
  if (shape.kind === 'choice' || shape.kind === 'boolean') return ['notAChoice'];
  if (shape.kind === 'integer') return ['notInteger'];
  return shape.kind === 'number' ? ['notNumber'] : ['wrongType', { expected: typeLabel(shape) }];
}

function issueFor(shape: Shape, value: unknown, { keyword, limit, message }: Rule): Issue {
  if (value === '' && keyword === 'minLength' && limit === 1) return ['missing'];
  const values = { limit: clip(String(limit), 100) };
  const isChecklist = shape.kind === 'array' && itemOf(shape, 0).kind === 'choice';
  if (isChecklist && keyword === 'minItems') return ['chooseMore', values];
  if (isChecklist && keyword === 'maxItems') return ['chooseFewer', values];
  return [message, values];
}

/** `'doubtful'` means that the value can be sent with a warning, as the server may accept it. */
export function checkRules(shape: Shape, value: unknown): Issue | 'doubtful' | undefined {
  if (shape.fault?.reason === 'forbidden') return ['notAllowed'];
  if (value === null && shape.nullable) return undefined;
  if (!hasType(shape, value)) return typeIssue(shape);
  const broken = rulesFor(shape.schema, value).filter(
    ({ keyword, limit }) => !passes(value, keyword, limit),
  );
  const firm = broken.find((rule) => typeof value !== 'string' || !isTolerated(value, rule));
  if (firm) return issueFor(shape, value, firm);
  return broken.length ? 'doubtful' : undefined;
}
