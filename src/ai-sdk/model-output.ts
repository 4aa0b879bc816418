// The part of a tool's output that the model reads. The card gets all of it.
import type { ToolResultPart } from 'ai';
import { sentenceFor } from '../core/effect.js';
import { asArray, asRecord, isRecord } from '../core/json.js';
import { modelBlocks } from './blocks.js';

export function modelOutput(output: unknown): ToolResultPart['output'] {
  const { result } = asRecord(output);
  if (!isRecord(result)) {
    return {
      type: 'error-text',
      value: `The response was stopped. ${sentenceFor('may-have-run')}`,
    };
  }
  const { content, structuredContent, isError } = result;
  const blocks = modelBlocks(content);
  // Beside content, structured data is either a copy of it or meant for the app.
  if (!asArray(content).length && structuredContent !== undefined)
    blocks.push({ text: JSON.stringify(structuredContent) });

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
