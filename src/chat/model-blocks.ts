// Reads MCP's content blocks for a model. It picks fields by name, so `_meta` is never copied.
import { MB } from '../core/limits.js';
import { asArray, asRecord, asString, type JsonObject } from '../core/util/json.js';

/** An image's `data` is base64. */
export type ModelBlock =
  { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

export const textBlock = (text: string): ModelBlock => ({ type: 'text', text });

/** The largest image that Anthropic's API accepts. */
const MAX_IMAGE_CHARS = 5 * MB;
/** OpenAI takes no animated GIF, and Google no GIF at all. */
export const IMAGE_TYPE = /^image\/(png|jpe?g|webp)$/;

const isImage = (data: string, mimeType: string): boolean =>
  IMAGE_TYPE.test(mimeType) &&
  data.length <= MAX_IMAGE_CHARS &&
  data.length % 4 === 0 &&
  /^[A-Za-z0-9+/]+={0,2}$/.test(data);

function readBlock(block: JsonObject): ModelBlock {
  const field = (key: string): string => asString(block[key]) ?? '';
  const type = field('type');
  if (type === 'text') return textBlock(field('text'));
  if (type === 'image' && isImage(field('data'), field('mimeType')))
    return { type, data: field('data'), mimeType: field('mimeType') };
  if (type === 'resource_link') return textBlock(`[Link to ${field('name')}: ${field('uri')}]`);
  if (type === 'resource') return readResource(asRecord(block.resource));
  return textBlock(`[Content that is left out: ${field('mimeType') || type}]`);
}

function readResource(resource: JsonObject): ModelBlock {
  const [uri = '', text] = [asString(resource.uri), asString(resource.text)];
  const label = `[Resource ${uri}]`;
  // The text of a `ui://` resource is an app's HTML, which is of no use to a model.
  return textBlock(text === undefined || uri.startsWith('ui://') ? label : `${label}\n${text}`);
}

function isForModel({ annotations }: JsonObject): boolean {
  const audience = asArray(asRecord(annotations).audience);
  return !audience.length || audience.includes('assistant');
}

/** `content` may have come back from a browser, so it can have any shape. */
export const modelBlocks = (content: unknown): ModelBlock[] =>
  asArray(content)
    .map(asRecord)
    .filter(isForModel)
    .map(readBlock)
    .filter((block) => block.type === 'image' || block.text.trim());
