// Converts a tool's result to the AI SDK's output format, within the request's size limit.
import type { ModelMessage, ToolResultPart } from 'ai';
import { asArray, asRecord, asString, stringsIn } from '../../core/util/json.js';
import type { ModelResult } from '../for-model.js';
import { textBlock } from '../model-blocks.js';
import { RequestBudget } from '../request-budget.js';
import { NOT_THE_USER } from './app-messages.js';

export type ModelOutput = ToolResultPart['output'];

export function modelOutput({ text, content, isError }: ModelResult): ModelOutput {
  if (isError) return { type: 'error-text', value: text };
  if (content.every(({ type }) => type === 'text')) return { type: 'text', value: text };
  return {
    type: 'content',
    value: content.map((block) =>
      block.type === 'text'
        ? block
        : { type: 'file', mediaType: block.mimeType, data: { type: 'data', data: block.data } },
    ),
  };
}

const budgets = new WeakMap<ModelMessage[], RequestBudget>();

/** The room that a step's messages leave for the results of its calls, which all share it. */
export function budgetAfter(messages: ModelMessage[]): RequestBudget {
  let budget = budgets.get(messages);
  if (budget) return budget;
  budgets.set(messages, (budget = new RequestBudget()));
  for (const part of messages.flatMap(({ content }) => asArray(content)).map(asRecord)) {
    const { value } = asRecord(part.output);
    const blocks = asArray(value).map(asRecord);
    const appText = asString(part.text)?.includes(NOT_THE_USER) && part.text;
    for (const text of stringsIn([value, appText, ...blocks.map(({ text }) => text)]))
      budget.spend(textBlock(text));
    for (const { mediaType, data } of [part, ...blocks])
      if (asString(mediaType)?.startsWith('image/')) {
        // An image in a message has a `data:` URL.
        const { data: base64, url } = asRecord(data);
        budget.spend({ type: 'image', mimeType: '', data: String(base64 ?? url ?? data) });
      }
  }
  return budget;
}
