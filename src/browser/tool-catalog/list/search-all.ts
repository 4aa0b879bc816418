// Searches resources, prompts and examples beside the tools. Loaded on first use.
import { fuse } from '../../../core/catalog/retrieval.js';
import { SearchIndex } from '../../../core/catalog/search.js';
import type { Contents, Listing } from '../contents.js';
import type { Entry } from '../entry.js';

const indexes = new WeakMap<Contents, SearchIndex>();
const others = new WeakMap<Listing, Entry[]>();

/** Cached per listing, because the search index detects a change by the array's identity. */
function othersIn(contents: Contents): Entry[] {
  const { listing } = contents;
  if (!others.has(listing)) {
    const examples = listing.tools.flatMap((tool) => contents.examplesOf(tool));
    others.set(listing, [...listing.offerings, ...examples.filter(({ name }) => name)]);
  }
  return others.get(listing)!;
}

/** Tools have their own index, whose scores are not comparable, so results are merged by rank. */
export async function searchAll(
  contents: Contents,
  query: string,
  signal: AbortSignal,
): Promise<Entry[]> {
  const index = indexes.get(contents) ?? new SearchIndex(() => othersIn(contents));
  indexes.set(contents, index);
  const { catalog, kinds } = contents;
  const lists = await Promise.all([
    kinds.includes('tools') ? catalog.search(query, { limit: Infinity, signal }) : [],
    index.search(query, Infinity, signal),
  ]);
  return fuse(query, lists);
}
