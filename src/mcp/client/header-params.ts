// Since 2026-07-28, a tool can mark arguments with `x-mcp-header`, and a client must repeat those in
// HTTP headers. SDK 2.6 does that only outside a browser, and does not export its code for it.
import { MAX_JSON_DEPTH } from '../../core/limits.js';
import { asRecord, asString, isRecord } from '../../core/util/json.js';

const MARK = 'x-mcp-header';
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES = ['string', 'integer', 'boolean'];
/** JSON Schema keywords that hold subschemas: by name (maps), or one or an array (lists). */
const SCHEMA_MAPS = ['patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const SCHEMA_LISTS =
  'items prefixItems contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames oneOf anyOf allOf not if then else'.split(
    ' ',
  );

/** By header name, the path to each argument that has `x-mcp-header`. */
export type HeaderParams = Map<string, string[]>;

/** `problem` describes an invalid `x-mcp-header`. MCP then requires the tool to be left out. */
export function headerParamsOf(tool: unknown): { params?: HeaderParams; problem?: string } {
  const params: HeaderParams = new Map();
  let problem: string | undefined;

  /** `path` is undefined below any keyword but `properties`. `x-mcp-header` is invalid there. */
  function isValid(schema: unknown, path: string[] | undefined, depth: number): boolean {
    if (!isRecord(schema) || depth > MAX_JSON_DEPTH) return true;
    if (MARK in schema) {
      const name = asString(schema[MARK])?.toLowerCase() ?? '';
      if (!HEADER_NAME.test(name)) problem = 'is not a valid header name';
      else if (params.has(name)) problem = 'is used twice';
      else if (!path?.length) problem = 'is not on a plain property';
      else if (!TYPES.includes(schema.type as string))
        problem = 'is not on a string, an integer or a boolean';
      else params.set(name, path);
      if (problem) return false;
    }
    return Object.keys(schema).every((keyword) => {
      const value = schema[keyword];
      const isUnmarked = (child: unknown): boolean => isValid(child, undefined, depth + 1);
      if (SCHEMA_LISTS.includes(keyword)) return [value].flat().every(isUnmarked);
      if (SCHEMA_MAPS.includes(keyword)) return Object.values(asRecord(value)).every(isUnmarked);
      if (keyword !== 'properties' || !isRecord(value)) return true;
      return Object.keys(value).every((key) =>
        isValid(value[key], path && [...path, key], depth + 1),
      );
    });
  }

  return isValid(asRecord(tool).inputSchema, [], 0) ? { params } : { problem };
}

export function headersFor(params: HeaderParams, args: unknown): Record<string, string> {
  const headers = [...params].flatMap(([name, path]) => {
    const value = path.reduce((parent, key) => asRecord(parent)[key], args);
    const isPrimitive = ['string', 'number', 'boolean'].includes(typeof value);
    return isPrimitive ? [[`mcp-param-${name}`, encode(String(value))]] : [];
  });
  return Object.fromEntries(headers) as Record<string, string>;
}

/** Encodes a value that is not safe in a header as `=?base64?…?=`, as MCP specifies. */
function encode(value: string): string {
  const isPlain =
    /^[\t -~]+$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value);
  if (isPlain) return value;
  const bytes = Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte));
  return `=?base64?${btoa(bytes.join(''))}?=`;
}
