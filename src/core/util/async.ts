import { errorFor } from '../errors.js';

const reactions = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Reacts to a later abort, and returns a function that stops waiting for it. All reactions share
 * one listener, because a signal here can serve a hundred servers and Node warns at eleven.
 */
export function onAbort(signal: AbortSignal | undefined, react: () => void): () => void {
  if (!signal) return () => {};
  const waiting = reactions.get(signal) ?? new Set();
  if (!reactions.has(signal)) {
    reactions.set(signal, waiting);
    signal.addEventListener('abort', () => waiting.forEach((each) => each()), { once: true });
  }
  waiting.add(react);
  return () => waiting.delete(react);
}

/** Settles like `work`, or rejects with the signal's reason as soon as it aborts. */
export function abortable<T>(work: T | Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    const stop = onAbort(signal, () => reject(signal?.reason));
    Promise.resolve(work).then(resolve, reject).finally(stop);
  });
}

/** Resolves after `ms`, or at once when the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const finish = (): void => {
      clearTimeout(timer);
      stop();
      resolve();
    };
    const timer = setTimeout(finish, ms);
    const stop = onAbort(signal, finish);
  });
}

/** A controller that also aborts with `parent`, until `release` is called. */
export function childOf(parent: AbortSignal | undefined): AbortController & { release(): void } {
  const child = new AbortController();
  if (parent?.aborted) child.abort(parent.reason);
  return Object.assign(child, { release: onAbort(parent, () => child.abort(parent?.reason)) });
}

/** Runs `work` under a deadline. `subject` names what did not answer. */
export async function withTimeout<T>(
  ms: number,
  subject: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const deadline = childOf(signal);
  const expire = (): void => {
    const message = `${subject} did not answer within ${ms / 1000} s. Check that it is running, then retry.`;
    deadline.abort(errorFor('timeout', message));
  };
  const timer = setTimeout(expire, ms);
  try {
    return await abortable(work(deadline.signal), deadline.signal);
  } finally {
    clearTimeout(timer);
    deadline.release();
  }
}

/** Resolves with the value of `work`, or with nothing if it fails or takes longer than `ms`. */
export const within = <T>(ms: number, work: Promise<T>): Promise<T | undefined> =>
  withTimeout(ms, '', undefined, () => work).catch(() => undefined);
