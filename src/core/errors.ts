import { isRecord } from './util/json.js';
import { oneLine } from './util/text.js';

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

/** Each reason, with the code that it explains. docs/troubleshooting.md has what to do about it. */
const REASONS = {
  'signed-out': 'denied',
  forbidden: 'denied',
  declined: 'denied',
  'popup-blocked': 'denied',
  'popup-closed': 'denied',
  'sign-in-failed': 'denied',
  'address-refused': 'denied',
  unreachable: 'adapter-failed',
  starting: 'adapter-failed',
  cors: 'adapter-failed',
  'blocked-by-page': 'adapter-failed',
  'not-mcp': 'adapter-failed',
  'rate-limited': 'adapter-failed',
  timeout: 'adapter-failed',
  interrupted: 'adapter-failed',
  'server-error': 'adapter-failed',
  'needs-input': 'adapter-failed',
  'bad-question': 'adapter-failed',
  expired: 'adapter-failed',
  'bad-request': 'adapter-failed',
  'bad-property': 'adapter-failed',
  'script-failed': 'adapter-failed',
  'bad-snapshot': 'adapter-failed',
  'not-live': 'adapter-failed',
  'bad-address': 'adapter-failed',
  'store-failed': 'adapter-failed',
} as const satisfies Record<string, McpUiErrorCode>;

export type McpUiErrorReason = keyof typeof REASONS;

/**
 * What a call that has no result has done.
 * - `not-sent`: the tool did not run, so it is safe to call again.
 * - `may-have-run`: it may have run, and may still be running.
 * - `ended`: it may have run, and is no longer running.
 * - `cancelled`: it may have run in part, and the server has been told to stop it.
 */
export type CallEffect = 'not-sent' | 'may-have-run' | 'ended' | 'cancelled';

/** One of the user's own servers, and how they can sign in to it through the backend. */
export interface SignInTarget {
  server: string;
  method: 'oauth' | 'bearer';
}

export interface McpUiErrorOptions {
  effect?: CallEffect;
  cause?: unknown;
  reason?: McpUiErrorReason;
  rpcCode?: number;
  signIn?: SignInTarget;
}

/**
 * An error with a stable `code`. When an adapter throws one, its message may reach a browser or an
 * app, so private detail belongs in `cause`.
 * @example throw new McpUiError('denied', 'No refunds.', { reason: 'forbidden', effect: 'not-sent' });
 */
export class McpUiError extends Error {
  override readonly name = 'McpUiError';
  readonly code: McpUiErrorCode;
  /** The cause, where `code` alone does not name it. Later releases may add reasons. */
  readonly reason: McpUiErrorReason | undefined;
  /** The JSON-RPC code, when an MCP server answered with an error. */
  readonly rpcCode: number | undefined;
  /** Whether the tool ran. In an error that an adapter throws, it covers only that one request. */
  readonly effect: CallEffect | undefined;
  /** Set when a server that the user added, and not your site, has denied them access. */
  readonly signIn: SignInTarget | undefined;

  constructor(code: McpUiErrorCode, message: string, options: McpUiErrorOptions = {}) {
    super(message, options);
    this.code = code;
    this.reason = options.reason;
    this.rpcCode = options.rpcCode;
    this.signIn = options.signIn;
    this.effect = options.effect;
  }
}

export const isErrorCode = (code: unknown): code is McpUiErrorCode =>
  CODES.includes(code as McpUiErrorCode);

export const isReason = (reason: unknown): reason is McpUiErrorReason =>
  typeof reason === 'string' && Object.hasOwn(REASONS, reason);

export const errorFor = (
  reason: McpUiErrorReason,
  message: string,
  options?: McpUiErrorOptions,
): McpUiError => new McpUiError(REASONS[reason], message, { ...options, reason });

/** Not `instanceof`, because a page can hold two copies of the kit, each with its own class. */
export const isUiError = (error: unknown): error is McpUiError =>
  isRecord(error) && error.name === 'McpUiError' && isErrorCode(error.code);

/** Access was denied by a server or backend, so a retry will not help until the user signs in. */
export const isRefusal = (error: unknown): boolean =>
  isUiError(error) && error.code === 'denied' && error.reason !== 'declined';

export const messageOf = (error: unknown): string =>
  oneLine(
    isRecord(error) && typeof error.message === 'string' ? error.message : String(error),
    500,
  );

/** Wraps an error that has no code. Its message may be private, so `toPublicError` replaces it. */
class PrivateError extends McpUiError {}

/** Keeps the original message, so use it only for the code that owns the adapter. */
export const toUiError = (error: unknown): McpUiError =>
  isUiError(error)
    ? error
    : new PrivateError('adapter-failed', `The adapter failed: ${messageOf(error)}`, {
        cause: error,
      });

/** For an app, a model or a browser: only a deliberate `McpUiError` keeps its message. */
export const toPublicError = (error: unknown): McpUiError =>
  isUiError(error) && !(error instanceof PrivateError)
    ? error
    : errorFor('server-error', 'The request failed on the host. Its log has the cause.', {
        cause: error,
        effect: toUiError(error).effect,
      });

/** JSON-RPC's codes, for `rpcCode`. */
export const METHOD_NOT_FOUND = -32601;
export const INTERNAL_ERROR = -32603;
