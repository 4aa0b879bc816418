import { asRecord } from '../util/json.js';

/** What a server allows a cache to do with an answer. */
export interface Reuse {
  ttlMs?: number;
  /** Whether it is the same for every user. An answer that does not say so is private. */
  isPublic?: boolean;
}

export interface Loaded<T> extends Reuse {
  value: T;
}

export function reuseOf(result: unknown): Reuse {
  const { ttlMs, cacheScope } = asRecord(result);
  return {
    ttlMs: typeof ttlMs === 'number' ? ttlMs : undefined,
    isPublic: cacheScope === 'public',
  };
}
