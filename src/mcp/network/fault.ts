// Network failures, with the error messages that all adapters share.
import {
  errorFor,
  type CallEffect,
  type McpUiError,
  type McpUiErrorReason,
} from '../../core/errors.js';
import { asRecord } from '../../core/util/json.js';
import { oneLine, quote } from '../../core/util/text.js';

interface FaultDetails {
  advice?: string;
  /** What became of this one request. Without proof, it may have run. */
  effect?: CallEffect;
  cause?: unknown;
}

/**
 * A network failure, before it is known which server to name and whether the request was a tool
 * call. `toError` adds those. Its message has no address, path or stack.
 */
export class Fault extends Error {
  readonly advice: string | undefined;
  readonly effect: CallEffect;

  /** `problem` completes a sentence that starts with the server's name. */
  constructor(
    readonly reason: McpUiErrorReason,
    readonly problem: string,
    { advice, effect = 'may-have-run', cause }: FaultDetails = {},
  ) {
    super(problem, { cause });
    this.advice = advice;
    this.effect = effect;
  }

  /** This fault as it applies while connecting, when the request itself has not been sent. */
  beforeSending(): Fault {
    const { reason, problem, advice, cause } = this;
    return reason === 'interrupted'
      ? unreachable('not-sent', cause)
      : new Fault(reason, problem, { advice, effect: 'not-sent', cause });
  }

  toError(subject: string, isCall: boolean, rpcCode?: number): McpUiError {
    const message = [subject, this.problem, this.advice].filter(Boolean).join(' ');
    const effect = isCall ? this.effect : undefined;
    return errorFor(this.reason, message, { cause: this.cause, rpcCode, effect });
  }
}

export const interrupted = (problem: string, cause?: unknown): Fault =>
  new Fault('interrupted', problem, { cause });

export const cutOff = (cause?: unknown): Fault =>
  interrupted('stopped, or was cut off, before it answered.', cause);

export const unreachable = (effect: Fault['effect'], cause?: unknown): Fault =>
  new Fault('unreachable', 'has stopped or cannot be reached.', {
    advice: 'Check that it is running, then retry.',
    effect,
    cause,
  });

export const signedOut = (cause?: unknown): Fault =>
  new Fault('signed-out', 'needs a sign-in (HTTP 401).', {
    advice: 'Sign in, then retry.',
    effect: 'not-sent',
    cause,
  });

export const missingScope = (scope: string | undefined, cause?: unknown): Fault =>
  new Fault(
    'forbidden',
    `needs ${scope ? `the permission ${quote(oneLine(scope))}` : 'a permission'} that this sign-in lacks (HTTP 403, insufficient_scope).`,
    { advice: 'Sign in again and grant it.', effect: 'not-sent', cause },
  );

export const redirected = (cause?: unknown): Fault =>
  new Fault('signed-out', 'redirected the request, most likely to a login page.', {
    advice: 'Sign in, then retry. If the server has moved, use its final URL.',
    effect: 'not-sent',
    cause,
  });

/** A 2xx response with the wrong content type. The tool may have run all the same. */
export function wrongType(contentType: unknown, wrongUrlAdvice: string, cause?: unknown): Fault {
  const answer = /html/i.test(String(contentType))
    ? 'an HTML page, such as a login page or the site itself'
    : 'something other than JSON';
  return new Fault('not-mcp', `answered with ${answer}.`, { advice: wrongUrlAdvice, cause });
}

/** HTTP statuses that prove that the tool did not run. Any other may come after it started. */
const REFUSED_UNRUN = [400, 403, 404, 405, 406, 410, 413, 415, 429];

/** The fault for an HTTP error status whose response holds no JSON-RPC error. */
export function statusFault(status: number, wrongUrlAdvice: string, cause?: unknown): Fault {
  // A browser shows a redirect that it did not follow as status 0.
  if (status < 400) return redirected(cause);
  if (status === 401) return signedOut(cause);
  const effect = REFUSED_UNRUN.includes(status) ? 'not-sent' : 'may-have-run';
  const fault = (reason: McpUiErrorReason, problem: string, advice: string): Fault =>
    new Fault(reason, problem, { advice, effect, cause });

  if (status === 403) {
    // MCP tells servers to check the origin of a browser's request, and to refuse with this status.
    const [whom, orOrigin] = globalThis.location
      ? ['this user, or this page', ` Or have it allow the origin ${origin} (CORS).`]
      : ['this user', ''];
    const advice = `Ask for access, or sign in as another user.${orOrigin}`;
    return fault('forbidden', `does not allow ${whom} (HTTP 403).`, advice);
  }
  if (status === 413) {
    const problem = 'found the request too large (HTTP 413).';
    return fault('bad-request', problem, "Send less, or raise the proxy's limit.");
  }
  if (status === 429) {
    const problem = 'has had too many requests (HTTP 429).';
    return fault('rate-limited', problem, 'Wait a moment, then retry.');
  }
  if (status === 408 || status === 504) {
    const problem = `did not answer its proxy in time (HTTP ${status}).`;
    return fault('timeout', problem, "Raise the proxy's timeout if this recurs.");
  }
  if (status >= 500) {
    const advice = 'Its log, or that of its proxy, has the cause.';
    return fault('server-error', `failed with HTTP ${status}.`, advice);
  }
  return fault('not-mcp', `answered with HTTP ${status}.`, wrongUrlAdvice);
}

const NEVER_CONNECTED = [
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'ENOENT',
  'UND_ERR_CONNECT_TIMEOUT',
];

/** A failed connection outside a browser, where the system's error code says how far it got. */
export function systemFault(error: unknown): Fault {
  let cause = asRecord(error);
  for (let depth = 0; depth < 5; depth++, cause = asRecord(cause.cause)) {
    if (NEVER_CONNECTED.includes(cause.code as string)) return unreachable('not-sent', error);
  }
  return cutOff(error);
}
