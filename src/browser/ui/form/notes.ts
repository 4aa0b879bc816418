// The text under a field: its validation error, its description, and examples.
import { html, nothing, type TemplateResult } from 'lit';
import { withoutMarks } from '../../../core/catalog/summary.js';
import { asArray, asString } from '../../../core/util/json.js';
import { clip, oneLine } from '../../../core/util/text.js';
import { faultText, literal, spellingOf } from '../schema-labels.js';
import type { Control } from './controls.js';
import { issueText, type Issue } from './rules.js';
import { editorOf, isJsonBox } from './text-control.js';

const HELP_CHARS = 160;
/** Longer, since an end user's form has no parameter tree beside it to show the full text. */
const PLAIN_HELP_CHARS = 2_000;
const MAX_EXAMPLES = 3;

export interface Notes {
  issue: Issue | undefined;
  isDoubtful: boolean;
  /** False for a list row or a union branch, whose parent field shows the description. */
  hasDescription: boolean;
}

export function notesView(control: Control, notes: Notes): TemplateResult {
  const { field, describedBy, isPlain, t } = control;
  const { issue, isDoubtful, hasDescription } = notes;
  const help = [
    faultText(field.shape, t) ?? (hasDescription ? descriptionOf(control) : ''),
    typingHint(control),
  ].filter(Boolean);
  return html`<div
    id=${describedBy}
    class="field-notes"
    ?hidden=${!help.length && !issue && !isDoubtful}
  >
    ${issue ? html`<p class="issue" tabindex="-1">${issueText(issue, t, isPlain)}</p>` : nothing}
    ${isDoubtful ? html`<p class="warning">${t('doubtfulCharacters')}</p>` : nothing}
    ${help.map((text) => html`<p part="help" class="help" dir="auto">${text}</p>`)}
  </div>`;
}

function descriptionOf({ field, isPlain }: Control): string {
  const text = asString(field.shape.schema.description) ?? '';
  return isPlain
    ? clip(text, PLAIN_HELP_CHARS).trim()
    : oneLine(withoutMarks(text.slice(0, HELP_CHARS * 4)), HELP_CHARS);
}

function typingHint({ field, isPlain, t }: Control): string {
  const { kind, schema } = field.shape;
  const isJson = isJsonBox(field);
  if (!isJson && !['string', 'number', 'integer', 'array'].includes(kind)) return '';
  const editor = editorOf(field);
  if (editor === 'date') return '';
  if (editor === 'datetime-local')
    return t('timeZone', { zone: new Intl.DateTimeFormat().resolvedOptions().timeZone });
  const examples = asArray(schema.examples).slice(0, MAX_EXAMPLES);
  const asTyped = (example: unknown): string => [example].flat().map(spellingOf).join(', ');
  if (examples.length)
    return t('forExample', { examples: examples.map(isJson ? literal : asTyped).join(' · ') });
  return isJson && isPlain ? t('enterJson') : '';
}
