import type { Tool } from '@modelcontextprotocol/client';
import { html, nothing, type TemplateResult } from 'lit';
import { schemaProblemOf, titleOf } from '../../../core/tool-meta.js';
import { oneLine } from '../../../core/util/text.js';
import type { Translate } from '../../ui/strings.js';
import { isExample, isOffering, type Entry } from '../entry.js';
import { FILTERS, type Filter } from './browse.js';

const MAX_LABEL_CHARS = 200;

/** Matches the query's words and their stems, so that "orders" also highlights "order". */
export function highlighter(query: string): RegExp | undefined {
  const words = query.slice(0, MAX_LABEL_CHARS).match(/[\p{L}\p{N}]+/gu) ?? [];
  const stems = words
    .filter((word) => words.length === 1 || !/^[a-z]{1,2}$|^(the|and|for)$/i.test(word))
    .flatMap((word) => [word, word.replace(/(?<=.{4})(ing|ed|es|s)$/i, '')]);
  return stems.length ? new RegExp(`(${stems.join('|')})`, 'iu') : undefined;
}

function marked(text: string, pattern: RegExp | undefined): unknown {
  const line = oneLine(text, MAX_LABEL_CHARS);
  if (!pattern) return line;
  return line
    .split(pattern)
    .map((part, i) => (i % 2 && i < 12 ? html`<mark>${part}</mark>` : part));
}

export const badge = (kind: string, label: string): TemplateResult =>
  html`<span class="badge ${kind}">${label}</span>`;

function badges(tool: Tool, t: Translate): unknown[] {
  const kinds = (Object.keys(FILTERS) as Filter[]).filter((kind) => FILTERS[kind](tool));
  return [...kinds, ...(schemaProblemOf(tool) ? (['faulty'] as const) : [])].map((kind) =>
    badge(kind, t(kind)),
  );
}

export interface RowOptions {
  /** The row stands among search results, where no header tells its server or its kind. */
  isMixed: boolean;
  manyServers: boolean;
  pattern: RegExp | undefined;
  t: Translate;
}

export function rowContent(
  entry: Entry,
  { isMixed, manyServers, pattern, t }: RowOptions,
): TemplateResult {
  // An example's row names its tool, and has its own title below.
  const { name, server, definition } = isExample(entry) ? entry.tool : entry;
  const offering = isOffering(entry) ? entry : undefined;
  const summary =
    (isExample(entry) ? entry.name : entry.summary) ||
    (offering && offering.alias !== name ? offering.alias : '');
  const kind = isExample(entry)
    ? 'recordedExample'
    : (isMixed || offering?.kind === 'template') && offering?.kind;
  const title = titleOf(definition);
  const titled = title && title !== name && title !== summary;
  return html`<span class="line">
      <code class="name">${marked(name, pattern)}</code>
      ${titled ? html`<span class="title" dir="auto">${marked(title, pattern)}</span>` : nothing}
      ${kind ? badge(kind, t(kind)) : badges(definition, t)}
    </span>
    <span class="line muted">
      ${isMixed && manyServers && server !== undefined ? html`<span class="from">${marked(server, pattern)}</span>` : nothing}
      <span class="summary" dir="auto">${marked(summary, pattern)}</span>
    </span>`;
}
