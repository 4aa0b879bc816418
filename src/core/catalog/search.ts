// Ranked search. It is loaded on first use, and yields often so that the page stays responsive.
import MiniSearch, { type SearchOptions } from 'minisearch';
import { titleOf } from '../tool-meta.js';
import { pause } from '../util/async.js';
import { asRecord, asString } from '../util/json.js';
import { nameRanker } from './name-rank.js';
import { fuse, fusionDepth, retrieve } from './retrieval.js';
import { isStopWord, stemOf, synonymsOf, termsOf, wordsOf } from './terms.js';
import type { CatalogTool, Retriever } from './types.js';

const MAX_QUERY_CHARS = 2_000;
const MAX_QUERY_TERMS = 64;
const MAX_DESCRIPTION_CHARS = 40_000;
const MAX_FIELD_CHARS = 2_000;
const PARAMETER_TEXT_CHARS = 400;
/** In a description this long, the first sentence says more than the rest. */
const LONG_DESCRIPTION_CHARS = 300;
const SLICE_MS = 10;

const BM25 = { k: 2, b: 0.7, d: 0.15 };
/** What an inexact match is worth, against an exact one. */
const WEIGHTS = { prefix: 0.4, root: 0.7, kin: 0.5, inName: 0.7, typo: 0.25, synonym: 0.15 };
/** Words that share this many first letters, such as analyse and analytics, count as related. */
const KIN_CHARS = 5;
/** Favours rare terms beyond BM25, since most words of a sentence are not about the tool. */
const RARITY_POWER = 0.4;
const FEEDBACK = { minTerms: 4, sources: 5, kept: 3, chars: 300, weight: 4 };
const EVEN = { prefix: 1, fuzzy: 1 };

interface Hit {
  id: CatalogTool;
  score: number;
}

/** A tool's terms as one field, so rarity is judged over all its text. Repeats add weight. */
function documentOf({ name, server, summary, definition }: CatalogTool): string[] {
  const { description = '', inputSchema } = definition;
  const parameters = Object.entries(asRecord(inputSchema?.properties));
  const notes = parameters.map(([, schema]) => asString(asRecord(schema).description) ?? '');
  const nameTerms = termsOf(name.slice(0, MAX_FIELD_CHARS));
  return [nameTerms, nameTerms, nameTerms]
    .flat()
    .concat(
      ...[titleOf(definition), server, parameters.map(([key]) => key).join(' ')].map((text) =>
        termsOf(text?.slice(0, MAX_FIELD_CHARS)),
      ),
      termsOf(description.length > LONG_DESCRIPTION_CHARS ? summary : ''),
      termsOf(description.slice(0, MAX_DESCRIPTION_CHARS)),
      termsOf(notes.join(' ').slice(0, PARAMETER_TEXT_CHARS)),
    );
}

