// Finds the data in a result. Data is taken from text only if every value survives the reading.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { isTooDeep } from '../../core/clean.js';
import { asArray, isRecord, sameJson } from '../../core/json.js';
import { pacer, runPaced } from '../../core/pacing.js';
import { scanForInexactness } from '../../core/schema/exact-json.js';
import { unwrapped } from './wrapping.js';

/** Longer JSON takes too long to read in one go, and stays text. */
const MAX_JSON_CHARS = 5_000_000;

interface Reading {
  value: unknown;
  /** False if a number was rounded, or a repeated key was lost. */
  isExact: boolean;
}

export interface ResultData {
  /** Absent if the text blocks say it all, and say it better. */
  value?: unknown;
  /** The text blocks that `value` stands for. */
  repeats: Set<unknown>;
  /** `structuredContent` is parsed before the kit gets it, and no text vouches for its numbers. */
  mayBeRounded?: boolean;
}

export async function readJson(text: string, pace = pacer()): Promise<Reading | undefined> {
  if (text.length > MAX_JSON_CHARS) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  await pace();
  if (isTooDeep(value)) return undefined;
  await pace();
  const isExact = !(await runPaced(scanForInexactness(text)));
  await pace();
  return { value, isExact };
}

/** What a result holds as a whole, if that is more than its blocks one by one. */
export async function dataOf(result: CallToolResult): Promise<ResultData | undefined> {
  const structured: unknown = result.structuredContent;
  const pace = pacer();
  const blocks = result.content.filter((block) => block.type === 'text' && !!block.text);
  const texts = blocks.map((block) => String((block as { text: unknown }).text));
  const inner = unwrapped(structured);

  const readings: (Reading | undefined)[] = [];
  for (const text of texts) {
    await pace();
    readings.push(await readJson(text, pace));
  }
  // Python's SDK sends a list as one block for each item.
  const isEachItem =
    asArray(inner).length === texts.length &&
    asArray(inner).every((item, i) => item === texts[i] || sameJson(item, readings[i]?.value));
  const isRepeat = (i: number): boolean =>
    isEachItem ||
    (!!readings[i] && [structured, inner].some((each) => sameJson(each, readings[i]?.value)));

  if (structured === undefined) {
    const isList = readings.every((each) => each?.isExact && isRecord(each.value));
    return isList && blocks.length > 1
      ? { value: readings.map((each) => each?.value), repeats: new Set(blocks) }
      : undefined;
  }
  const repeats = new Set(blocks.filter((_, i) => isRepeat(i)));
  // The text has a long id in full, which `structuredContent` has lost.
  if (blocks.some((block, i) => repeats.has(block) && readings[i]?.isExact === false))
    return { repeats: new Set() };
  await pace();
  return { value: structured, repeats, mayBeRounded: !repeats.size && hasLongNumber(structured) };
}

/** From 1e21 on, a number is written with an exponent, and nobody takes it for an id. */
function hasLongNumber(value: unknown): boolean {
  if (typeof value === 'number')
    return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21;
  return typeof value === 'object' && !!value && Object.values(value).some(hasLongNumber);
}
