// A backend can answer several requests in one. Each function here gives a `prefetch` for a read of
// the cache: the answer from such a request, or nothing if the read must send its own.
import type { McpAdapter } from '../adapter.js';
import { onAbort, pause } from '../async.js';
import { combinedOf, type AppName, type CombinedRequests } from '../control.js';
import type { Prefetch } from './cached-value.js';

interface WantedList {
  kind: string;
  server: string;
  signal: AbortSignal;
  resolve(answer: unknown): void;
}

const batches = new WeakMap<CombinedRequests, WantedList[]>();

/**
 * The lists that are read in one task share a request. A server that hangs then takes no connection
 * of its own, and keeps no other server waiting.
 */
export function prefetchList(adapter: McpAdapter, kind: string, server: string): Prefetch {
  return (signal) =>
    new Promise((resolve) => {
      const combined = combinedOf(adapter);
      if (!combined) return resolve(undefined);
      if (!batches.has(combined)) void sendBatch(combined);
      batches.get(combined)!.push({ kind, server, signal, resolve });
    });
}

async function sendBatch(combined: CombinedRequests): Promise<void> {
  const batch: WantedList[] = [];
  batches.set(combined, batch);
  await pause(0);
  batches.delete(combined);

  const waiting = new Set(batch.filter(({ signal }) => !signal.aborted));
  const request = new AbortController();
  const settle = (list: WantedList, answer?: unknown): void => {
    list.resolve(answer);
    if (waiting.delete(list) && !waiting.size) request.abort();
  };
  if (waiting.size > 1) {
    for (const list of waiting) onAbort(list.signal, () => settle(list));
    const all = (field: 'kind' | 'server'): string[] => [
      ...new Set([...waiting].map((list) => list[field])),
    ];
    await combined.lists(all('kind'), all('server'), request.signal, (kind, server, answer) => {
      for (const list of waiting)
        if (list.kind === kind && list.server === server) settle(list, answer());
    });
  }
  for (const list of batch) list.resolve(undefined);
}

/** Asks for an app at once, while its server or its URI is still being looked up. */
export function prefetchApp(
  adapter: McpAdapter,
  name: AppName,
  signal: AbortSignal,
): (found: Pick<AppName, 'server' | 'uri'>) => Prefetch {
  const answering = combinedOf(adapter)?.app?.(name, signal);
  return (found) => async () => {
    const { server, uri, result } = (await answering) ?? {};
    return server === found.server && uri === found.uri ? result : undefined;
  };
}