export class SearchIndex {
  readonly #currentTools: () => readonly CatalogTool[];
  readonly #retriever: Retriever | undefined;
  /** Each indexed tool, with its name in lower case. */
  readonly #names = new Map<CatalogTool, string>();
  readonly #index = new MiniSearch<CatalogTool>({
    fields: ['text'],
    extractField: (tool, field) => (field === 'id' ? tool : documentOf(tool).join(' ')),
    tokenize: (text) => text.split(' '),
    processTerm: (term) => term,
    searchOptions: { bm25: BM25, weights: EVEN },
  });
  #tools: readonly CatalogTool[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #sliceStart = 0;

  constructor(currentTools: () => readonly CatalogTool[], retriever?: Retriever) {
    this.#currentTools = currentTools;
    this.#retriever = retriever;
  }

  async search(given: string, limit: number, signal?: AbortSignal): Promise<CatalogTool[]> {
    const query = given.trim().slice(0, MAX_QUERY_CHARS);
    if (!this.#retriever || !query) return this.#byWords(query, limit, signal);
    const depth = fusionDepth(limit);
    const lists = await Promise.all([
      this.#byWords(query, Math.max(limit, depth), signal),
      retrieve(this.#retriever, query, this.#currentTools(), depth, signal),
    ]);
    // A server may remove a tool from its list while the host's retriever is still searching.
    const present = new Set(this.#currentTools());
    return fuse(query, lists)
      .filter((tool) => present.has(tool))
      .slice(0, Math.max(0, limit));
  }

  #byWords(query: string, limit: number, signal?: AbortSignal): Promise<CatalogTool[]> {
    const found = this.#queue.then(async () => {
      this.#sliceStart = performance.now();
      await this.#sync(signal);
      return this.#rank(query, limit, signal);
    });
    this.#queue = found.catch(() => {});
    return found;
  }

  async #breathe(signal: AbortSignal | undefined): Promise<void> {
    if (performance.now() - this.#sliceStart > SLICE_MS) {
      await pause(0);
      this.#sliceStart = performance.now();
    }
    signal?.throwIfAborted();
  }

  /** Indexes only what has changed. An aborted run leaves its work for the next. */
  async #sync(signal: AbortSignal | undefined): Promise<void> {
    const tools = this.#currentTools();
    if (tools === this.#tools) return;
    const present = new Set(tools);
    for (const tool of this.#names.keys()) {
      if (present.has(tool)) continue;
      this.#index.remove(tool);
      this.#names.delete(tool);
      await this.#breathe(signal);
    }
    for (const tool of tools) {
      if (this.#names.has(tool)) continue;
      this.#index.add(tool);
      this.#names.set(tool, tool.name.toLowerCase());
      await this.#breathe(signal);
    }
    this.#tools = tools;
  }

  async #rank(query: string, limit: number, signal?: AbortSignal): Promise<CatalogTool[]> {
    const words = wordsOf(query);
    const meaningful = words.filter((word) => !isStopWord(word));
    const counts = new Map<string, number>();
    for (const term of (meaningful.length ? meaningful : words).map(stemOf)) {
      if (counts.size < MAX_QUERY_TERMS) counts.set(term, (counts.get(term) ?? 0) + 1);
    }

    const scores = new Map<CatalogTool, number>();
    for (const [term, count] of counts) {
      const matches = await this.#match(term, counts.size === 1, signal);
      const weight = Math.sqrt(count) * this.#rarity(matches.size) ** RARITY_POWER;
      for (const [tool, score] of matches)
        scores.set(tool, (scores.get(tool) ?? 0) + score * weight);
    }
    if (counts.size >= FEEDBACK.minTerms) await this.#favourRelated(scores, signal);
    await this.#breathe(signal);

    const nameRank = nameRanker(query);
    // Rounding keeps ties in catalog order, whatever order the index was filled in.
    const ranked = this.#tools
      .map((tool) => ({ tool, exact: nameRank(tool), score: Math.fround(scores.get(tool) ?? 0) }))
      .filter(({ exact, score }) => exact || score);
    await this.#breathe(signal);
    return ranked
      .sort((a, b) => b.exact - a.exact || b.score - a.score)
      .slice(0, Math.max(0, limit))
      .map(({ tool }) => tool);
  }

  /**
   * Pseudo-relevance feedback. For a long query, hits below the first few mostly match by chance,
   * so they are reranked by how much they resemble the best hits.
   */
  async #favourRelated(scores: Map<CatalogTool, number>, signal?: AbortSignal): Promise<void> {
    const ranked = this.#tools.filter((tool) => scores.has(tool));
    const best = ranked
      .sort((a, b) => Math.fround(scores.get(b)!) - Math.fround(scores.get(a)!))
      .slice(0, FEEDBACK.sources);
    const weights = best.map((tool) => scores.get(tool)!);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const bonus = new Map<CatalogTool, number>();
    const hits = new Map<string, Hit[]>();
    for (const [i, source] of best.entries()) {
      const likeness = new Map<CatalogTool, number>();
      const text = `${source.name} ${source.definition.description ?? ''}`.slice(0, FEEDBACK.chars);
      for (const term of new Set(termsOf(text))) {
        await this.#breathe(signal);
        if (!hits.has(term)) hits.set(term, this.#index.search(term));
        for (const { id, score } of hits.get(term)!)
          likeness.set(id, (likeness.get(id) ?? 0) + score);
      }
      const scale = (FEEDBACK.weight * weights[i]! ** 2) / total / (likeness.get(source) ?? 1);
      likeness.delete(source);
      for (const [tool, score] of likeness) bonus.set(tool, (bonus.get(tool) ?? 0) + score * scale);
    }
    const kept = best.slice(0, FEEDBACK.kept);
    let highest = 0;
    for (const [tool, score] of scores) {
      if (!kept.includes(tool)) scores.set(tool, score + (bonus.get(tool) ?? 0));
      highest = Math.max(highest, scores.get(tool)!);
    }
    for (const tool of kept) scores.set(tool, scores.get(tool)! + highest);
  }

  async #match(
    term: string,
    alone: boolean,
    signal?: AbortSignal,
  ): Promise<Map<CatalogTool, number>> {
    const find = async (text: string, options?: SearchOptions): Promise<Hit[]> => {
      await this.#breathe(signal);
      const hits = this.#index.search(text, options);
      await this.#breathe(signal);
      return hits;
    };
    const exact = await find(term);
    const best = new Map(exact.map(({ id, score }) => [id, score]));
    const exactTools = new Set(best.keys());
    const add = (hits: Hit[], weight: number): void => {
      // Cap the score, or a rare variant of a common word could outrank the word itself.
      const spread = exact.length + hits.filter(({ id }) => !exactTools.has(id)).length;
      const ceiling = this.#rarity(spread) * (BM25.d + 1.5);
      const scale = weight * Math.min(1, ceiling / (hits[0]?.score ?? 1));
      for (const { id, score } of hits) best.set(id, Math.max(best.get(id) ?? 0, score * scale));
    };

    if (alone || term.length >= 3 || /[^\0-~]/.test(term)) {
      add(await find(term, { prefix: true }), WEIGHTS.prefix);
    }
    if (term.length > KIN_CHARS) {
      add(await find(term.slice(0, KIN_CHARS), { prefix: true }), WEIGHTS.kin);
    }
    for (const synonym of synonymsOf(term)) add(await find(synonym), WEIGHTS.synonym);
    if (term.length >= 4 && term.length <= 64) {
      for (let end = term.length - 1; end >= 4; end--) {
        const hits = await find(term.slice(0, end));
        add(hits, WEIGHTS.root);
        if (hits.length) break;
      }
      if (!exact.length) {
        add(await find(term, { fuzzy: term.length > 7 ? 2 : 1 }), WEIGHTS.typo);
        for (const swapped of transpositions(term)) add(await find(stemOf(swapped)), WEIGHTS.typo);
      }
    }
    if (term.length >= (alone ? 2 : 4)) {
      const inName: Hit[] = [];
      for (const [id, name] of this.#names)
        if (name.includes(term)) inName.push({ id, score: 100 });
      add(inName, WEIGHTS.inName);
    }
    return best;
  }

  /** BM25's inverse document frequency. */
  #rarity(matches: number): number {
    return Math.log(1 + (this.#names.size - matches + 0.5) / (matches + 0.5));
  }
}

/** Two letters swapped: the commonest typo, which edit distance counts as two. */
const transpositions = (term: string): string[] =>
  [...term.slice(1)].map((char, i) => term.slice(0, i) + char + term[i] + term.slice(i + 2));
