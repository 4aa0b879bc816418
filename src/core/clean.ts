// Data is cleaned here once, on its way in. `null` in an optional protocol field means absent;
// a tool's own data (schemas, arguments, structured content) is never touched.
import type {
  CallToolResult,
  Prompt,
  Resource,
  ResourceTemplateType,
  Tool,
} from '@modelcontextprotocol/client';
import type { ServerInfo } from './adapter.js';
import { McpUiError, errorFor } from './errors.js';
import { MAX_JSON_DEPTH } from './limits.js';
import {
  asArray,
  asRecord,
  asString,
  isRecord,
  withoutNulls,
  type JsonObject,
} from './util/json.js';
import { clip, jsonLine, quote } from './util/text.js';

/** JSON that is nested this deep overflows the stack of whatever prints or compares it. */
export function isTooDeep(value: unknown, room = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || !value) return false;
  if (!room) return true;
  if (Array.isArray(value)) return value.some((item) => isTooDeep(item, room - 1));
  for (const key in value) if (isTooDeep((value as JsonObject)[key], room - 1)) return true;
  return false;
}

export function refuseIfTooDeep<T>(result: T): T {
  if (!isTooDeep(result)) return result;
  const message = `The result is nested over ${MAX_JSON_DEPTH} levels deep.`;
  throw new McpUiError('limit-exceeded', message);
}

/**
 * Replaces over-deep values with `null`, so that one entry cannot fail a whole list. The cut is a
 * little past the limit, so that `isTooDeep` still flags a schema inside the list.
 */
export const cutIfTooDeep = <T>(value: T): T =>
  isTooDeep(value) ? (cut(value, MAX_JSON_DEPTH + 10) as T) : value;

function cut(value: unknown, room: number): unknown {
  if (typeof value !== 'object' || !value) return value;
  if (!room) return null;
  if (Array.isArray(value)) return value.map((item) => cut(item, room - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cut(item, room - 1)]));
}

const fold = (key: string): string => key.replaceAll('_', '').toLowerCase();

/**
 * Throws for a key in another language's casing, such as `is_error` or `IsError` for `isError`.
 * Ignoring such a key would skip a consent prompt, or show a failure as a success.
 */
export function expectSpelling(raw: unknown, subject: string, keys: string[]): void {
  const record = asRecord(raw);
  for (const given in record) {
    const isSuspect = /_|^[A-Z]|^meta$/.test(given) && record[given] != null;
    const key = isSuspect && keys.find((each) => fold(each) === fold(given));
    if (!key || record[key] != null) continue;
    throw errorFor(
      'not-mcp',
      `${subject} has the key ${quote(given)}, where MCP has "${key}". Send MCP's own names: in Python, use model_dump(by_alias=True).`,
    );
  }
}

const TOOL_KEYS = ['name', 'inputSchema', 'outputSchema', 'annotations', '_meta'];
const HINT_KEYS = ['readOnlyHint', 'destructiveHint'];
const RESULT_KEYS = ['content', 'isError', 'structuredContent', 'resultType'];

const SERVER_TEXTS = ['title', 'name', 'version', 'description', 'instructions', 'websiteUrl'];

export function cleanServer(id: string, raw: JsonObject): ServerInfo {
  const texts = SERVER_TEXTS.filter((key) => asString(raw[key])).map((key) => [key, raw[key]]);
  const icons = asArray(raw.icons).filter((icon) => asString(asRecord(icon).src));
  const hasIcons = icons.length > 0 && !isTooDeep(icons);
  return { id, ...Object.fromEntries(texts), ...(hasIcons && { icons }) } as ServerInfo;
}

export function cleanServers(raw: unknown): ServerInfo[] {
  if (!Array.isArray(raw)) {
    throw errorFor('not-mcp', 'The list of servers must be an array of { id, title }.');
  }
  const servers = new Map<string, ServerInfo>();
  for (const item of raw) {
    const { id } = asRecord(item);
    if (typeof id !== 'string') {
      const message = `Each server needs the key "id", as text. One is ${clip(jsonLine(item ?? null), 200)}.`;
      throw errorFor('not-mcp', message);
    }
    if (!servers.has(id)) servers.set(id, cleanServer(id, asRecord(item)));
  }
  return [...servers.values()];
}

/** Cleans the fields that hold protocol objects, and drops those that hold anything else. */
function cleanFields(raw: JsonObject, nested: string[]): JsonObject {
  const clean = withoutNulls(raw);
  for (const key of nested) {
    const value = clean[key];
    if (isRecord(value)) clean[key] = withoutNulls(value);
    else if (value !== undefined) delete clean[key];
  }
  return clean;
}

