// One user's stored record. Its shape is a format that later releases must open: see docs/formats.md.
import { McpUiError, errorFor } from '../../core/errors.js';
import { pause } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { quote } from '../../core/util/text.js';
import type { Grant } from '../../mcp/oauth/grant.js';
import type { SealedStore } from './sealed-store.js';
import type { Problem } from './status.js';

const RETRY_MS = 5;
const GIVE_UP_MS = 20_000;

export interface StoredServer {
  id: string;
  url: string;
  title: string;
  enabled: boolean;
  disabledTools: string[];
  /** The tools that the user has switched on, although a pattern in `disabledTools` covers them. */
  exceptTools?: string[];
  /** The tools that a model may run without asking. These are names, never patterns. */
  alwaysAllowed?: string[];
  /** Random, and new with each sign-in and sign-out. A renewed token keeps it. */
  signInId: string;
  grant: Grant;
  /** The server's last `WWW-Authenticate`, since a sign-in may begin on another instance. */
  challenge?: string;
  /** The failure, if any, that the latest requests of this sign-in have shown. */
  problem?: Problem;
}

export interface UserRecord {
  servers: StoredServer[];
  /** Removed servers, oldest first. Chats and permissions store ids, so no other URL reuses one. */
  removed: { id: string; urlHash: string }[];
}

const emptyRecord = (): UserRecord => ({ servers: [], removed: [] });

export function serverIn({ servers }: UserRecord, id: string): StoredServer {
  const server = servers.find((each) => each.id === id);
  if (server) return server;
  throw new McpUiError('unknown-tool', `There is no server ${quote(String(id))}. Check its id.`);
}

export class Records {
  /** Emits each record that is read, unless a read that began later has already been emitted. */
  readonly seen = new Emitter<UserRecord>();

  readonly #store: SealedStore;
  readonly #key: string;
  #clock = 0;
  #seenAt = 0;
  /** Queues this instance's writes, since parallel ones would conflict and have to retry. */
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(store: SealedStore, user: string) {
    this.#store = store;
    this.#key = `mcp-servers:${user}`;
  }

  /** Always from the store, since another instance may have changed it. */
  async read(): Promise<UserRecord> {
    const startedAt = ++this.#clock;
    const record = (await this.#store.get<UserRecord>(this.#key)) ?? emptyRecord();
    if (startedAt > this.#seenAt) {
      this.#seenAt = startedAt;
      this.seen.emit(record);
    }
    return record;
  }

  /**
   * Saves what `edit` does to the record. If another instance saves first, `edit` runs again on the
   * newer record, so it must have no other side effects.
   */
  async change<T>(edit: (record: UserRecord) => T): Promise<T> {
    const giveUpAt = Date.now() + GIVE_UP_MS;
    const saved = this.#lastChange.then(() => this.#save(edit, giveUpAt));
    this.#lastChange = saved.catch(() => {});
    const result = await saved;
    // Reading emits `seen`, so open connections apply the change now and not on their next request.
    await this.read().catch(() => {});
    return result;
  }

  /** Re-encrypts the record with the first secret, as any write does. It never creates a record. */
  async reseal(): Promise<void> {
    if (await this.#store.get(this.#key)) await this.change(() => {});
  }

  async #save<T>(edit: (record: UserRecord) => T, giveUpAt: number): Promise<T> {
    for (let attempts = 1; Date.now() < giveUpAt; attempts++) {
      const last = await this.#store.getVersion<UserRecord>(this.#key);
      const record = last?.value ?? emptyRecord();
      const result = edit(record);
      // Write even if nothing changed. The new version makes any earlier write that is still in
      // flight fail its compare-and-swap.
      const isSaved = await (last
        ? this.#store.replace(this.#key, last, record)
        : this.#store.add(this.#key, record));
      if (isSaved) return result;
      await pause(Math.random() * attempts * RETRY_MS);
    }
    throw errorFor('store-failed', 'The change was not saved, as the store is too busy. Retry.');
  }
}
