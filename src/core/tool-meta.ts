import type { Tool } from '@modelcontextprotocol/client';
import { asArray, asRecord, asString, isRecord, type JsonObject } from './util/json.js';
import { quote } from './util/text.js';

const MAX_TOOL_HEIGHT = 4096;

const uiOf = (tool: Tool): JsonObject => asRecord(tool._meta?.ui);

export const resourceUriOf = (tool: Tool): string | undefined =>
  asString(uiOf(tool).resourceUri) || asString(tool._meta?.['ui/resourceUri']) || undefined;

export function isVisibleTo(audience: 'model' | 'app', tool: Tool): boolean {
  const { visibility } = uiOf(tool);
  return visibility == null || [visibility].flat().includes(audience);
}

/** `_meta.ui.maxHeight`, an extension that the SDK's types lack. */
export function maxHeightOf(tool: Tool): number | undefined {
  const { maxHeight } = uiOf(tool);
  return typeof maxHeight === 'number' && maxHeight >= 1
    ? Math.min(Math.round(maxHeight), MAX_TOOL_HEIGHT)
    : undefined;
}

/** Whether a user may open the tool's app directly, which calls it with `{}`. */
export const hasEntrypoint = (tool: Tool): boolean =>
  resourceUriOf(tool) !== undefined &&
  asArray(uiOf(tool).entrypoints).some((entry) =>
    ['global', 'thread'].includes(asRecord(entry).type as string),
  );

export const titleOf = (tool: Tool): string | undefined =>
  tool.title || asString(tool.annotations?.title) || undefined;

export const isReadOnly = (tool: Tool): boolean => tool.annotations?.readOnlyHint === true;

/** Whether a model's call can skip approval. By MCP's defaults, no hints means destructive. */
export const isHarmless = (tool: Tool): boolean =>
  isReadOnly(tool) || tool.annotations?.destructiveHint === false;

/**
 * Whether to confirm a call by the user or an app. In MCP, a tool that writes is destructive unless
 * it says otherwise. A tool with neither hint is not confirmed: most tools carry none, and apps
 * poll them.
 */
export function isDestructive(tool: Tool): boolean {
  const { readOnlyHint, destructiveHint } = asRecord(tool.annotations);
  return readOnlyHint === false
    ? destructiveHint !== false
    : !isReadOnly(tool) && destructiveHint === true;
}

export type Hint = 'readOnly' | 'destructive' | 'idempotent' | 'openWorld';

export const hintsOf = (tool: Tool): Hint[] =>
  (['readOnly', 'destructive', 'idempotent', 'openWorld'] as const).filter((hint) =>
    hint === 'destructive' ? isDestructive(tool) : tool.annotations?.[`${hint}Hint`] === true,
  );

/** Why the tool's input schema is not a usable one, if it is not. */
export function schemaProblemOf(tool: Tool): string | undefined {
  const schema: unknown = tool.inputSchema;
  if (!isRecord(schema))
    return `inputSchema is ${typeof schema === 'string' ? quote(schema) : 'malformed'}, not an object.`;
  if (schema.type != null && ![schema.type].flat().includes('object')) {
    return 'inputSchema.type is not "object".';
  }
  if (schema.properties != null && !isRecord(schema.properties)) {
    return 'inputSchema.properties is not an object.';
  }
  if (schema.required != null && !Array.isArray(schema.required)) {
    return 'inputSchema.required is not an array.';
  }
  return undefined;
}
