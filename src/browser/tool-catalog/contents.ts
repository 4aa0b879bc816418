// All that the element lists: a catalog's tools, and the resources and prompts of its servers.
import { LiveList } from '../../core/cache/live-list.js';
import type { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import type { CatalogServer, CatalogTool } from '../../core/catalog/types.js';
import { controlOf } from '../../core/control.js';
import type { McpUiError } from '../../core/errors.js';
import { LIST_TIMEOUT_MS } from '../../core/limits.js';
import { resourceUriOf } from '../../core/tool-meta.js';
import {
  exampleEntries,
  nameOf,
  namesOtherKind,
  offeringOf,
  type Entry,
  type ExampleEntry,
  type Offered,
  type Offering,
  type Topic,
} from './entry.js';
import { wordsIn } from './word-list.js';

const KINDS = ['tools', 'resources', 'prompts'] as const;

export type Kind = (typeof KINDS)[number];

/** The MCP lists that `show="resources prompts"` loads, and the kind of entry in each. */
const SOURCES = [
  { kind: 'resources', list: 'resources', holds: 'resource' },
  { kind: 'resources', list: 'resource-templates', holds: 'template' },
  { kind: 'prompts', list: 'prompts', holds: 'prompt' },
] as const;

type Source = (typeof SOURCES)[number] & { live: LiveList<(typeof SOURCES)[number]['list']> };

/** One kind of entry from one server. */
export interface Shelf {
  kind: Kind;
  entries: readonly Entry[];
  status: CatalogServer['status'];
  error: McpUiError | undefined;
}

/** An immutable view of all lists. It is replaced only on a change, so compare by identity. */
export interface Listing {
  builtins: readonly CatalogTool[];
  servers: readonly { server: CatalogServer; shelves: Shelf[] }[];
  tools: readonly CatalogTool[];
  /** All but the tools. It includes apps' `ui://` resources, which only a search or link finds. */
  offerings: readonly Offering[];
  isLoading: boolean;
  /** Some list has failed, and there is no earlier one to show. */
  lacksList: boolean;
  errors: McpUiError[];
}

export function kindsIn(show: string | undefined): Kind[] {
  const kinds = wordsIn('show', show ?? '', KINDS);
  return kinds.length ? kinds : ['tools'];
}

/** Hides the resources that are an app's HTML, since the app's tool already has a row. */
function withoutApps({ server, shelves }: Listing['servers'][number]): Listing['servers'][number] {
  const apps = new Set(server.tools.map(({ definition }) => resourceUriOf(definition)));
  const withoutApp = (shelf: Shelf): Shelf =>
    shelf.kind === 'resources'
      ? { ...shelf, entries: shelf.entries.filter(({ alias }) => !apps.has(alias)) }
      : shelf;
  return { server, shelves: shelves.map(withoutApp) };
}

export class Contents {
  readonly catalog: ToolCatalog;
  readonly kinds: readonly Kind[];
  readonly #sources: Source[];
  readonly #unsubscribe: () => void;
  /** Cached by the list that a server sent, so an unchanged list keeps the same entry objects. */
  readonly #offerings = new WeakMap<object, Offering[]>();
  readonly #examples = new WeakMap<Entry, ExampleEntry[]>();
  #listing: Listing | undefined;

  /** Subscribes to the catalog's tools, and loads resources and prompts, until `close`. */
  constructor(catalog: ToolCatalog, kinds: readonly Kind[], onChange: () => void) {
    this.catalog = catalog;
    this.kinds = kinds;
    const changed = (): void => {
      this.#listing = undefined;
      onChange();
    };
    this.#unsubscribe = catalog.subscribe(changed);
    this.#sources = SOURCES.filter(({ kind }) => kinds.includes(kind)).map((source) => ({
      ...source,
      live: new LiveList(catalog.adapter, source.list, LIST_TIMEOUT_MS, changed),
    }));
    for (const { live } of this.#sources) void live.refresh();
  }

  get listing(): Listing {
    return (this.#listing ??= this.#build());
  }

  async refresh(server?: string): Promise<void> {
    const lists = [this.catalog, ...this.#sources.map(({ live }) => live)];
    await Promise.all(lists.map((list) => list.refresh(server)));
  }

  close(): void {
    this.#unsubscribe();
    for (const { live } of this.#sources) live.close();
  }

  examplesOf(entry: Entry): readonly ExampleEntry[] {
    const recorded = controlOf(this.catalog.adapter)?.examples;
    if (!recorded || entry.server === undefined || 'kind' in entry) return [];
    if (!this.#examples.has(entry))
      this.#examples.set(entry, exampleEntries(entry, recorded(entry.server, entry.name)));
    return this.#examples.get(entry)!;
  }

  find(name: string): Topic | undefined {
    const { tools, offerings, servers } = this.listing;
    const isNamed = (topic: Topic): boolean => nameOf(topic) === name;
    const serverTopics = servers.map(({ server }): Topic => ({
      kind: 'server',
      server: server.id,
    }));
    if (name.startsWith('example:'))
      return tools.flatMap((tool) => this.examplesOf(tool)).find(isNamed);
    return tools.find(isNamed) ?? offerings.find(isNamed) ?? serverTopics.find(isNamed);
  }

  /** Whether a name, such as a URL's hash, is meant for the catalog, even if nothing has it. */
  claims(name: string): boolean {
    const isOnServer = this.listing.servers.some(({ server }) => name.startsWith(`${server.id}/`));
    return isOnServer || namesOtherKind(name) || !!this.find(name);
  }

  #build(): Listing {
    const { catalog, kinds } = this;
    const tools = kinds.includes('tools') ? catalog.tools : [];
    const servers = catalog.servers.map((server) => ({
      server,
      shelves: kinds.map((kind) => this.#shelf(server, kind)),
    }));
    const shelves = servers.flatMap((each) => each.shelves);
    const firstMcp = tools.findIndex(({ server }) => server !== undefined);
    return {
      builtins: firstMcp < 0 ? tools : tools.slice(0, firstMcp),
      servers: kinds.includes('tools') ? servers.map(withoutApps) : servers,
      tools,
      offerings: shelves.flatMap(({ kind, entries }) =>
        kind === 'tools' ? [] : (entries as Offering[]),
      ),
      isLoading: !catalog.loaded || shelves.some(({ status }) => status === 'loading'),
      lacksList: !!catalog.error || shelves.some(({ status }) => status === 'error'),
      errors: [
        catalog.error,
        // A server that is down fails every list. Report only its first error.
        ...servers.map((each) => each.shelves.find(({ error }) => error)?.error),
      ].filter((error) => !!error),
    };
  }

  #shelf({ id, tools, status, error }: CatalogServer, kind: Kind): Shelf {
    if (kind === 'tools') return { kind, entries: tools, status, error };
    const lists = this.#sources
      .filter((source) => source.kind === kind)
      .map(({ live, holds }) => ({ holds, ...live.servers.get(id) }));
    const entries = lists.flatMap(({ holds, items }) =>
      items ? this.#offeringsIn(items, id, holds) : [],
    );
    const failure = lists.find((list) => list.error)?.error;
    const loaded = lists.every(({ items }) => items) ? 'ready' : 'loading';
    const failed = entries.length ? 'stale' : 'error';
    return { kind, entries, status: failure ? failed : loaded, error: failure };
  }

  #offeringsIn(
    items: ReadonlyMap<string, Offered['item']>,
    server: string,
    kind: Offered['kind'],
  ): Offering[] {
    const offerings =
      this.#offerings.get(items) ??
      [...items].map(([key, item]) => offeringOf(server, key, { kind, item } as Offered));
    this.#offerings.set(items, offerings);
    return offerings;
  }
}
