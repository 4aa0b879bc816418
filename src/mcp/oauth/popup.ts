import { errorFor } from '../../core/errors.js';
import { SIGN_IN_TIMEOUT_MS } from '../../core/limits.js';
import { abortable, childOf, onAbort } from '../../core/util/async.js';
import { asRecord, asString } from '../../core/util/json.js';
import { SIGN_IN_CHANNEL } from './callback-page.js';
import type { OpenedPopup } from './open-popup.js';

const CLOSED_POLL_MS = 50;

/** Sends the popup to the authorization server, and resolves with the query of its redirect back. */
export type Visit = (url: string, state: string) => Promise<URLSearchParams>;

/**
 * Runs an OAuth flow in a popup, then closes it. Rejects as soon as the popup seems closed, but the
 * flow goes on: Cross-Origin-Opener-Policy on a login page makes an open popup look closed.
 */
export function runInPopup(
  { view, popup, attempt }: OpenedPopup,
  signal: AbortSignal,
  flow: (visit: Visit) => Promise<void>,
): Promise<void> {
  const open = childOf(signal);
  const closedError = errorFor(
    'popup-closed',
    'The sign-in window was closed too early. Try again.',
  );
  const timeout = setTimeout(() => open.abort(closedError), SIGN_IN_TIMEOUT_MS);
  const channel = new BroadcastChannel(SIGN_IN_CHANNEL);
  let stage: 'blank' | 'sent' | 'returned' = 'blank';
  const closed = new Promise<never>((_, reject) => {
    let wasAway = false;
    let sightings = 0;
    const poll = setInterval(() => {
      const isBack = view.document.hasFocus();
      wasAway ||= !isBack;
      if (!popup.closed) {
        if (hasLeft(popup)) sightings++;
        return;
      }
      // Cross-Origin-Opener-Policy makes `popup.closed` true once the login page loads. So trust it
      // only if this page has focus, and either lost it earlier or saw the login page stay open.
      const hasGivenUp = stage === 'sent' && isBack && (wasAway || sightings > 1);
      if (stage !== 'blank' && !hasGivenUp) return;
      clearInterval(poll);
      reject(closedError);
    }, CLOSED_POLL_MS);
    onAbort(open.signal, () => {
      clearInterval(poll);
      clearTimeout(timeout);
      channel.close();
      popup.close();
    });
  });

  function visit(url: string, state: string): Promise<URLSearchParams> {
    const returned = new Promise<URLSearchParams>((resolve) => {
      channel.onmessage = ({ data }: MessageEvent<unknown>) => {
        const { query, attempt: theirs } = asRecord(data);
        const params = new URLSearchParams(asString(query));
        // Another tab may be signing in too.
        if (theirs !== attempt && params.get('state') !== state) return;
        stage = 'returned';
        channel.postMessage({ received: query });
        resolve(params);
      };
    });
    open.signal.throwIfAborted();
    if (popup.closed) throw closedError;
    stage = 'sent';
    popup.location.replace(url);
    return abortable(returned, open.signal);
  }

  return Promise.race([flow(visit).finally(() => open.abort()), closed]);
}

function hasLeft(popup: Window): boolean {
  try {
    return popup.location.href !== 'about:blank';
  } catch {
    return true;
  }
}
