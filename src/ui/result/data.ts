// The part of a result's view that loads when there is data to show.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { html, nothing } from 'lit';
import { pacer } from '../../core/pacing.js';
import { DataView } from './data-view.js';
import { dataOf, readJson } from './read-data.js';
import type { ResultRendition, Rendition } from './rendition.js';

export async function jsonRendition(
  text: string,
  onChange: () => void,
): Promise<Rendition | undefined> {
  const reading = await readJson(text);
  if (!reading?.isExact) return undefined;
  return new DataView(reading.value, undefined, onChange);
}

export async function resultRendition(
  result: CallToolResult,
  schema: unknown,
  onChange: () => void,
): Promise<ResultRendition | undefined> {
  const pace = pacer();
  const data = await dataOf(result);
  if (!data) return undefined;
  await pace();
  const { value, repeats, mayBeRounded } = data;
  const view = value === undefined ? undefined : new DataView(value, schema, onChange);
  const json = view && JSON.stringify(value, null, 2);
  await pace();
  return {
    json,
    repeats,
    render: (t) =>
      html`${view?.render(t)}${mayBeRounded ? html`<p class="warning">${t('mayBeRounded')}</p>` : nothing}`,
  };
}
