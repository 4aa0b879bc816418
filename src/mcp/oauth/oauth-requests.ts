// How the kit talks to an authorization server, and what its failures mean.
import '../client/no-eval.js';
import {
  OAuthError,
  assertSecureTokenEndpoint,
  type FetchLike,
} from '@modelcontextprotocol/client';
import { McpUiError, errorFor, isUiError, messageOf } from '../../core/errors.js';
import { asRecord, isRecord, withoutNulls } from '../../core/util/json.js';
import { oneLine } from '../../core/util/text.js';
import { Fault } from '../network/fault.js';

export const LOGIN_TIMEOUT_MS = 30_000;

export const failed = (message: string): McpUiError => errorFor('sign-in-failed', message);

/** The server cannot be signed in to with OAuth, but may accept a pasted token. */
export class NeedsToken extends McpUiError {
  constructor(message: string) {
    super('denied', message, { reason: 'sign-in-failed' });
  }
}

/**
 * A `fetch` for one step of a sign-in, whose requests share a deadline. Authorization servers send
 * `null` for fields that they lack, which SDK 2.6 refuses, so those are dropped.
 */
export function loginFetch(send: FetchLike = fetch): FetchLike {
  const signal = AbortSignal.timeout(LOGIN_TIMEOUT_MS);
  return async (url, init) => {
    const response = await send(url, { ...init, signal });
    if (!response.ok) return response;
    const json: unknown = await response.json().catch(() => signal.throwIfAborted());
    // A site may answer any path with its home page. The SDK then tries its next path.
    return isRecord(json) ? Response.json(withoutNulls(json)) : new Response(null, { status: 404 });
  };
}

/** Whether a URL is https, or http on a loopback address. */
export function isSecure(url: string | URL): boolean {
  try {
    return /^https?:$/.test(assertSecureTokenEndpoint(url).protocol);
  } catch {
    return false;
  }
}

/** Only the OAuth error code: the description may quote an authorization code or a token. */
export const errorCodeOf = (error: unknown): string | undefined =>
  error instanceof OAuthError && /^[a-z_]{1,40}$/.test(error.code) ? error.code : undefined;

export const corsHint = (): string =>
  globalThis.location
    ? " It may not allow this page (CORS). Check the page's connect-src too."
    : '';

function knownFailure(error: unknown): McpUiError | undefined {
  if (isUiError(error)) return error;
  if (error instanceof Fault) return error.toError('The login server', false);
  if (asRecord(error).name === 'TimeoutError')
    return failed('The login server did not answer in time. Try again.');
  if (!(error instanceof TypeError)) return undefined;
  return failed(`The login server cannot be reached.${corsHint()}`);
}

/** The error for failed discovery or registration. No secret exists yet, so it can quote text. */
export function startFailure(error: unknown, what: string, advice = ''): McpUiError {
  const isMalformed = /ZodError|SyntaxError/.test(String(asRecord(error).name));
  const problem = isMalformed ? 'its answer is not valid' : oneLine(messageOf(error), 200);
  return knownFailure(error) ?? failed(`${what}: ${problem.replace(/\.$/, '')}.${advice}`);
}

export function exchangeFailure(error: unknown): McpUiError {
  const code = errorCodeOf(error);
  return (
    knownFailure(error) ??
    failed(code ? `The login server answered ${code}.` : 'The login server sent no usable token.')
  );
}
