import { html, nothing, type TemplateResult } from 'lit';
import { hintsOf, resourceUriOf, titleOf } from '../../../core/tool-meta.js';
import { oneLine } from '../../../core/util/text.js';
import { iconView } from '../../ui/icon.js';
import { isOffering, type Entry, type Offering } from '../entry.js';
import { badge } from '../list/row.js';
import type { DetailModel } from './model.js';
import type { TopicState } from './topic-state.js';

const MAX_URI_CHARS = 2_000;

export function headingView(
  entry: Entry,
  state: TopicState,
  { hasLink, loadImages, manyServers, scheme, t }: DetailModel,
): TemplateResult {
  const { name, server, definition } = entry;
  const offering = isOffering(entry) ? entry : undefined;
  const title = titleOf(definition);
  const kinds = offering
    ? [offering.kind]
    : [...(resourceUriOf(definition) ? (['app'] as const) : []), ...hintsOf(definition)];
  return html`<div class="heading-block">
    <h2 id="tool-name">
      ${loadImages ? iconView((offering?.item ?? definition).icons, scheme) : nothing}
      <code>${oneLine(name, 200)}</code>
      ${title && title !== name ? html`<span class="muted" dir="auto">${oneLine(title, 200)}</span>` : nothing}
    </h2>
    <p class="actions">
      ${server === undefined ? html`<span class="muted">${t('builtins')}</span>` : nothing}
      ${manyServers && server !== undefined ? html`<span class="muted">${t('server')}</span> <code>${oneLine(server, 200)}</code>` : nothing}
      ${kinds.map((kind) => badge(kind, t(kind)))} ${hasLink ? state.linkButton(t) : nothing}
    </p>
    ${offering ? addressView(offering) : nothing}
  </div>`;
}

function addressView(offering: Offering): unknown {
  if (offering.kind === 'prompt') return nothing;
  const { mimeType } = offering.item;
  return html`<p class="facts">
    <code dir="ltr">${oneLine(offering.alias, MAX_URI_CHARS)}</code>
    ${mimeType ? html`<span>${oneLine(mimeType, 200)}</span>` : nothing}
  </p>`;
}
