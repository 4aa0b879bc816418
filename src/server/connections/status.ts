// What the requests to a server have shown. It is stored, so that every instance and page learns of it.
import { isUiError, type McpUiError } from '../../core/errors.js';
import type { OperationName } from '../../core/operations.js';

/** `calls-refused`: the server lists its tools for anyone, so only a call shows that a sign-in is due. */
export type Problem = 'error' | 'signed-out' | 'calls-refused';

/** A server that offers tools may fail these for good, which would flip its status with each reload. */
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

/** The problem after a request has ended, with this error or with none. */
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
  // A server that answers a request with an error of the protocol is working.
  const isDown = DOWN.includes(error.reason) && error.rpcCode === undefined;
  return isList || isDown ? 'error' : last;
}
