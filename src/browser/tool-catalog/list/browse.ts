import type { Tool } from '@modelcontextprotocol/client';
import { controlOf } from '../../../core/control.js';
import { toUiError, type McpUiError } from '../../../core/errors.js';
import { isDestructive, isReadOnly, resourceUriOf } from '../../../core/tool-meta.js';
import { onDemand } from '../../../core/util/on-demand.js';
import type { Contents, Listing } from '../contents.js';
import type { Entry } from '../entry.js';
import { plainGroup, serverGroups, type Group } from './groups.js';

const loadSearchAll = onDemand('searchAll', () => import('./search-all.js'));

export const FILTERS = {
  app: (tool: Tool): boolean => resourceUriOf(tool) !== undefined,
  readOnly: isReadOnly,
  destructive: isDestructive,
};

export type Filter = keyof typeof FILTERS;

async function search(contents: Contents, query: string, signal: AbortSignal): Promise<Entry[]> {
  return contents.kinds.join() === 'tools' && !controlOf(contents.catalog.adapter)?.examples
    ? contents.catalog.search(query, { limit: Infinity, signal })
    : (await loadSearchAll())(contents, query, signal);
}

/** The filters that some entries pass and others fail. Any other would show all, or nothing. */
function usefulFilters({ builtins, servers }: Listing): Filter[] {
  const shelves = servers.flatMap((each) => each.shelves);
  const entries = [...builtins, ...shelves.flatMap((shelf) => shelf.entries)];
  return (Object.keys(FILTERS) as Filter[]).filter((filter) => {
    const passes = ({ definition }: Entry): boolean => FILTERS[filter](definition);
    return entries.some(passes) && !entries.every(passes);
  });
}

/** What the list holds for the current query and filters. */
export class Browse {
  readonly filters = new Set<Filter>();
  /** The last finished search. It stays on screen while the next one runs. */
  found: { query: string; entries: Entry[] } | undefined;
  error: McpUiError | undefined;
  /** Resolves when the latest search has ended. */
  searched: Promise<void> = Promise.resolve();

  readonly #onChange: () => void;
  #useful: { listing: Listing | undefined; filters: Filter[] } = {
    listing: undefined,
    filters: [],
  };
  #search: { query: string; listing: Listing; abort: AbortController } | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get narrowed(): boolean {
    return !!this.found || this.filters.size > 0;
  }

  /** The filters that get a button. */
  get offered(): readonly Filter[] {
    return this.#useful.filters;
  }

  toggle(filter: Filter): void {
    if (!this.filters.delete(filter)) this.filters.add(filter);
    this.#onChange();
  }

  clearFilters(): void {
    this.filters.clear();
    this.#onChange();
  }

  retry(): void {
    this.#search = undefined;
    this.#onChange();
  }

  update(contents: Contents | undefined, query: string): void {
    const listing = contents?.listing;
    if (listing !== this.#useful.listing)
      this.#useful = { listing, filters: listing ? usefulFilters(listing) : [] };
    // Ignore a filter that no longer has a button, because the user could not switch it off.
    if (listing?.isLoading === false)
      for (const filter of this.filters)
        if (!this.offered.includes(filter)) this.filters.delete(filter);
    if (query === this.#search?.query && listing === this.#search.listing) return;
    this.#search?.abort.abort();
    this.#search = this.error = undefined;
    if (!query || !contents) return void (this.found = undefined);
    const abort = new AbortController();
    this.#search = { query, listing: contents.listing, abort };
    const settle = (entries: Entry[] | undefined, error?: unknown): void => {
      if (abort.signal.aborted) return;
      this.found = entries && { query, entries };
      this.error = entries ? undefined : toUiError(error);
      this.#onChange();
    };
    this.searched = search(contents, query, abort.signal).then(settle, (error) =>
      settle(undefined, error),
    );
  }

  groups(listing: Listing | undefined): Group[] {
    if (!listing) return [];
    const { found, narrowed } = this;
    const tests = [...this.filters].map((filter) => FILTERS[filter]);
    const kept = (entries: readonly Entry[]): readonly Entry[] =>
      tests.length
        ? entries.filter(({ definition }) => tests.every((test) => test(definition)))
        : entries;
    const first = found
      ? plainGroup('bestMatches', kept(found.entries))
      : plainGroup('builtins', kept(listing.builtins));
    const servers = listing.servers
      .map((server) => serverGroups(server, found ? (): Entry[] => [] : kept))
      // Keep a server that is down or loading in view, since it may be why a search finds nothing.
      .filter(
        (groups) => !narrowed || groups.some(({ count, status }) => count || status !== 'ready'),
      );
    return [...(first.count ? [first] : []), ...servers.flat()];
  }
}
