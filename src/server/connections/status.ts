// A server's health, as its requests show it. It is stored, so every instance and page sees it.
import { isUiError, type McpUiError } from '../../core/errors.js';
import type { OperationName } from '../../core/operations.js';

/** `calls-refused`: anyone may list the server's tools, but a tool call asked for a sign-in. */
export type Problem = 'error' | 'signed-out' | 'calls-refused';

/** A working server may always fail these, which would flip its status on each reload. */
const IGNORED: OperationName[] = ['listResources', 'listResourceTemplates', 'listPrompts'];
/** The reasons that mean that the server is down. Any other concerns only the one request. */
const DOWN: McpUiError['reason'][] = [
  'unreachable',
  'interrupted',
  'timeout',
  'server-error',
  'not-mcp',
  'address-refused',
];

/** The server's new status after a request. `error` is absent if the request succeeded. */
export function problemAfter(
  last: Problem | undefined,
  name: OperationName,
  error?: unknown,
): Problem | undefined {
  if (IGNORED.includes(name)) return last;
  if (!error) return last === 'calls-refused' && name !== 'callTool' ? last : undefined;
  // An error without a code is the caller's own abort, which says nothing about the server.
  if (!isUiError(error)) return last;
  const isList = name === 'listTools';
  if (error.reason === 'signed-out') {
    if (isList || last === 'signed-out') return 'signed-out';
    return name === 'callTool' ? 'calls-refused' : (last ?? 'signed-out');
  }
  // A server that answers with a JSON-RPC error is still up.
  const isDown = DOWN.includes(error.reason) && error.rpcCode === undefined;
  return isList || isDown ? 'error' : last;
}
