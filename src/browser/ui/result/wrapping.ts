// The Python SDK (mcp 1.x) wraps a value that is no object as `{ result }`. Other servers do too.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { isRecord } from '../../../core/util/json.js';

export function unwrapped(structured: unknown): unknown {
  const members = isRecord(structured) ? Object.values(structured) : [];
  return members.length === 1 ? members[0] : structured;
}

/** Whether `structuredContent` is worth showing: not absent, nor a scalar that a text repeats. */
export function hasOwnData({ content, structuredContent }: CallToolResult): boolean {
  const inner = unwrapped(structuredContent);
  if (typeof inner === 'object') return true;
  return (
    inner !== undefined && !content.some((block) => 'text' in block && block.text === String(inner))
  );
}
