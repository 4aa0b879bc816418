// The part of a result's view that loads when there is data to show.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { html, nothing } from 'lit';
import { pacer } from '../../../core/util/pacing.js';
import { DataView } from './data-view.js';
import { dataOf, readJson, type ResultData } from './read-data.js';
import type { ResultRendition, Rendition } from './rendition.js';

export async function jsonRendition(
  text: string,
  onChange: () => void,
): Promise<Rendition | undefined> {
  const reading = await readJson(text);
  return reading && new DataView(reading.shown, reading.parsed, undefined, onChange);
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
  const { value, parsed, repeats } = data;
  const view = new DataView(value, parsed, schema, onChange);
  const json = rawJsonOf(data);
  await pace();
  // `JSON.parse` has already rounded `structuredContent`, and no text block has the exact digits.
  const mayBeRounded = !repeats.length && hasLongNumber(value);
  await pace();
  return {
    json,
    repeats: new Set(repeats.map(({ block }) => block)),
    render: (t, mainTable) =>
      html`${view.render(t, mainTable)}${mayBeRounded ? html`<p class="warning">${t('mayBeRounded')}</p>` : nothing}`,
  };
}

/** Indented JSON, or the server's own text if `JSON.stringify` would alter a number in it. */
function rawJsonOf({ value, repeats }: ResultData): string {
  const wouldChange = repeats.some(({ reading }) => reading?.shown !== reading?.parsed);
  return wouldChange ? repeats.map(({ text }) => text).join('\n') : JSON.stringify(value, null, 2);
}

/** Finds a number that may be a rounded id. From 1e21 on it prints with an exponent, unlike ids. */
function hasLongNumber(value: unknown): boolean {
  if (typeof value === 'number')
    return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21;
  return typeof value === 'object' && !!value && Object.values(value).some(hasLongNumber);
}
