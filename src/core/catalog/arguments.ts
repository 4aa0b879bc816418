import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { cleanResult, isTooDeep } from '../clean.js';
import { messageOf } from '../errors.js';
import { parseExact } from '../schema/exact-json.js';
import { shapeOf, type Shape } from '../schema/shape.js';
import { isRecord, type JsonObject } from '../util/json.js';

export const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

export const errorResult = (text: string): CallToolResult => ({
  ...textResult(text),
  isError: true,
});

/** Reads arguments as a model wrote them: an object, its JSON, or nothing. */
export function readArguments(args: unknown): { args: JsonObject } | { problem: string } {
  let value = args;
  if (typeof args === 'string') {
    try {
      value = args.trim() ? parseExact(args) : undefined;
    } catch (error) {
      return { problem: `The arguments are not usable JSON: ${messageOf(error)}.` };
    }
  }
  value ??= {};
  if (isTooDeep(value)) return { problem: 'The arguments are nested too deeply.' };
  return isRecord(value) ? { args: value } : { problem: 'The arguments must be one JSON object.' };
}

/** The required parameters that `args` lacks. For a union, those of its closest branch. */
export function missingArguments(tool: Tool, args: JsonObject): string[] {
  const missingFrom = (shape: Shape): string[] =>
    shape.required.filter((name) => !Object.hasOwn(args, name) || args[name] === undefined);
  const root = shapeOf(tool.inputSchema);
  if (root.kind !== 'union') return missingFrom(root);
  return root.branches.map(missingFrom).sort((a, b) => a.length - b.length)[0] ?? [];
}

export function toResult(value: unknown): CallToolResult {
  if (isRecord(value) && Array.isArray(value.content)) return cleanResult(value);
  if (value === undefined) return { content: [] };
  if (typeof value === 'string') return textResult(value);
  const result = textResult(JSON.stringify(value));
  return isRecord(value) ? { ...result, structuredContent: value } : result;
}
