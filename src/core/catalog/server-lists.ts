import type { McpAdapter, ServerInfo } from '../adapter.js';
import { within } from '../async.js';
import { Directory, type ToolMap } from '../directory.js';
import { toUiError, type McpUiError } from '../errors.js';
import { quote } from '../text.js';

/** Notices that arrive this close together cause one load. */
const COALESCE_MS = 30;
/** Two, so that one hung load does not hold back the newest list. */
const MAX_NOTICE_LOADS = 2;

export interface ServerList {
  info: ServerInfo;
  /** The last good list. */
  tools?: ToolMap;
  error?: McpUiError;
  /** Loads are numbered, so that a late answer never replaces a newer one. */
  started: number;
  applied: number;
  inFlight: number;
}

/** Keeps each server's tool list current. Servers load, fail and change independently. */
export class ServerLists {
  readonly lists = new Map<string, ServerList>();
  /** Why the servers themselves could not be listed. */
  error: McpUiError | undefined;
  loaded = false;

  readonly #directory: Directory;
  readonly #timeoutMs: number;
  readonly #onChange: () => void;
  readonly #noticed = new Set<string>();
  #live: AbortController | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #serverLoads = { started: 0, applied: 0, inFlight: 0 };

  constructor(adapter: McpAdapter, timeoutMs: number, onChange: () => void) {
    this.#directory = Directory.of(adapter);
    this.#timeoutMs = timeoutMs;
    this.#onChange = onChange;
  }

  async refresh(server?: string): Promise<void> {
    const signal = this.#follow();
    if (server === undefined || !this.lists.has(server)) await this.#loadServers(signal);
    await this.#loadDue(signal, (id) => (server ?? id) === id);
  }

  close(): void {
    this.#live?.abort();
    clearTimeout(this.#timer);
    this.#live = this.#timer = undefined;
    this.#noticed.clear();
  }

  #follow(): AbortSignal {
    if (!this.#live) {
      const { signal } = (this.#live = new AbortController());
      const unsubscribe = this.#directory.changes.subscribe(({ server, kind }) => {
        if (kind !== 'tools') return;
        this.#noticed.add(server);
        this.#schedule(signal);
      });
      signal.addEventListener('abort', unsubscribe);
    }
    return this.#live.signal;
  }

  #schedule(signal: AbortSignal): void {
    if (!this.#noticed.size || signal.aborted) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#applyNotices(signal);
    }, COALESCE_MS);
  }

  async #applyNotices(signal: AbortSignal): Promise<void> {
    const due = [...this.#noticed].filter(
      (id) => (this.lists.get(id)?.inFlight ?? 0) < MAX_NOTICE_LOADS,
    );
    for (const id of due) this.#noticed.delete(id);
    // A notice is also how a server says that it has joined, and a failure may mean that it left.
    if (due.some((id) => !this.lists.has(id))) await this.#loadServers(signal);
    const lists = await this.#loadDue(signal, (id) => due.includes(id));
    if (!lists.some(({ error }) => error)) return;
    await this.#loadServers(signal);
    await this.#loadDue(signal, () => false);
  }

  /** Loads the servers that are due, and any that has joined and was never loaded. */
  async #loadDue(signal: AbortSignal, isDue: (id: string) => boolean): Promise<ServerList[]> {
    const lists = [...this.lists.values()].filter(
      ({ info, started }) => !started || isDue(info.id),
    );
    await Promise.all(lists.map((list) => this.#loadTools(list, signal)));
    return lists;
  }

  async #loadServers(signal: AbortSignal): Promise<void> {
    const loads = this.#serverLoads;
    const turn = ++loads.started;
    if (loads.inFlight++) this.#directory.forgetServers();
    const outcome = await this.#attempt('The adapter', signal, (deadline) =>
      this.#directory.servers({ signal: deadline, maxAgeMs: 0 }),
    );
    loads.inFlight--;
    if (signal.aborted || turn < loads.applied) return;
    loads.applied = turn;
    this.loaded = true;
    this.error = outcome.error;
    if (outcome.value) {
      const ids = new Set(outcome.value.map(({ id }) => id));
      for (const id of this.lists.keys()) if (!ids.has(id)) this.lists.delete(id);
      for (const info of outcome.value) {
        const list = this.lists.get(info.id);
        if (list) list.info = info;
        else this.lists.set(info.id, { info, started: 0, applied: 0, inFlight: 0 });
      }
    }
    this.#onChange();
  }

  async #loadTools(list: ServerList, signal: AbortSignal): Promise<void> {
    const { id } = list.info;
    const turn = ++list.started;
    if (list.inFlight++) this.#directory.forgetTools(id);
    if (list.error && !list.tools) {
      list.error = undefined;
      this.#onChange();
    }
    const { value, error } = await this.#attempt(`Server ${quote(id)}`, signal, (deadline) =>
      this.#directory.tools(id, { signal: deadline, maxAgeMs: 0 }),
    );
    list.inFlight--;
    this.#schedule(signal);
    if (signal.aborted || turn < list.applied) return;
    Object.assign(list, { applied: turn, tools: value ?? list.tools, error });
    this.#onChange();
  }

  #attempt<T>(
    subject: string,
    signal: AbortSignal,
    load: (deadline: AbortSignal) => Promise<T>,
  ): Promise<{ value?: T; error?: McpUiError }> {
    return within(this.#timeoutMs, subject, signal, load).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: toUiError(error) }),
    );
  }
}
