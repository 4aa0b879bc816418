// Any user can point the shared backend at a server of their own, which could exhaust its memory.
// So each server's requests and bytes are limited here, as they arrive, and later code needs no
// checks of its own. Every limit is in docs/limits.md.
import type { FetchLike } from '@modelcontextprotocol/client';
import { requestError } from '../../core/effect.js';
import { McpUiError } from '../../core/errors.js';
import { MB } from '../../core/limits.js';
import { operationOf, type Performer } from '../../core/operations.js';
import { nextCursorOf } from '../../core/paging.js';
import { childOf } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { asArray, asRecord, asString, sizeOf, type JsonObject } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { withoutToken } from '../../mcp/oauth/hide-token.js';
import { byMessage, valuesIn } from './responses.js';

const MAX_MESSAGE_BYTES = 16 * MB;
const MAX_MESSAGE_VALUES = 500_000;
/** SDK 2.6 handles a JSON-RPC batch without yielding, which would stall other users' requests. */
const MAX_BATCH = 100;
const MAX_MESSAGES = 10_000;
const MESSAGE_WINDOW_MS = 10_000;

const QUOTAS = {
  requests: { perServer: 100, perUser: 250, words: (count) => `${count} requests in flight` },
  arriving: {
    perServer: 48 * MB,
    perUser: 96 * MB,
    words: (size) => `${size / MB} MB of unfinished answers`,
  },
  lists: {
    perServer: 48 * MB,
    perUser: 96 * MB,
    words: (size) => `${size / MB} MB of lists in memory`,
  },
  // `ToolCatalog` never forgets a tool's name, so that its alias never passes to another tool.
  names: { perServer: 40_000, perUser: 80_000, words: (count) => `${count} different tool names` },
} satisfies Record<string, QuotaRule>;

/** A long tool name counts as several: one for every this many characters. */
const NAME_CHARS = 256;
const BYTES_PER_VALUE = 64;
const METHOD = /"method":"([^"]*)"/;

type QuotaName = keyof typeof QUOTAS;

const overLimit = (server: string, limit: string): McpUiError =>
  new McpUiError('limit-exceeded', `Server ${quote(server)} went over the limit of ${limit}.`);

interface QuotaRule {
  perServer: number;
  /** More than `perServer`, so that one server cannot leave the others with nothing. */
  perUser: number;
  words(limit: number): string;
}

/** One server's usage of a resource, limited both per server and across the user's servers. */
class Quota {
  readonly #server: string;
  readonly #rule: QuotaRule;
  readonly #ofUser: { used: number };
  readonly #amounts = new Map<unknown, number>();
  #used = 0;

  constructor(server: string, rule: QuotaRule, ofUser: { used: number }) {
    this.#server = server;
    this.#rule = rule;
    this.#ofUser = ofUser;
  }

  get(holder: unknown): number {
    return this.#amounts.get(holder) ?? 0;
  }

