// Reads the arguments out of the form, and finds what is wrong with them.
import { messageOf } from '../../core/errors.js';
import { InexactJson, isDecimal, isExact, parseExact } from '../../core/schema/exact-json.js';
import { clip, quote } from '../../core/text.js';
import type { Entry } from './entry.js';
import { ruleIssue, type Issue } from './rules.js';

export interface Reading {
  /** Absent when the field is unset or unreadable. */
  value: unknown;
  issues: Map<Entry, Issue>;
  /** Some text could not be read, so `value` is not all that is shown. */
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

export function readEntry(root: Entry): Reading {
  const issues = new Map<Entry, Issue>();
  let unreadable = false;
  const refuse = (entry: Entry, issue: Issue): undefined => {
    unreadable = true;
    issues.set(entry, issue);
    return undefined;
  };

  /** A row that is shown has to be sent, so one without a value cannot be passed over. */
  function readRow(row: Entry): unknown {
    const value = read(row);
    if (value === undefined) unreadable = true;
    return value;
  }

  function valueOf(entry: Entry): unknown {
    const { content } = entry;
    switch (content?.kind) {
      case undefined:
        if (entry.required) issues.set(entry, ['missing']);
        return undefined;
      case 'null':
        return null;
      case 'text':
        return content.text;
      case 'choice':
        return content.value;
      case 'number': {
        const text = content.text.trim();
        if (!isDecimal(text)) return refuse(entry, ['notNumber']);
        return isExact(text)
          ? Number(text)
          : refuse(entry, ['inexactNumber', { token: clip(text, 40) }]);
      }
      case 'json': {
        const json = readJson(content.text);
        return 'value' in json ? json.value : refuse(entry, json.issue);
      }
      case 'list':
        return content.items.map(readRow);
      case 'branch':
        return readRow(content.entry);
      case 'object': {
        const pairs = content.fields.map((field) => [field.name, read(field)] as const);
        const names = new Set(content.fields.map(({ name }) => name));
        for (const extra of content.extras) {
          pairs.push([extra.name, readRow(extra)]);
          if (names.has(extra.name)) refuse(extra, ['duplicateKey', { token: quote(extra.name) }]);
          names.add(extra.name);
        }
        return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
      }
    }
  }

  function read(entry: Entry): unknown {
    const before = issues.size;
    const value = valueOf(entry);
    const checked =
      value !== undefined && entry.content?.kind !== 'branch' && issues.size === before;
    const issue = checked ? ruleIssue(entry.shape, value) : undefined;
    if (issue) issues.set(entry, issue);
    return value;
  }

  const value = read(root);
  return { value, issues, unreadable };
}
