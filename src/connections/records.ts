// One user's stored record. Its shape is a format that later releases must open: see docs/connections.md.
import type { Grant } from '../adapters/sdk/sign-in/grant.js';
import { Emitter } from '../core/emitter.js';
import { McpUiError, errorFor } from '../core/errors.js';
import { quote } from '../core/text.js';
import type { SealedStore } from './sealed-store.js';

const CHANGE_MS = 5_000;

export interface StoredServer {
  id: string;
  url: string;
  title: string;
  enabled: boolean;
  disabledTools: string[];
  /** The tools that a model may run without asking. These are names, never patterns. */
  alwaysAllowed?: string[];
  /** Random, and new with each sign-in and sign-out. A renewed token keeps it. */
  signInId: string;
  grant: Grant;
  /** The server's last `WWW-Authenticate`, since a sign-in may begin on another instance. */
  challenge?: string;
}

export interface UserRecord {
  servers: StoredServer[];
  /** Removed servers, oldest first. Chats and permissions name an id, so no other URL may get it. */
  removed: { id: string; urlHash: string }[];
}

export function serverIn({ servers }: UserRecord, id: string): StoredServer {
  const server = servers.find((each) => each.id === id);
  if (server) return server;
  throw new McpUiError('unknown-tool', `There is no server ${quote(String(id))}. Check its id.`);
}

export class Records {
  /** Each record that is read or written, unless a newer one has been seen. */
  readonly seen = new Emitter<UserRecord>();

  readonly #store: SealedStore;
  readonly #key: string;
  #clock = 0;
  #seenAt = 0;

  constructor(store: SealedStore, user: string) {
    this.#store = store;
    this.#key = `mcp-servers:${user}`;
  }

  /** Always from the store, since another instance may have changed it. */
  async read(): Promise<UserRecord> {
    const startedAt = ++this.#clock;
    const record = await this.#load();
    this.#announce(record, startedAt);
    return record;
  }

  /** Saves what `edit` does to the record. It edits the newest one, so no other change is lost. */
  change<T>(edit: (record: UserRecord) => T): Promise<T> {
    return this.#store.locked(this.#key, CHANGE_MS, async (lease) => {
      const record = await this.#load();
      const result = edit(record);
      if (!lease.hasTime())
        throw errorFor(
          'store-failed',
          'The change was not saved, as the store is too slow. Retry.',
        );
      await this.#store.set(this.#key, record);
      this.#announce(record, ++this.#clock);
      return result;
    });
  }

  async #load(): Promise<UserRecord> {
    return (await this.#store.get<UserRecord>(this.#key)) ?? { servers: [], removed: [] };
  }

  #announce(record: UserRecord, at: number): void {
    if (at < this.#seenAt) return;
    this.#seenAt = at;
    this.seen.emit(record);
  }
}
