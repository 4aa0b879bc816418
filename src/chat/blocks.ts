// Reads MCP's content blocks for a model. It picks fields by name, so `_meta` is never copied.
import { asArray, asRecord, asString, type JsonObject } from '../core/json.js';
import { MB } from '../core/limits.js';

export type ModelBlock = { text: string } | { image: string; mediaType: string };

/** Providers refuse a whole request for one file of a type that they do not know. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
/** The most that Anthropic takes. */
const MAX_IMAGE_CHARS = 5 * MB;

const isImageData = (data: unknown): data is string =>
  typeof data === 'string' && data.length <= MAX_IMAGE_CHARS && /^[A-Za-z0-9+/]+={0,2}$/.test(data);

function readBlock(block: JsonObject): ModelBlock {
  const { type, text, data, mimeType, uri, name } = block;
  if (type === 'text') return { text: asString(text) ?? '' };
  const mediaType = IMAGE_TYPES.find((each) => each === mimeType);
  if (type === 'image' && mediaType && isImageData(data)) return { image: data, mediaType };
  if (type === 'resource_link') return { text: `[Link to ${String(name)}: ${String(uri)}]` };
  if (type === 'resource') return readResource(asRecord(block.resource));
  return { text: `[Content that is left out: ${String(mimeType ?? type)}]` };
}

function readResource({ uri, text }: JsonObject): ModelBlock {
  const label = `[Resource ${String(uri)}]`;
  // The text of a `ui://` resource is an app's HTML, which is of no use to a model.
  const isReadable = typeof text === 'string' && !String(uri).startsWith('ui://');
  return { text: isReadable ? `${label}\n${text}` : label };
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
    .filter((block) => !('text' in block) || block.text.trim());