function withTexts(item: JsonObject, keys: string[]): JsonObject {
  for (const key of keys) if (key in item && typeof item[key] !== 'string') delete item[key];
  return item;
}

/** Returns nothing for an entry without a name, which nobody could call. */
export function cleanTool(raw: unknown): Tool | undefined {
  expectSpelling(raw, 'A tool', TOOL_KEYS);
  if (!isRecord(raw) || !asString(raw.name)) return undefined;
  expectSpelling(raw.annotations, 'A tool', HINT_KEYS);
  const tool = withTexts(cleanFields(raw, ['annotations', '_meta']), ['title', 'description']);
  const meta = tool._meta;
  if (isRecord(meta) && isRecord(meta.ui)) meta.ui = withoutNulls(meta.ui);
  tool.inputSchema ??= { type: 'object' };
  if (!isTooDeep(tool)) return tool as Tool;
  // The tool stays listed, with a string for a schema, which `schemaProblemOf` reports.
  if (isTooDeep(tool.inputSchema)) tool.inputSchema = `nested over ${MAX_JSON_DEPTH} levels deep`;
  if (isTooDeep(tool.outputSchema)) delete tool.outputSchema;
  // `_meta` is cut and not dropped, since it may say that the model must not see the tool.
  return cutIfTooDeep(tool) as Tool;
}

/** Cleans a content block, a resource's contents or a listing entry. */
export const cleanItem = (raw: JsonObject): JsonObject =>
  cleanFields(raw, ['annotations', 'resource']);

/** Returns nothing for an entry without its key, which nobody could ask for. */
function cleanEntry(raw: unknown, key: string): JsonObject | undefined {
  if (!isRecord(raw) || !asString(raw[key])) return undefined;
  const entry = withTexts(cleanItem(raw), ['name', 'title', 'description', 'mimeType']);
  for (const field in entry) if (isTooDeep(entry[field])) delete entry[field];
  return entry;
}

export const cleanResource = (raw: unknown): Resource | undefined =>
  cleanEntry(raw, 'uri') as Resource | undefined;

export const cleanTemplate = (raw: unknown): ResourceTemplateType | undefined =>
  cleanEntry(raw, 'uriTemplate') as ResourceTemplateType | undefined;

export function cleanPrompt(raw: unknown): Prompt | undefined {
  const prompt = cleanEntry(raw, 'name');
  if (prompt?.arguments !== undefined)
    prompt.arguments = asArray(prompt.arguments).flatMap((each) => cleanEntry(each, 'name') ?? []);
  return prompt as Prompt | undefined;
}

/** The `_meta` keys that MCP reserves: four names, and `mcp` or `modelcontextprotocol` prefixes. */
const RESERVED_META =
  /^(progressToken|traceparent|tracestate|baggage)$|^([^/]*\.)?(modelcontextprotocol|mcp)[./]/i;

/** A request's `_meta` without the keys that steer the protocol, such as the client's identity. */
export function cleanMeta(raw: unknown): JsonObject | undefined {
  const own = Object.entries(asRecord(raw)).filter(([key]) => !RESERVED_META.test(key));
  return own.length ? Object.fromEntries(own) : undefined;
}

export function cleanResult(raw: unknown): CallToolResult {
  if (!isRecord(raw)) {
    throw errorFor('not-mcp', 'A tool result must be an object with a content array.');
  }
  refuseIfTooDeep(raw);
  expectSpelling(raw, 'The result', RESULT_KEYS);
  const content = asArray(typeof raw.content === 'string' ? [raw.content] : raw.content)
    .filter((block) => block != null)
    .map((block) => (isRecord(block) ? cleanItem(block) : { type: 'text', text: String(block) }));
  return { ...withoutNulls(raw), content } as CallToolResult;
}

/** The fields that a result with no content can have. `toolResult` is from the first MCP drafts. */
const EMPTY_RESULT_FIELDS = [
  'content',
  'structuredContent',
  'isError',
  '_meta',
  'resultType',
  'toolResult',
];

/** Refuses JSON that is no tool result, such as a gateway's error that was sent with HTTP 200. */
export function expectResult<T>(answer: T): T {
  expectSpelling(answer, 'The result', [...RESULT_KEYS, '_meta']);
  const fields = asRecord(answer);
  const hasContent = (fields.content ?? fields.structuredContent) != null;
  if (hasContent || Object.keys(fields).every((key) => EMPTY_RESULT_FIELDS.includes(key)))
    return answer;
  throw errorFor(
    'not-mcp',
    `The answer to the call was not a tool result: ${clip(jsonLine(answer), 200)}. Check the gateway or login in front of the server.`,
  );
}
