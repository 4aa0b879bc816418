// A chat's stream runs only from backend to browser. An elicitation goes out on it, and the answer
// comes back in a request to the handler, perhaps on another instance, so it travels by the store.
import type { ElicitResult } from '@modelcontextprotocol/client';
import { errorFor } from '../errors.js';
import { HELD_CALL_TTL_MS } from '../limits.js';
import { pause } from '../util/async.js';
import { sha256 } from '../util/ids.js';
import { withDeadlines, type CallStore } from './call-store.js';

const POLL_MS = 300;
/** The asking process renews the entry, so an elicitation closes soon after that process dies. */
const RENEW_MS = 10_000;
const ENTRY_TTL_MS = 60_000;

/** The key includes the user, so that nobody can answer another user's elicitation. */
const keyOf = async (user: string | undefined, id: string): Promise<string> =>
  `mcp-question:${await sha256([user, id])}`;

const ignore = (): undefined => undefined;

interface Asking {
  id: string;
  user: string;
  signal: AbortSignal;
  /** Called once the elicitation can be answered, and then every few seconds. */
  show(): void;
}

export async function awaitAnswer(
  given: CallStore,
  { id, user, signal, show }: Asking,
): Promise<ElicitResult> {
  const store = withDeadlines(given);
  const key = await keyOf(user, id);
  const mark = async (state: 'open' | 'closed'): Promise<unknown> =>
    store.set(key, state, ENTRY_TTL_MS);
  await mark('open').catch((cause: unknown) => {
    console.error(cause);
    throw errorFor('server-error', 'The question could not be stored.', { cause });
  });
  show();

  // Ignore store errors from here on: a store's restart must not close the user's open form.
  const renewal = setInterval(() => {
    show();
    mark('open').catch(ignore);
  }, RENEW_MS);
  const deadline = Date.now() + HELD_CALL_TTL_MS;
  let answer: string | null | undefined;
  while (!answer && !signal.aborted && Date.now() < deadline) {
    await pause(POLL_MS, signal);
    answer = await Promise.resolve(store.get(`${key}:answer`)).catch(ignore);
  }
  clearInterval(renewal);
  if (answer) return JSON.parse(answer) as ElicitResult;
  mark('closed').catch(ignore);
  signal.throwIfAborted();
  throw errorFor('expired', 'The user did not answer the question in time.');
}

/** The first answer counts. A repeat succeeds, since the browser may have missed the response. */
export async function giveAnswer(
  given: CallStore | undefined,
  { id, user, answer }: { id: string; user: string | undefined; answer: unknown },
): Promise<void> {
  const store = given && withDeadlines(given);
  const key = await keyOf(user, id);
  if (!store || (await store.get(key)) !== 'open') {
    const message =
      "This question has closed, or is another user's. If neither is so, give the handler and the model's tools the same store and user.";
    throw errorFor('expired', message);
  }
  await store.add(`${key}:answer`, JSON.stringify(answer), ENTRY_TTL_MS);
}
