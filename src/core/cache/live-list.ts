import type { McpAdapter, ServerInfo } from '../adapter.js';
import { controlOf } from '../control.js';
import { isRefusal, type McpUiError } from '../errors.js';
import { UserScope, type ScopeChange } from '../user-scope.js';
import { sameJson } from '../util/json.js';
import { quote } from '../util/text.js';
import { AdapterCache } from './adapter-cache.js';
import type { ItemMap, ListKind } from './list-loader.js';
import { Observer, type Outcome } from './observer.js';

export interface ServerList<Kind extends ListKind> {
  info: ServerInfo;
  /** The last list that loaded. It survives a failed reload, unless access was denied. */
  items?: ItemMap<Kind>;
  /** Why the last load failed. */
  error?: McpUiError;
}

/**
 * One kind of list for every server of an adapter, kept current. Each server loads and fails alone.
 * It holds one user's lists, so its owner makes a new one for the next user.
 */
export class LiveList<Kind extends ListKind> {
  readonly servers = new Map<string, ServerList<Kind>>();
  /** Why the servers themselves could not be listed. */
  error: McpUiError | undefined;
  loaded = false;

  readonly #cache: AdapterCache;
  readonly #kind: Kind;
  readonly #timeoutMs: number;
  readonly #onChange: () => void;
  #open: { servers: Observer<ServerInfo[]>; stops: (() => void)[] } | undefined;
  readonly #observers = new Map<string, Observer<ItemMap<Kind>>>();
  /** The first load of each server that has joined, until it ends. */
  readonly #firstLoads = new Map<string, Promise<void>>();

  constructor(adapter: McpAdapter, kind: Kind, timeoutMs: number, onChange: () => void) {
    this.#cache = AdapterCache.of(adapter);
    this.#kind = kind;
    this.#timeoutMs = timeoutMs;
    this.#onChange = onChange;
  }

  /** Whether change notifications are followed, as they are from `refresh` until `close`. */
  get isOpen(): boolean {
    return !!this.#open;
  }

  async refresh(only?: string): Promise<void> {
    const open = (this.#open ??= this.#observe());
    const known = [...this.servers.keys()];
    if (only === undefined || !known.includes(only)) await open.servers.reload();
    if (open !== this.#open) return;
    const due = known.filter((id) => (only ?? id) === id && this.servers.has(id));
    // A server that timed out last time is asked again, but not awaited, so it delays no others.
    const hung = only === undefined ? due.filter((id) => this.#hasHung(id)) : [];
    for (const id of hung) this.#observers.get(id)?.reloadIfIdle();
    const awaited = due.filter((id) => !hung.includes(id));
    const joined = [...this.#firstLoads].filter(([id]) => !known.includes(id));
    await Promise.all([
      ...awaited.map((id) => this.#reload(id)),
      ...joined.map(([, load]) => load),
    ]);
    // This sends a request only if the list of servers was invalidated meanwhile.
    if (open === this.#open && !this.error) await open.servers.read();
  }

  close(): void {
    this.#open?.servers.stop();
    for (const stop of this.#open?.stops ?? []) stop();
    this.#open = undefined;
    for (const observer of this.#observers.values()) observer.stop();
    this.#observers.clear();
  }

  readonly #onScopeChange = (change: ScopeChange): void => {
    if (change !== 'sign-in') return;
    this.close();
    void this.refresh();
  };

  #observe(): { servers: Observer<ServerInfo[]>; stops: (() => void)[] } {
    const cache = this.#cache;
    for (const list of this.servers.values()) this.#observeServer(list);
    return {
      // The cache subscribes to the adapter's notifications only while `changes` has a listener.
      stops: [cache.changes.keepRunning(), UserScope.of(cache.adapter).watch(this.#onScopeChange)],
      servers: new Observer(cache.servers(), {
        subject: 'The adapter',
        timeoutMs: this.#timeoutMs,
        onOutcome: (outcome) => this.#applyServers(outcome),
      }),
    };
  }

  #observeServer(list: ServerList<Kind>): void {
    const { id } = list.info;
    const observer = new Observer(this.#cache.list(this.#kind, id), {
      subject: `Server ${quote(id)}`,
      timeoutMs: this.#timeoutMs,
      onOutcome: (outcome) => this.#applyList(list, outcome),
    });
    this.#observers.set(id, observer);
  }

  #applyList(list: ServerList<Kind>, { value, error }: Outcome<ItemMap<Kind>>): void {
    // The kit's own adapters connect to a server on first use, and learn its name only then.
    const hasConnected = value && !list.items && this.#kind === 'tools';
    if (hasConnected && list.info.name === undefined && controlOf(this.#cache.adapter))
      this.#cache.servers().invalidate();
    list.items = value ?? (isRefusal(error) ? undefined : list.items);
    list.error = error;
    this.#onChange();
  }

  #applyServers({ value: servers, error }: Outcome<ServerInfo[]>): void {
    const known = [...this.servers.values()].map(({ info }) => info);
    if (this.loaded && !this.error && sameJson(servers, known)) return;
    this.loaded = true;
    this.error = error;
    const listed = isRefusal(error) ? [] : servers;
    if (listed) {
      const ids = new Set(listed.map(({ id }) => id));
      for (const id of this.servers.keys()) if (!ids.has(id)) this.#remove(id);
      for (const info of listed) {
        const list = this.servers.get(info.id);
        if (list) list.info = info;
        else this.#add(info);
      }
    }
    this.#onChange();
  }

  #add(info: ServerInfo): void {
    const list = { info };
    this.servers.set(info.id, list);
    this.#observeServer(list);
    const load = this.#reload(info.id).then(() => void this.#firstLoads.delete(info.id));
    this.#firstLoads.set(info.id, load);
  }

  #hasHung(id: string): boolean {
    return this.servers.get(id)?.error?.reason === 'timeout';
  }

  #remove(id: string): void {
    this.servers.delete(id);
    this.#observers.get(id)?.stop();
    this.#observers.delete(id);
  }

  async #reload(id: string): Promise<void> {
    const list = this.servers.get(id);
    // A server that has never loaded shows as loading again while it is retried.
    if (list?.error && !list.items) {
      list.error = undefined;
      this.#onChange();
    }
    await this.#observers.get(id)?.reload();
  }
}
