// The part of a tool's output that the model reads. The card gets all of it.
import type { ToolResultPart } from 'ai';
import { asArray, asRecord, isRecord } from '../core/json.js';
import { clip } from '../core/text.js';
import { modelBlocks, type ModelBlock } from '../chat/blocks.js';
import { wellFormed } from '../chat/provider-text.js';
import { unfinishedText } from './unfinished.js';

/** A result that does not fit the model's context would fail every later turn. */
const MAX_TEXT_CHARS = 200_000;

export function modelOutput(output: unknown): ToolResultPart['output'] {
  const { result, refusal } = asRecord(output);
  if (isRecord(refusal)) {
    const value = `${String(refusal.message)} The user has been shown this, and may be able to sign in.`;
    return { type: 'error-text', value: wellFormed(value) };
  }
  if (!isRecord(result))
    return { type: 'error-text', value: unfinishedText({ state: 'output-available' }) };
  const { content, structuredContent, isError } = result;
  const all = modelBlocks(content);
  // Beside content, structured data is either a copy of it or meant for the app.
  if (!asArray(content).length && structuredContent !== undefined)
    all.push({ text: JSON.stringify(structuredContent) });
  const blocks = fitted(all);

  const texts = blocks.flatMap((block) => ('text' in block ? [block.text] : []));
  if (isError) return { type: 'error-text', value: texts.join('\n') || 'The tool failed.' };
  if (texts.length === blocks.length)
    return { type: 'text', value: texts.join('\n') || 'The tool returned no text.' };
  return {
    type: 'content',
    value: blocks.map((block) =>
      'text' in block
        ? { type: 'text', text: block.text }
        : { type: 'file', mediaType: block.mediaType, data: { type: 'data', data: block.image } },
    ),
  };
}

function fitted(blocks: ModelBlock[]): ModelBlock[] {
  const kept: ModelBlock[] = [];
  let room = MAX_TEXT_CHARS;
  for (const block of blocks) {
    if (!('text' in block)) {
      kept.push(block);
      continue;
    }
    kept.push({ text: wellFormed(clip(block.text, Math.max(room, 1))) });
    room -= block.text.length;
    if (room < 0)
      return [...kept, { text: '[The rest of this result is too long, and is left out.]' }];
  }
  return kept;
}
