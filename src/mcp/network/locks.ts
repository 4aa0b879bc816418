// Named locks that all of a site's tabs share. Without Web Locks, they cover only this tab.
import { abortable, childOf } from '../../core/util/async.js';

export interface Lock {
  name: string;
  release(): void;
}

/** The fallback for Web Locks: by lock name, the last promise in its queue. */
const queues = new Map<string, Promise<void>>();

/** Calls `use` once the lock is free, and holds the lock until its promise settles. */
function request(key: string, signal: AbortSignal, use: () => Promise<void> | void): void {
  const locally = (): void => void queues.set(key, Promise.resolve(queues.get(key)).then(use));
  // A page on plain http has no Web Locks, and one whose storage is blocked is refused them.
  if (!navigator.locks) return locally();
  navigator.locks.request(key, { signal }, use).catch(() => signal.aborted || locally());
}

/** Takes whichever of an origin's named locks is free first. */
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
