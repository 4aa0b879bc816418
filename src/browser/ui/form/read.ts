// Reads the value out of the form, and finds what is wrong with it.
import { messageOf } from '../../../core/errors.js';
import { InexactJson, isDecimal, isExact, parseExact } from '../../../core/schema/exact-json.js';
import { sameJson } from '../../../core/util/json.js';
import { clip, quote } from '../../../core/util/text.js';
import { hasDefault, takesNull, type Field } from './field.js';
import { checkRules, type Issue } from './rules.js';

export interface FormValue {
  /** Absent when the field is unset or unreadable. */
  value: unknown;
  issues: Map<Field, Issue>;
  /** Fields that break a rule which many servers apply loosely. They warn, but can be sent. */
  doubts: Set<Field>;
  /** Some input could not be parsed, so `value` lacks part of what is on screen. */
  unreadable: boolean;
}

export function readJson(text: string): { value: unknown } | { issue: Issue } {
  try {
    return { value: parseExact(text) };
  } catch (error) {
    if (!(error instanceof InexactJson))
      return { issue: ['notJson', { detail: messageOf(error) }] };
    return error.reason === 'number'
      ? { issue: ['inexactNumber', { token: clip(error.token, 40) }] }
      : { issue: ['duplicateKey', { token: quote(error.token) }] };
  }
}

function isUntouched(extra: Field): boolean {
  if (!extra.addedWith || extra.name) return false;
  const { value, unreadable } = readField(extra);
  return !unreadable && sameJson(value, extra.addedWith.value);
}

/** An empty string or array counts as missing, unless its minimum or its default allows it. */
function isBlank({ content, shape: { schema } }: Field): boolean {
  if (content?.kind === 'list')
    return !content.items.length && schema.minItems !== 0 && !sameJson(schema.default, []);
  if (content?.kind !== 'text') return !content;
  return !content.text && schema.minLength !== 0 && schema.default !== '';
}

/** With `isPlain` there is no control for null, so a blank, required, nullable field gives null. */
export function readField(root: Field, isPlain = false): FormValue {
  const issues = new Map<Field, Issue>();
  const doubts = new Set<Field>();
  let unreadable = false;
  const refuse = (field: Field, issue: Issue): undefined => {
    unreadable = true;
    issues.set(field, issue);
    return undefined;
  };

  /** Every visible row must be sent, so a row with no value makes the form `unreadable`. */
  function readRow(row: Field): unknown {
    const value = read(row);
    if (value === undefined) unreadable = true;
    return value;
  }

  function valueOf(field: Field): unknown {
    const { content } = field;
    if (isPlain && field.required && isBlank(field)) {
      if (takesNull(field.shape)) return null;
      issues.set(field, ['missing']);
    }
    switch (content?.kind) {
      case undefined:
        if (field.required) issues.set(field, ['missing']);
        return undefined;
      case 'null':
        return null;
      case 'text': {
        // End users cannot tell `""` from unset, so omit an empty optional field with no default.
        const isLeftOut = isPlain && !content.text && !field.required && !hasDefault(field.shape);
        return isLeftOut ? undefined : content.text;
      }
      case 'unfinished':
        return refuse(field, ['unfinishedDate']);
      case 'choice':
        return content.value;
      case 'number': {
        const text = content.text.trim();
        if (!isDecimal(text) && field.shape.kind === 'integer')
          return refuse(field, ['notInteger']);
        if (!isDecimal(text))
          return refuse(field, [/\d,\d/.test(text) ? 'commaInNumber' : 'notNumber']);
        return isExact(text)
          ? Number(text)
          : refuse(field, ['inexactNumber', { token: clip(text, 40) }]);
      }
      case 'json': {
        const json = readJson(content.text);
        return 'value' in json ? json.value : refuse(field, json.issue);
      }
      case 'list':
        return content.items.map(readRow);
      case 'branch':
        return readRow(content.field);
      case 'object': {
        const pairs = content.fields.map((field) => [field.name, read(field)] as const);
        const names = new Set(content.fields.map(({ name }) => name));
        for (const extra of content.extras) {
          if (isUntouched(extra)) continue;
          pairs.push([extra.name, readRow(extra)]);
          if (extra.addedWith && !extra.name) refuse(extra, ['missingKey']);
          if (names.has(extra.name)) refuse(extra, ['duplicateKey', { token: quote(extra.name) }]);
          names.add(extra.name);
        }
        const hasOnlyUntouchedRows = content.extras.length > 0 && !pairs.length;
        if (hasOnlyUntouchedRows && !field.required && !hasDefault(field.shape)) return undefined;
        return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
      }
    }
  }

  function read(field: Field): unknown {
    const before = issues.size;
    const value = valueOf(field);
    const checked =
      value !== undefined && field.content?.kind !== 'branch' && issues.size === before;
    const verdict = checked ? checkRules(field.shape, value) : undefined;
    if (verdict === 'doubtful') doubts.add(field);
    else if (verdict) issues.set(field, verdict);
    return value;
  }

  const value = read(root);
  return { value, issues, doubts, unreadable };
}
