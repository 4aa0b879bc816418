// Converts a card to the tool result that a model reads. The frame shows the whole card.
import { CARD_VERSION, UNREADABLE_CARD, type Card } from '../core/call/card.js';
import { isTooDeep } from '../core/clean.js';
import { isEffect, sentenceFor } from '../core/effect.js';
import {
  asArray,
  asRecord,
  asString,
  isRecord,
  sameJson,
  type JsonObject,
} from '../core/util/json.js';
import { clip } from '../core/util/text.js';
import { modelBlocks, textBlock, type ModelBlock } from './model-blocks.js';
import { wellFormed } from './provider-text.js';
import { RequestBudget, newestFirst } from './request-budget.js';

const MAX_ERROR_CHARS = 4_000;

export interface ModelResult {
  /** All of the text, for a provider that takes no images in a tool's result. */
  text: string;
  /** The text and the images, in order. */
  content: ModelBlock[];
  isError: boolean;
}

/**
 * The tool result to give the model for a card, even an unfinished one. Given all the cards of a
 * request, oldest first, it shortens the oldest results until they fit together.
 *
 * @example
 * messages.push({ role: 'tool', tool_call_id: card.id, content: forModel(card).text });
 */
export function forModel(card: Card): ModelResult;
export function forModel(cards: readonly Card[]): ModelResult[];
export function forModel(cards: Card | readonly Card[]): ModelResult | ModelResult[] {
  const budget = new RequestBudget();
  if (!Array.isArray(cards)) return modelResult(cards, budget);
  return newestFirst(cards, (card) => modelResult(card, budget));
}

/** A card may have come back from a browser, so it can have any shape. */
export function modelResult(given: unknown, budget: RequestBudget): ModelResult {
  const card = asRecord(asRecord(given).version === CARD_VERSION ? given : UNREADABLE_CARD);
  if (!isRecord(card.result)) {
    const text = wellFormed(clip(failureText(card), MAX_ERROR_CHARS));
    budget.spend(textBlock(text));
    return { text, content: [textBlock(text)], isError: true };
  }
  const isError = !!card.result.isError;
  const content = budget.fit(resultBlocks(card.result, !!card.hasApp));
  const texts = content.flatMap((block) => (block.type === 'text' ? [block.text] : []));
  const text = texts.join('\n') || (isError ? 'The tool failed.' : 'The tool returned no text.');
  return { text, content: content.length ? content : [textBlock(text)], isError };
}

function failureText({ error, stopped, approval }: JsonObject): string {
  if (isRecord(error)) {
    const message = asString(error.message) || 'The call failed.';
    const isRefused = error.reason === 'signed-out' || error.reason === 'forbidden';
    return isRefused
      ? `${message} The user has been shown this, and may be able to sign in.`
      : message;
  }
  if (approval) return `The user has not approved this call. ${sentenceFor('not-sent')}`;
  const { reason, effect } = asRecord(stopped);
  const sentence = sentenceFor(isEffect(effect) ? effect : 'may-have-run');
  return `${asString(reason) ?? 'The response was stopped before this call had ended.'} ${sentence}`;
}

function resultBlocks(result: JsonObject, hasApp: boolean): ModelBlock[] {
  const { structuredContent: data } = result;
  const content = asArray(result.content);
  const blocks = modelBlocks(content);
  // If a tool with an app returns both, `content` is for the model and the data is for the app.
  const isForApp = hasApp && content.length > 0;
  if (data == null || isForApp || isTooDeep(data)) return blocks;
  const texts = content.flatMap((block) => asString(asRecord(block).text) ?? []);
  return isRepeated(data, texts) ? blocks : [...blocks, textBlock(JSON.stringify(data))];
}

// Whether the text already holds the structured data. Python's MCP SDK wraps a non-object in `{
// result }`, and sends a list as one text block per item.
function isRepeated(data: unknown, texts: string[]): boolean {
  const { result, ...others } = asRecord(data);
  const values = texts.map(parsed);
  const forms = Object.keys(others).length ? [] : [texts, values, ...texts, ...values];
  return (
    forms.some((form) => sameJson(form, result)) || values.some((value) => sameJson(value, data))
  );
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
