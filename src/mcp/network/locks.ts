// Named locks that all of a site's tabs share, or this page alone where Web Locks are not offered.
import { abortable, childOf } from '../../core/util/async.js';

export interface Lock {
  name: string;
  release(): void;
}

/** The end of each local lock's queue. */
const queues = new Map<string, Promise<void>>();

/** Holds the lock from its turn until the promise that `use` returns has settled. */
function request(key: string, signal: AbortSignal, use: () => Promise<void> | void): void {
  const locally = (): void => void queues.set(key, Promise.resolve(queues.get(key)).then(use));
  // A page on plain http has no Web Locks, and one whose storage is blocked is refused them.
  if (!navigator.locks) return locally();
  navigator.locks.request(key, { signal }, use).catch(() => signal.aborted || locally());
}

/** Waits for whichever of a host's locks is free first. */
export async function lockAny(origin: string, names: string[], signal: AbortSignal): Promise<Lock> {
  const waiting = childOf(signal);
  const granted = new Promise<Lock>((resolve) => {
    for (const name of names) {
      request(`mcp-web-components ${origin} ${name}`, waiting.signal, () => {
        if (waiting.signal.aborted) return undefined;
        waiting.abort();
        return new Promise((release) => resolve({ name, release }));
      });
    }
  });
  try {
    return await abortable(granted, signal);
  } catch (error) {
    void granted.then((lock) => lock.release());
    throw error;
  } finally {
    waiting.release();
  }
}
