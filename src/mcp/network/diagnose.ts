// A browser reports every failed `fetch` with the same bare TypeError. This finds out why.
import { pause } from '../../core/util/async.js';
import { Fault, cutOff, redirected, systemFault, unreachable } from './fault.js';

const PROBE_TIMEOUT_MS = 3_000;
/** The browser reports a policy violation in a task of its own, just after the failure. */
const VIOLATION_DELAY_MS = 50;

export interface FailedRequest {
  url: URL;
  init: RequestInit;
  fetch(url: string, init: RequestInit): Promise<Response>;
  /** Advice for a CORS error message: how to make this kind of server allow the page's origin. */
  corsAdvice: string;
}

export const isCrossOrigin = (url: URL): boolean =>
  !!globalThis.location && url.origin !== globalThis.origin;

export async function diagnose(cause: unknown, request: FailedRequest): Promise<Fault> {
  if (!globalThis.location) return systemFault(cause);
  const { url, init, fetch: send } = request;
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  let isBlocked = false;
  globalThis.document?.addEventListener(
    'securitypolicyviolation',
    ({ blockedURI, disposition, effectiveDirective }) => {
      const isOurs = effectiveDirective === 'connect-src' && blockedURI.startsWith(url.origin);
      isBlocked ||= isOurs && disposition === 'enforce';
    },
    { signal },
  );

  // The probe has the same method and headers, so CORS treats it alike. No body, so no tool runs.
  const probe = { ...init, body: undefined, redirect: 'manual', signal } as const;
  const answer = await answerTo(send(url.href, probe));
  if (answer) return answer.type === 'opaqueredirect' ? redirected(cause) : cutOff(cause);

  // A gateway's error has no CORS headers either, and comes after the request was passed on. So a
  // CORS failure does not prove that nothing has run.
  const bare = { method: 'HEAD', credentials: 'omit', signal } as const;
  if (isCrossOrigin(url) && (await answerTo(fetch(url, { ...bare, mode: 'no-cors' })))) {
    if (await answerTo(fetch(url, bare))) {
      const headers = [...new Headers(init.headers).keys()].join(', ');
      const problem = `allows ${origin}, but not this request (CORS).`;
      const advice = `Check that it allows each of these headers, and any credentials: ${headers}.`;
      return new Fault('cors', problem, { advice, cause });
    }
    const problem = `does not allow requests from ${origin} (CORS), or a gateway has answered for it with an error.`;
    return new Fault('cors', problem, { advice: request.corsAdvice, cause });
  }
  await pause(VIOLATION_DELAY_MS);
  if (isBlocked) {
    const problem = "is blocked by this page's Content Security Policy.";
    return new Fault('blocked-by-page', problem, {
      advice: `Add ${url.origin} to connect-src.`,
      effect: 'not-sent',
      cause,
    });
  }
  if (isMixedContent(url)) {
    const problem = 'has an http URL, which a page on https may not use.';
    return new Fault('blocked-by-page', problem, {
      advice: 'Serve it over https.',
      effect: 'not-sent',
      cause,
    });
  }
  // The server may have gone down after the request reached it.
  if (!isCrossOrigin(url)) return unreachable('may-have-run', cause);
  // With Cross-Origin-Resource-Policy, which `helmet()` sets, a running server fails the probes too.
  const problem = `cannot be reached, or does not allow requests from ${origin} (CORS).`;
  const advice = `Check that it is running. ${request.corsAdvice}`;
  return new Fault('unreachable', problem, { advice, cause });
}

async function answerTo(request: Promise<Response>): Promise<Response | undefined> {
  const response = await request.catch(() => undefined);
  response?.body?.cancel().catch(() => {});
  return response;
}

const isMixedContent = ({ protocol, hostname }: URL): boolean =>
  location.protocol === 'https:' &&
  protocol === 'http:' &&
  !/^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(hostname);
