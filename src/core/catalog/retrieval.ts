// Runs the `retriever` option, and merges its results with those of the keyword search.
import { messageOf } from '../errors.js';
import { withTimeout } from '../util/async.js';
import { nameRanker } from './name-rank.js';
import type { CatalogTool, Retriever } from './types.js';

const RETRIEVER_TIMEOUT_MS = 2_000;
/** The usual constant of reciprocal rank fusion. It keeps one list's top hit from dominating. */
const RANK_OFFSET = 60;

const warned = new WeakSet<Retriever>();

/** Fetch more than `limit`: a tool fairly high in both lists can beat the leader of one. */
export const fusionDepth = (limit: number): number => Math.min(Math.max(limit, 50), 200);

/** The retriever's matches among `tools`, or none if it fails or times out. */
export async function retrieve(
  retriever: Retriever,
  query: string,
  tools: readonly CatalogTool[],
  limit: number,
  outer: AbortSignal | undefined,
): Promise<CatalogTool[]> {
  try {
    const found = await withTimeout(RETRIEVER_TIMEOUT_MS, 'It', outer, async (signal) =>
      retriever(query, { tools, limit, signal }),
    );
    // By alias, since a retriever in a worker or behind a cache returns copies.
    const byAlias = new Map(tools.map((tool) => [tool.alias, tool]));
    return [...new Set(found.flatMap(({ alias }) => byAlias.get(alias) ?? []))].slice(0, limit);
  } catch (error) {
    outer?.throwIfAborted();
    if (!warned.has(retriever))
      console.warn(
        `The catalog's retriever failed, so search used words alone. ${messageOf(error)}`,
      );
    warned.add(retriever);
    return [];
  }
}

/** Reciprocal rank fusion, with the tools that the query names kept first. */
export function fuse(query: string, lists: CatalogTool[][]): CatalogTool[] {
  const scores = new Map<CatalogTool, number>();
  for (const list of lists) {
    for (const [index, tool] of list.entries())
      scores.set(tool, (scores.get(tool) ?? 0) + 1 / (RANK_OFFSET + index + 1));
  }
  const nameRank = nameRanker(query);
  return [...scores]
    .map(([tool, score]) => ({ tool, score, exact: nameRank(tool) }))
    .sort((a, b) => b.exact - a.exact || b.score - a.score)
    .map(({ tool }) => tool);
}