  /** Sets the usage of one request, list or name. Over a limit, it throws and changes nothing. */
  set(holder: unknown, amount: number): void {
    const { perServer, perUser, words } = this.#rule;
    const more = amount - this.get(holder);
    if (this.#used + more > perServer) throw overLimit(this.#server, words(perServer));
    if (this.#ofUser.used + more > perUser)
      throw overLimit(this.#server, `${words(perUser)}, for all of your servers together`);
    this.#used += more;
    this.#ofUser.used += more;
    if (amount) this.#amounts.set(holder, amount);
    else this.#amounts.delete(holder);
  }

  clear(): void {
    for (const holder of this.#amounts.keys()) this.set(holder, 0);
  }
}

export class UserBudget {
  readonly #totals = {
    requests: { used: 0 },
    arriving: { used: 0 },
    lists: { used: 0 },
    names: { used: 0 },
  };
  readonly #servers = new Map<string, Budget>();

  /** A server's budget outlasts its connections, since the catalog keeps its tool names. */
  of(server: string): Budget {
    const quota = (name: QuotaName): Quota => new Quota(server, QUOTAS[name], this.#totals[name]);
    if (!this.#servers.has(server)) this.#servers.set(server, new Budget(server, quota));
    return this.#servers.get(server)!;
  }
}

/** What one of a user's servers may cost. */
export class Budget {
  readonly #server: string;
  readonly #requests: Quota;
  readonly #arriving: Quota;
  readonly #lists: Quota;
  readonly #names: Quota;
  /**
   * Emits when the server goes over a limit, to fail its requests. SDK 2.6 would take the broken
   * stream for a lost connection, and try again.
   */
  readonly #overruns = new Emitter<unknown>();
  /** The size of the last fully loaded list of each kind. */
  readonly #listSizes = new Map<string, number>();
  /** The size so far of each list that is loading, by the AbortSignal that its pages share. */
  readonly #loading = new WeakMap<object, Record<string, number>>();
  #window = { since: 0, messages: 0 };
  #isInHandshake = false;

  constructor(server: string, quota: (name: QuotaName) => Quota) {
    this.#server = server;
    this.#requests = quota('requests');
    this.#arriving = quota('arriving');
    this.#lists = quota('lists');
    this.#names = quota('names');
  }

  /**
   * Wraps the transport's `fetch`, to count requests, bytes and messages. It also hides a token that
   * the server quotes.
   */
  aroundFetch(send: FetchLike): FetchLike {
    return async (url, init = {}) => {
      const request = Symbol();
      const onEnd = (): void => {
        this.#requests.set(request, 0);
        this.#arriving.set(request, 0);
      };
      try {
        this.#requests.set(request, 1);
      } catch (error) {
        throw requestError(error, 'not-sent');
      }
      const [, method] = METHOD.exec(asString(init.body) ?? '') ?? [];
      if (method) this.#isInHandshake = method === 'initialize' || method === 'server/discover';
      try {
        return byMessage(await send(url, init), init, {
          onBytes: this.#failingAll((bytes) => this.#countBytes(request, bytes)),
          onMessage: this.#failingAll((text) => {
            this.#countMessage(text);
            return withoutToken(text, init);
          }),
          onEnd,
        });
      } catch (error) {
        onEnd();
        throw error;
      }
    };
  }

  /**
   * Wraps the adapter's methods, to count the size of lists and to fail each request once the server
   * goes over a limit.
   */
  aroundRequests(perform: Performer): Performer {
    return async (name, params, options = {}) => {
      const request = childOf(options.signal);
      const stop = this.#overruns.subscribe((error) => request.abort(error));
      const { listField } = operationOf(name);
      try {
        const result = await perform(name, params, { ...options, signal: request.signal });
        if (listField)
          this.#countPage(listField, asRecord(result), 'cursor' in params, options.signal);
        return result as never;
      } catch (error) {
        // A failed load drops its pages and the catalog keeps the previous list, so count that one.
        if (listField) this.#lists.set(listField, this.#listSizes.get(listField) ?? 0);
        throw error;
      } finally {
        stop();
        request.release();
      }
    };
  }

  /** Gives back the memory that was counted for lists, when the connection ends. */
  releaseLists(): void {
    this.#lists.clear();
    this.#listSizes.clear();
  }

  /** If `count` throws, all requests to the server end with that error. */
  #failingAll<In, Out>(count: (given: In) => Out): (given: In) => Out {
    return (given) => {
      try {
        return count(given);
      } catch (error) {
        this.#overruns.emit(error);
        throw error;
      }
    };
  }

  #countBytes(request: symbol, bytes: number): void {
    if (bytes > MAX_MESSAGE_BYTES)
      throw overLimit(this.#server, `${MAX_MESSAGE_BYTES / MB} MB in one answer`);
    this.#arriving.set(request, bytes);
  }

  #countMessage(text: string): void {
    const now = Date.now();
    if (now - this.#window.since > MESSAGE_WINDOW_MS) this.#window = { since: now, messages: 0 };
    if (++this.#window.messages > MAX_MESSAGES)
      throw overLimit(this.#server, `${MAX_MESSAGES} messages in ${MESSAGE_WINDOW_MS / 1000} s`);
    const { values, batched } = valuesIn(text);
    if (values > MAX_MESSAGE_VALUES)
      throw overLimit(this.#server, `${MAX_MESSAGE_VALUES} JSON values in one answer`);
    if (batched > MAX_BATCH) throw overLimit(this.#server, `${MAX_BATCH} messages in one batch`);
    // The client keeps the handshake's result in memory, so that counts towards the quota for lists.
    const size = text.length + values * BYTES_PER_VALUE;
    if (this.#isInHandshake && size > this.#lists.get('handshake'))
      this.#lists.set('handshake', size);
  }

  #countPage(list: string, page: JsonObject, hasCursor: boolean, load: object = {}): void {
    const sizes = this.#loading.get(load) ?? {};
    const size = (hasCursor ? (sizes[list] ?? 0) : 0) + sizeOf(page);
    this.#loading.set(load, { ...sizes, [list]: size });
    const isWhole = nextCursorOf(page) === undefined;
    this.#lists.set(list, isWhole ? size : Math.max(size, this.#lists.get(list)));
    for (const tool of asArray(page.tools)) {
      const name = asString(asRecord(tool).name) ?? '';
      this.#names.set(name, Math.ceil(name.length / NAME_CHARS));
    }
    if (isWhole) this.#listSizes.set(list, size);
  }
}
