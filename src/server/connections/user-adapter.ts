// One adapter over a user's servers. It tracks their stored record, and disconnects when idle.
import type { ChangeNotice, McpAdapter, ServerInfo } from '../../core/adapter.js';
import { KIT_STATE, isInputRequired } from '../../core/call/input.js';
import { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import { withControl, type OwnServers } from '../../core/control.js';
import { requestEffect, requestError } from '../../core/effect.js';
import { McpUiError } from '../../core/errors.js';
import { HELD_CALL_TTL_MS } from '../../core/limits.js';
import { emptyResult, methodsFor, operationOf, type Performer } from '../../core/operations.js';
import { Emitter } from '../../core/util/emitter.js';
import { ExpiringMap } from '../../core/util/expiring-map.js';
import { asRecord, asString } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { UserBudget, type Budget } from './budget.js';
import { serverIn, type Records, type StoredServer, type UserRecord } from './records.js';
import { TOOLS_TIMEOUT_MS, type ServerCheck, type ServerConnection } from './server-connection.js';

const IDLE_MS = 5 * 60_000;
/** How often to reread the record while subscribed, to see other instances' changes. */
const POLL_MS = 10_000;
const KINDS = ['tools', 'resources', 'prompts'] as const;

interface UserAdapterOptions {
  records: Records;
  ownServers: Omit<OwnServers, 'addressOf'>;
  connect(server: StoredServer, budget: Budget): ServerConnection;
  idleMs: number | undefined;
  /** All adapters that are in use. Each adds itself on first use, and leaves when it closes. */
  open: Set<UserAdapter>;
}

export class UserAdapter {
  readonly adapter: McpAdapter;
  readonly catalog: ToolCatalog;

  readonly #options: UserAdapterOptions;
  readonly #idleMs: number;
  readonly #budget = new UserBudget();
  /** The `requestState` of each tool call that awaits input. These prevent an idle close. */
  readonly #questions = new ExpiringMap<true>();
  /** Absent while closed. `connections` is absent until the record has been read. */
  #open: { timer: NodeJS.Timeout; connections?: Map<string, ServerConnection> } | undefined;
  #neededUntil = 0;
  #requests = 0;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(options: UserAdapterOptions) {
    this.#options = options;
    this.#idleMs = options.idleMs ?? IDLE_MS;
    const adapter: McpAdapter = {
      ...methodsFor(this.#perform),
      listServers: () => this.#listServers(),
      subscribe: (listener) => this.#changes.subscribe(listener),
    };
    const addressOf = (id: string): string | undefined => this.#open?.connections?.get(id)?.url;
    this.adapter = withControl(adapter, {
      ownServers: { ...options.ownServers, addressOf },
      // Nothing to do: each connection belongs to one sign-in, and is replaced with it.
      reconnect() {},
    });
    this.catalog = new ToolCatalog(this.adapter, {
      aliases: 'qualified',
      timeoutMs: TOOLS_TIMEOUT_MS,
    });
    options.records.seen.subscribe((record) => this.#follow(record));
  }

  /** Resolves when the connections that were closed so far have ended their MCP sessions. */
  get closing(): Promise<unknown> {
    return this.#closing;
  }

  keepOpen(): void {
    this.#neededUntil = Date.now() + this.#idleMs;
  }

  /** A separate budget for testing a token, so closing the test does not reset the real counts. */
  trialBudget(id: string): Budget {
    return this.#budget.of(`${id} (new token)`);
  }

  check(id: string): Promise<ServerCheck> {
    return this.#use(
      async (connections) => connections.get(id)?.check() ?? { status: 'off', tools: [] },
    );
  }

  async close(): Promise<void> {
    this.catalog.close();
    clearInterval(this.#open?.timer);
    for (const connection of this.#open?.connections?.values() ?? []) this.#end(connection);
    this.#open = undefined;
    this.#options.open.delete(this);
    await this.#closing;
  }

  readonly #changes: Emitter<ChangeNotice> = new Emitter(() => {
    this.#start();
    this.#listen(this.#relay);
    if (!this.#open?.connections) this.#poll();
    return () => this.#listen(undefined);
  });

  readonly #relay = (change: ChangeNotice): void => this.#changes.emit(change);

  readonly #perform: Performer = (name, params, options) =>
    this.#use(async (connections, record): Promise<unknown> => {
      const { listField } = operationOf(name);
      const connection = connections.get(params.server);
      if (!connection) return absent(record, params.server, listField && emptyResult(name));
      // Lists do not reset the idle timer, or a server's notifications could keep it open for ever.
      if (listField) return connection.perform(name, params, options);
      const request = connection.perform(name, params, options).finally(() => this.keepOpen());
      return this.#noteQuestions(request, asString(asRecord(params).requestState));
    }) as never;

  async #noteQuestions(request: Promise<unknown>, answered = ''): Promise<unknown> {
    const result = await request.catch((error: unknown) => {
      if (requestEffect(error) !== 'not-sent') this.#questions.delete(answered);
      throw error;
    });
    this.#questions.delete(answered);
    // Only a `requestState` that the kit made needs this connection to stay open. A server's own
    // works on any later connection.
    if (isInputRequired(result) && asString(result.requestState)?.startsWith(KIT_STATE))
      this.#questions.set(result.requestState!, true, HELD_CALL_TTL_MS);
    return result;
  }

  #listServers(): Promise<ServerInfo[]> {
    return this.#use(async (connections, { servers }) =>
      Promise.all(servers.flatMap(({ id }) => connections.get(id)?.info() ?? [])),
    );
  }

  /** Runs `work` on the newest record. Until it ends, the adapter does not close by itself. */
  async #use<T>(
    work: (connections: ReadonlyMap<string, ServerConnection>, record: UserRecord) => Promise<T>,
  ): Promise<T> {
    this.#start();
    this.#requests++;
    try {
      const record = await this.#options.records.read().catch((error: unknown) => {
        throw requestError(error, 'not-sent');
      });
      return await work(this.#open?.connections ?? new Map(), record);
    } finally {
      this.#requests--;
    }
  }

  #start(): void {
    if (this.#open) return;
    this.keepOpen();
    this.#options.open.add(this);
    this.#open = {
      timer: setInterval(() => this.#tick(), Math.min(POLL_MS, this.#idleMs)).unref(),
    };
  }

  #tick(): void {
    const isIdle = !this.#requests && !this.#questions.size && Date.now() >= this.#neededUntil;
    // The catalog subscribes to changes too, so it is closed first. Any subscriber that remains is an
    // open page.
    if (isIdle) this.catalog.close();
    if (this.#changes.hasListeners) this.#poll();
    else if (isIdle) void this.close();
  }

  /** Rereads the record. A store error is ignored here, since the next request reports it. */
  #poll(): void {
    this.#options.records.read().catch(() => {});
  }

  #listen(listener: ((change: ChangeNotice) => void) | undefined): void {
    for (const connection of this.#open?.connections?.values() ?? []) connection.listen(listener);
  }

  #follow({ servers }: UserRecord): void {
    if (!this.#open) return;
    const before = this.#open.connections;
    const now = (this.#open.connections = new Map<string, ServerConnection>());
    const changed = new Set<string>();
    for (const server of servers.filter(({ enabled }) => enabled)) {
      const last = before?.get(server.id);
      const connection = last?.signInId === server.signInId ? last : this.#connect(server);
      now.set(server.id, connection);
      if (connection !== last || connection.follow(server)) changed.add(server.id);
    }
    if (!before) return;
    for (const [id, connection] of before) {
      if (now.get(id) === connection) continue;
      this.#end(connection);
      changed.add(id);
    }
    for (const server of changed) for (const kind of KINDS) this.#changes.emit({ server, kind });
  }

  #connect(server: StoredServer): ServerConnection {
    const connection = this.#options.connect(server, this.#budget.of(server.id));
    if (this.#changes.hasListeners) connection.listen(this.#relay);
    return connection;
  }

  #end(connection: ServerConnection): void {
    const closed = connection.close();
    this.#closing = this.#closing.then(() => closed);
  }
}

/** Answers for a removed or disabled server. Pages reload its lists once, so those are empty. */
function absent(record: UserRecord, id: string, emptyList: unknown): unknown {
  const wasRemoved = record.removed.some((each) => each.id === id);
  if (!wasRemoved) serverIn(record, id);
  if (emptyList) return emptyList;
  const state = wasRemoved ? 'removed' : 'switched off';
  throw new McpUiError('tool-not-allowed', `Server ${quote(id)} has been ${state}.`);
}
