// Finds the data in a result, with every number as the server wrote it.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { isTooDeep } from '../../../core/clean.js';
import { numbersIn } from '../../../core/schema/exact-json.js';
import { asArray, asRecord, isRecord, sameJson } from '../../../core/util/json.js';
import { pacer, runPaced } from '../../../core/util/pacing.js';
import { unwrapped } from './wrapping.js';

/** Longer JSON would block the main thread while it is parsed, so it is shown as text. */
const MAX_JSON_CHARS = 5_000_000;

interface Reading {
  /** As `JSON.parse` reads it, and so as it would be in `structuredContent`. */
  parsed: unknown;
  /** `parsed`, with a string for each number that parsing alters, such as a long id or `1.10`. */
  shown: unknown;
}

interface TextBlock {
  block: unknown;
  text: string;
  reading: Reading | undefined;
}

export interface ResultData {
  value: unknown;
  /** `value` as `JSON.parse` reads it, with no number kept as a string. */
  parsed: unknown;
  /** The text blocks that hold the same data as `value`, and so need not be shown. */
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

/** `undefined` for invalid JSON, or for a duplicate key, whose first value would be lost. */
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

/** A result's `structuredContent`, or else its text blocks as one list if each is a JSON object. */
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

/** Prefers a text block that repeats `structuredContent`: only it has a long id's exact digits. */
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
