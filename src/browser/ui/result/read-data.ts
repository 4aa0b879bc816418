// Finds the data in a result, with every number as the server wrote it.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { isTooDeep } from '../../../core/clean.js';
import { numbersIn } from '../../../core/schema/exact-json.js';
import { asArray, asRecord, isRecord, sameJson } from '../../../core/util/json.js';
import { pacer, runPaced } from '../../../core/util/pacing.js';
import { unwrapped } from './wrapping.js';

/** Longer JSON takes too long to read in one go, and stays text. */
const MAX_JSON_CHARS = 5_000_000;

interface Reading {
  /** As `JSON.parse` reads it, and so as it would be in `structuredContent`. */
  parsed: unknown;
  /** The same, with a string for each number that would be printed otherwise, as a long id or `1.10`. */
  shown: unknown;
}

interface TextBlock {
  block: unknown;
  text: string;
  reading: Reading | undefined;
}

export interface ResultData {
  value: unknown;
  /** The same data, with a number wherever the server sent one. */
  parsed: unknown;
  /** The text blocks that `value` stands for. */
  repeats: TextBlock[];
}

function* quoteChangingNumbers(json: string): Generator<void, string> {
  let quoted = '';
  let end = 0;
  for (const number of numbersIn(json)) {
    yield;
    if (!number || String(Number(number[0])) === number[0]) continue;
    quoted += `${json.slice(end, number.index)}"${number[0]}"`;
    end = number.index + number[0].length;
  }
  return quoted + json.slice(end);
}

/** Gives nothing for a text that is not JSON, or that repeats a key, whose first value would be lost. */
export async function readJson(text: string, pace = pacer()): Promise<Reading | undefined> {
  if (text.length > MAX_JSON_CHARS) return undefined;
  try {
    const parsed: unknown = JSON.parse(text);
    await pace();
    if (isTooDeep(parsed)) return undefined;
    const quoted = (await runPaced(quoteChangingNumbers(text)))!;
    await pace();
    return { parsed, shown: quoted === text ? parsed : JSON.parse(quoted) };
  } catch {
    return undefined;
  }
}

/** What a result holds as a whole, if that is more than its blocks one by one. */
export async function dataOf(result: CallToolResult): Promise<ResultData | undefined> {
  const structured: unknown = result.structuredContent;
  const pace = pacer();
  const texts: TextBlock[] = [];
  for (const block of result.content) {
    if (block.type !== 'text' || !block.text || typeof block.text !== 'string') continue;
    const { text } = block;
    texts.push({ block, text, reading: await readJson(text, pace) });
    await pace();
  }
  if (structured !== undefined) return { ...withRepeats(structured, texts), parsed: structured };
  const records = texts.map(({ reading }) => reading?.shown);
  const isList = records.length > 1 && records.every(isRecord);
  const parsed = texts.map(({ reading }) => reading?.parsed);
  return isList ? { value: records, parsed, repeats: texts } : undefined;
}

/** A text that repeats the data is shown in its place, since only the text has a long id in full. */
function withRepeats(structured: unknown, texts: TextBlock[]): Omit<ResultData, 'parsed'> {
  const holds = ({ reading }: TextBlock, value: unknown): boolean =>
    !!reading && sameJson(reading.parsed, value);
  const whole = texts.filter((each) => holds(each, structured));
  if (whole[0]) return { value: whole[0].reading!.shown, repeats: whole };

  const inner = unwrapped(structured);
  const [wrapper = ''] = Object.keys(asRecord(structured));
  const wrap = (value: unknown): unknown => (inner === structured ? value : { [wrapper]: value });
  const bare = texts.filter((each) => holds(each, inner));
  if (bare[0]) return { value: wrap(bare[0].reading!.shown), repeats: bare };

  // The Python SDK (mcp 1.x) sends a list as one block for each item.
  const items = asArray(inner);
  const isEachItem =
    items.length > 0 &&
    items.length === texts.length &&
    texts.every((each, i) => each.text === items[i] || holds(each, items[i]));
  if (!isEachItem) return { value: structured, repeats: [] };
  const shown = texts.map(({ text, reading }, i) => (text === items[i] ? text : reading!.shown));
  return { value: wrap(shown), repeats: texts };
}
