// Sorts a listing into the groups that the list draws, each under a header of its own.
import type { CatalogServer } from '../../../core/catalog/types.js';
import type { Kind, Listing, Shelf } from '../contents.js';
import type { Entry } from '../entry.js';

export interface Group extends Omit<Shelf, 'kind'> {
  key: string;
  kind: 'server' | 'builtins' | 'bestMatches' | Kind;
  server?: CatalogServer;
  /** In a subgroup such as "Prompts", the key of its server's group. */
  parent?: string;
  /** The number of entries, including those in subgroups. */
  count: number;
}

export const plainGroup = (kind: Group['kind'], entries: readonly Entry[]): Group => ({
  key: kind,
  kind,
  entries,
  count: entries.length,
  status: 'ready',
  error: undefined,
});

/** A server's group. If it has more than tools, a group for each kind follows. */
export function serverGroups(
  { server, shelves }: Listing['servers'][number],
  keep: (entries: readonly Entry[]) => readonly Entry[],
): Group[] {
  const key = `server ${server.id}`;
  const filled = shelves.filter(({ entries }) => entries.length);
  const failed = shelves.filter(({ error }) => error);
  // A server that is down fails every list with the same error, which is shown only once.
  const isDown = failed.length > 0 && (!filled.length || failed.length === shelves.length);
  const isLoading = shelves.some(({ status }) => status === 'loading');
  const children = shelves
    .filter((shelf) => filled.includes(shelf) || (shelf.error && !isDown))
    .map((shelf): Group => {
      const entries = keep(shelf.entries);
      const own = isDown ? { status: 'ready' as const, error: undefined } : {};
      const place = { key: `${shelf.kind} ${server.id}`, parent: key, server };
      return { ...shelf, ...own, ...place, entries, count: entries.length };
    });
  const isFlat =
    shelves.length === 1 || children.every(({ kind, error }) => kind === 'tools' && !error);
  const head: Group = {
    key,
    kind: 'server',
    server,
    entries: (isFlat && children[0]?.entries) || [],
    count: children.reduce((sum, { count }) => sum + count, 0),
    status: isDown ? (filled.length ? 'stale' : 'error') : isLoading ? 'loading' : 'ready',
    error: isDown ? failed[0]?.error : undefined,
  };
  return isFlat ? [head] : [head, ...children.filter(({ count, error }) => count || error)];
}
