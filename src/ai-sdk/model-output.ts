// A result for the model, in the AI SDK's terms.
import type { ModelMessage, ToolResultPart } from 'ai';
import type { ModelResult } from '../chat/for-model.js';
import { textBlock } from '../chat/model-blocks.js';
import { RequestBudget } from '../chat/request-budget.js';
import { asArray, asRecord, asString } from '../core/json.js';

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
    if (typeof value === 'string') budget.spend(textBlock(value));
    for (const { text } of asArray(value).map(asRecord))
      budget.spend(textBlock(asString(text) ?? ''));
    for (const { mediaType, data } of [part, ...asArray(value).map(asRecord)])
      if (asString(mediaType)?.startsWith('image/'))
        budget.spend({ type: 'image', mimeType: '', data: asString(asRecord(data).data) ?? '' });
  }
  return budget;
}
