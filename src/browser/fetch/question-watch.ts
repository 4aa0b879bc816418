// While an elicitation waits for the user, the page has no request open. So the backend cannot see
// the page close, and the page cannot see the server stop waiting. This file tells each of them.
import { HELD_STATE, WITHDRAWN } from '../../core/call/input.js';
import { HELD_CALL_TTL_MS, READ_TIMEOUT_MS } from '../../core/limits.js';
import { onAbort, pause, withTimeout } from '../../core/util/async.js';
import { asRecord, type JsonObject } from '../../core/util/json.js';
import { pageChanges, pageState } from '../../mcp/network/page.js';
import type { Backend } from './backend.js';

/** How often the backend is asked whether a server still waits for its answer. */
const POLL_MS = 2_000;

/** `params` holds the elicitation's `requestState`. Abort `watch` to stop watching. */
export async function watchQuestion(
  backend: Backend,
  params: JsonObject,
  watch: AbortController,
  onClosed: (() => void) | undefined,
): Promise<void> {
  const { signal } = watch;
  if (signal.aborted) return;
  const stopWatchingPage = pageChanges.subscribe(() => {
    if (pageState() !== 'cached') return;
    // If the back/forward cache restores this page, it must close the withdrawn elicitation.
    addEventListener('pageshow', () => onClosed?.(), { once: true });
    watch.abort();
    const body = { ...params, inputResponses: { [WITHDRAWN]: {} } };
    backend
      .exchange('tool-call', { body, keepalive: true }, (response) => response.text())
      .catch(() => {});
  });
  onAbort(signal, stopWatchingPage);
  const state = String(params.requestState);
  if (onClosed && state.startsWith(HELD_STATE) && (await untilClosed(backend, state, signal)))
    onClosed();
}

/** Resolves with `true` when the server stops waiting, unless the signal has aborted first. */
async function untilClosed(
  backend: Backend,
  requestState: string,
  signal: AbortSignal,
): Promise<boolean> {
  const ask = (deadline: AbortSignal): Promise<JsonObject> =>
    backend.lookUp('question', {
      body: { requestState },
      signal: deadline,
      ifUnknown: { hasNoRoute: true },
    });
  const giveUpAt = Date.now() + HELD_CALL_TTL_MS;
  while (Date.now() < giveUpAt) {
    await pause(POLL_MS, signal);
    if (signal.aborted) return false;
    const answer = await withTimeout(READ_TIMEOUT_MS, 'The backend', signal, ask).catch(() => {});
    const { isClosed, hasNoRoute } = asRecord(answer);
    if (isClosed || hasNoRoute) return !!isClosed;
  }
  return true;
}
