import { isRecord } from './json.js';
import { oneLine } from './text.js';

const CODES = [
  'unknown-tool',
  'ambiguous-tool',
  'tool-not-allowed',
  'denied',
  'bad-resource',
  'handshake-timeout',
  'sandbox-blocked',
  'adapter-failed',
  'limit-exceeded',
] as const;

export type McpUiErrorCode = (typeof CODES)[number];

export interface McpUiErrorOptions {
  cause?: unknown;
  rpcCode?: number;
}

/**
 * An error with a stable `code`. When an adapter throws one, its message may reach a browser or
 * an app, so private detail belongs in `cause`.
 */
export class McpUiError extends Error {
  override readonly name = 'McpUiError';
  readonly code: McpUiErrorCode;
  /** The JSON-RPC code, when an MCP server answered with an error. */
  readonly rpcCode: number | undefined;

  constructor(code: McpUiErrorCode, message: string, options: McpUiErrorOptions = {}) {
    super(message, options);
    this.code = code;
    this.rpcCode = options.rpcCode;
  }
}

export const isErrorCode = (code: unknown): code is McpUiErrorCode =>
  CODES.includes(code as McpUiErrorCode);

/** Goes by shape, because a page can hold two copies of the kit. */
export const isUiError = (error: unknown): error is McpUiError =>
  isRecord(error) && error.name === 'McpUiError' && isErrorCode(error.code);

export const messageOf = (error: unknown): string =>
  oneLine(
    isRecord(error) && typeof error.message === 'string' ? error.message : String(error),
    500,
  );

/** For the page, which may know why its own adapter failed. */
export const toUiError = (error: unknown): McpUiError =>
  isUiError(error)
    ? error
    : new McpUiError('adapter-failed', `The adapter failed: ${messageOf(error)}`, { cause: error });

/** For the far side of a trust boundary: only coded errors keep their message. */
export const toPublicError = (error: unknown): McpUiError =>
  isUiError(error)
    ? error
    : new McpUiError('adapter-failed', 'The request failed on the host. Its log has the cause.', {
        cause: error,
      });
