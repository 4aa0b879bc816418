// Over HTTP/1.1 a browser opens six connections to a host, for all of its tabs together. Streams and
// tool calls can keep one for minutes, so each needs one of five locks. The sixth connection is left
// for short requests: the kit's lookups, and the page's own.
import { childOf } from '../../core/util/async.js';
import { interrupted } from './fault.js';
import { lockAny, type Lock } from './locks.js';
import { pageChanges, pageState } from './page.js';

export const NOTICES_LOCK = 'notices';
/**
 * A lock for a second notification stream. A tool call needs one if another tab has the first,
 * since a server before 2026-07-28 may send its elicitation there.
 */
export const QUESTIONS_LOCK = 'questions';
const CALL_LOCKS = ['call 1', 'call 2', 'call 3'];
const NOTICEABLE_WAIT_MS = 100;

type Send<T> = (signal: AbortSignal) => Promise<T>;

let reported: Map<string, string> | undefined;

/**
 * The HTTP version of a URL's origin. Resource Timing reveals it only after a request, and for
 * another origin only with `Timing-Allow-Origin`.
 */
function protocolOf(url: URL): string | undefined {
  if (url.protocol !== 'https:') return 'http/1.1';
  if (!reported) {
    const byOrigin = (reported = new Map());
    const note = (entries: PerformanceEntryList): void => {
      for (const { name, nextHopProtocol } of entries as PerformanceResourceTiming[])
        if (nextHopProtocol) byOrigin.set(new URL(name).origin, nextHopProtocol);
    };
    note(performance.getEntries());
    new PerformanceObserver((list) => note(list.getEntries())).observe({ type: 'resource' });
  }
  return reported.get(url.origin);
}

/**
 * Whether tabs share one notification stream. They do unless the origin is known to use HTTP/2 or
 * 3, which have no connection limit.
 */
export const sharesStreams = (url: URL | undefined): url is URL =>
  !!url && !!globalThis.location && !/^h[23]/.test(protocolOf(url) ?? '');

/** Whether tool calls queue for a connection. Users notice, so only if HTTP/1 is certain. */
const capsCalls = (url: URL | undefined): url is URL =>
  !!url && !!globalThis.location && !!protocolOf(url)?.startsWith('http/1');

/** Sends a tool call once one of the browser's connections is free for it. */
export function sendInTurn<T>(
  url: URL | undefined,
  signal: AbortSignal | undefined,
  send: Send<T>,
  onQueued?: (isQueued: boolean) => void,
): Promise<T> {
  return untilPageIsLeft(signal, async (request) => {
    let lock: Lock | undefined;
    try {
      if (capsCalls(url)) {
        // Even a free lock takes a moment to get, which should not be reported as queueing.
        const timer = setTimeout(() => onQueued?.(true), NOTICEABLE_WAIT_MS);
        lock = await lockAny(url.origin, CALL_LOCKS, request).finally(() => clearTimeout(timer));
        onQueued?.(false);
      }
      return await send(request);
    } finally {
      lock?.release();
    }
  });
}

/** Sends a read-only request, and resends it if the user leaves the page and comes back. */
export async function sendLookup<T>(signal: AbortSignal | undefined, send: Send<T>): Promise<T> {
  try {
    return await untilPageIsLeft(signal, send);
  } catch (error) {
    if (error !== PAGE_LEFT) throw error;
    while (pageState() === 'cached') await pageChanges.next();
    return sendLookup(signal, send);
  }
}

const PAGE_LEFT = interrupted('was cut off when the page was left.');

/**
 * Aborts the request when the user navigates away. The back-forward cache would otherwise keep its
 * connection and its lock.
 */
async function untilPageIsLeft<T>(signal: AbortSignal | undefined, send: Send<T>): Promise<T> {
  signal?.throwIfAborted();
  const request = childOf(signal);
  const stopWatching = pageChanges.subscribe(() => {
    if (pageState() === 'cached') request.abort(PAGE_LEFT);
  });
  try {
    return await send(request.signal);
  } catch (error) {
    request.signal.throwIfAborted();
    throw error;
  } finally {
    stopWatching();
    request.release();
  }
}
