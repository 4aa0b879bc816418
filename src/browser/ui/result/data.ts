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
  // `structuredContent` is parsed before the kit gets it, and no text block has the original digits.
  const mayBeRounded = !repeats.length && hasLongNumber(value);
  await pace();
  return {
    json,
    repeats: new Set(repeats.map(({ block }) => block)),
    render: (t, mainTable) =>
      html`${view.render(t, mainTable)}${mayBeRounded ? html`<p class="warning">${t('mayBeRounded')}</p>` : nothing}`,
  };
}

/** Indented, unless printing it again would change how a number is written. */
function rawJsonOf({ value, repeats }: ResultData): string {
  const wouldChange = repeats.some(({ reading }) => reading?.shown !== reading?.parsed);
  return wouldChange ? repeats.map(({ text }) => text).join('\n') : JSON.stringify(value, null, 2);
}

/** From 1e21 on, a number is written with an exponent, and nobody takes it for an id. */
function hasLongNumber(value: unknown): boolean {
  if (typeof value === 'number')
    return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21;
  return typeof value === 'object' && !!value && Object.values(value).some(hasLongNumber);
}
