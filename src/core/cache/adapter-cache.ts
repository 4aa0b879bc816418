import type { ChangeNotice, McpAdapter, ReadParams, ServerInfo } from '../adapter.js';
import { cleanServers } from '../clean.js';
import { controlOf } from '../control.js';
import { isRefusal } from '../errors.js';
import { MAX_HTML_CACHE_BYTES } from '../limits.js';
import { UserScope } from '../user-scope.js';
import { Emitter } from '../util/emitter.js';
import { loadAppResource, type AppResource } from './app-resource.js';
import { CachedValue, type Loader, type ReadOptions } from './cached-value.js';
import { LIST_KINDS, loadList, type ItemMap, type ListKind } from './list-loader.js';

/** All that has been loaded with one set of credentials. */
interface Entries {
  servers: CachedValue<ServerInfo[]>;
  lists: Map<string, CachedValue<unknown>>;
  apps: BoundedCache<AppResource>;
}

const caches = new WeakMap<McpAdapter, AdapterCache>();

const keyOf = (server: string, name: string): string => JSON.stringify([server, name]);
const serverIn = (key: string): string | undefined => (JSON.parse(key) as string[])[0];

/** The lists and apps of one adapter, shared by every element and catalog that uses it. */
export class AdapterCache {
  static of(adapter: McpAdapter): AdapterCache {
    if (!caches.has(adapter)) caches.set(adapter, new AdapterCache(adapter));
    return caches.get(adapter)!;
  }

  readonly adapter: McpAdapter;

  /** The adapter's change notifications. They clear the cache only while this has a listener. */
  readonly changes: Emitter<ChangeNotice> = new Emitter(() => {
    const stops = [
      controlOf(this.adapter)?.serversOutdated?.subscribe(() => this.servers().invalidate()),
      this.adapter.subscribe?.((change) => {
        this.#invalidate(change);
        this.changes.emit(change);
      }),
    ];
    return () => stops.forEach((stop) => stop?.());
  });

  readonly #byCacheKey = new WeakMap<object, Entries>();

  private constructor(adapter: McpAdapter) {
    this.adapter = adapter;
  }

  servers(): CachedValue<ServerInfo[]> {
    return this.#entries().servers;
  }

  list<Kind extends ListKind>(kind: Kind, server: string): CachedValue<ItemMap<Kind>> {
    const { lists } = this.#entries();
    const key = keyOf(server, kind);
    const load: Loader<ItemMap<Kind>> = ({ signal }) => {
      const loading = loadList(this.adapter, kind, server, { signal });
      // Only a denied tool list clears the cache. A backend may deny prompts or resources to a user
      // who may still use the tools and their apps.
      return kind === 'tools' ? this.clearIfRefused(loading, server) : loading;
    };
    if (!lists.has(key)) lists.set(key, new CachedValue(load));
    return lists.get(key) as CachedValue<ItemMap<Kind>>;
  }

  app(params: ReadParams, options?: ReadOptions): Promise<AppResource> {
    const { server, uri } = params;
    const listing = this.list('resources', server);
    const load: Loader<AppResource> = (loadOptions) =>
      this.clearIfRefused(loadAppResource(this.adapter, params, listing, loadOptions), server);
    return this.#entries().apps.read(keyOf(server, uri), load, options);
  }

  /** Makes the next frame read this app, and the listing with its metadata, from the server. */
  forgetApp({ server, uri }: ReadParams): void {
    this.#entries().apps.forget((key) => key === keyOf(server, uri));
    this.list('resources', server).forget();
  }

  /** If the request is denied, drops the cache of `server`, or of all servers, and rethrows. */
  async clearIfRefused<T>(request: Promise<T>, server?: string): Promise<T> {
    const { servers, lists, apps } = this.#entries();
    try {
      return await request;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (server === undefined) {
        for (const cached of [servers, ...lists.values()]) cached.forget();
      } else {
        for (const kind of LIST_KINDS) lists.get(keyOf(server, kind))?.forget();
      }
      apps.forget((key) => server === undefined || serverIn(key) === server);
      throw error;
    }
  }

  /** Another user, or another sign-in, starts with an empty cache. */
  #entries(): Entries {
    const { cacheKey } = UserScope.of(this.adapter);
    if (!this.#byCacheKey.has(cacheKey)) {
      const lists: Entries['lists'] = new Map();
      const load: Loader<ServerInfo[]> = async ({ signal }) => ({
        value: cleanServers(await this.clearIfRefused(this.adapter.listServers({ signal }))),
      });
      this.#byCacheKey.set(cacheKey, {
        // A server's name is known only once one of its lists has loaded, so reloading the server
        // list waits for recent list loads.
        servers: new CachedValue(load, () =>
          [...lists.values()].some((list) => list.hasRecentLoad),
        ),
        lists,
        apps: new BoundedCache(MAX_HTML_CACHE_BYTES, ({ html }) => html.length * 2),
      });
    }
    return this.#byCacheKey.get(cacheKey)!;
  }

  #invalidate({ server, kind }: ChangeNotice): void {
    const { servers, lists, apps } = this.#entries();
    // Adapters also send a change notification when a server is added or removed.
    servers.invalidate();
    lists.get(keyOf(server, kind))?.invalidate();
    if (kind === 'resources') lists.get(keyOf(server, 'resource-templates'))?.invalidate();
    if (kind === 'prompts') return;
    // A redeployed server may announce only a change of tools, so drop its cached apps too.
    lists.get(keyOf(server, 'resources'))?.forget();
    apps.forget((key) => serverIn(key) === server);
  }
}

/** Cached values by key, within a limit on their total size. The least recently used go first. */
export class BoundedCache<T> {
  /** In order of use, oldest first. */
  readonly #values = new Map<string, CachedValue<T>>();
  readonly #maxBytes: number;
  readonly #sizeOf: (value: T) => number;

  constructor(maxBytes: number, sizeOf: (value: T) => number) {
    this.#maxBytes = maxBytes;
    this.#sizeOf = sizeOf;
  }

  async read(key: string, loader: Loader<T>, options?: ReadOptions): Promise<T> {
    const cached = this.#values.get(key) ?? new CachedValue(loader);
    this.#values.delete(key);
    this.#values.set(key, cached);
    try {
      return await cached.read(options);
    } finally {
      this.#evict(cached);
    }
  }

  forget(matches: (key: string) => boolean): void {
    for (const [key, cached] of this.#values) if (matches(key)) cached.forget();
  }

  #evict(newest: CachedValue<T>): void {
    let total = 0;
    for (const [key, cached] of [...this.#values].reverse()) {
      if (cached.isLoading) continue;
      const value = cached.peek();
      if (value !== undefined) total += this.#sizeOf(value);
      const overflows = total > this.#maxBytes && cached !== newest;
      if (value !== undefined && !overflows) continue;
      this.#values.delete(key);
      // Abort listeners on elements' signals still refer to `cached`, and would keep its value.
      cached.forget();
    }
  }
}
