// The host's store, with every value sealed, and with locks that all instances respect.
import { hkdfSync } from 'node:crypto';
import { CompactEncrypt, compactDecrypt } from 'jose';
import type { RecordStore } from '../adapters/http/call-store.js';
import { pause, withTimeout } from '../core/async.js';
import { errorFor, type McpUiError } from '../core/errors.js';
import { asRecord } from '../core/json.js';

const FORMAT_VERSION = 1;
const STORE_TIMEOUT_MS = 5_000;
const RETRY_MS = 20;

const failure = (problem: string, cause?: unknown): McpUiError =>
  errorFor('store-failed', `Your servers ${problem}`, { cause });

/** Each of the store's keys has its own cipher key, so a value that is copied to another is useless. */
const cipherKey = (secret: string, key: string): Uint8Array =>
  new Uint8Array(hkdfSync('sha256', secret, key, 'mcp-web-components', 32));

/** A lock ends by itself, since its holder may crash. */
export interface Lease {
  /** Whether a request to the store that starts now will end while the lock is still held. */
  hasTime(): boolean;
}

export class SealedStore {
  readonly #store: RecordStore;
  readonly #secrets: string[];

  constructor(store: RecordStore, secrets: string[]) {
    this.#store = store;
    this.#secrets = secrets;
  }

  /** Resolves with nothing only if the key is free. A value that cannot be opened is an error. */
  async get<T>(key: string): Promise<T | undefined> {
    const text = await this.#ask((store) => store.get(key));
    if (text == null) return undefined;
    const sealed = sealedIn(text);
    for (const secret of this.#secrets) {
      const opened = await compactDecrypt(sealed, cipherKey(secret, key)).catch(() => undefined);
      if (opened) return JSON.parse(new TextDecoder().decode(opened.plaintext)) as T;
    }
    throw failure(
      'cannot be opened: the secret of createConnections is not the one that sealed them.',
    );
  }

  async set(key: string, value: unknown, ttlMs?: number): Promise<void> {
    const sealed = await new CompactEncrypt(new TextEncoder().encode(JSON.stringify(value)))
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .encrypt(cipherKey(this.#secrets[0]!, key));
    const text = JSON.stringify({ version: FORMAT_VERSION, sealed });
    await this.#ask((store) => store.set(key, text, ttlMs));
  }

  async delete(key: string): Promise<void> {
    await this.#ask((store) => store.delete(key));
  }

  /** Runs `work` while no other instance holds this lock. `workMs` is the longest that it takes. */
  async locked<T>(name: string, workMs: number, work: (lease: Lease) => Promise<T>): Promise<T> {
    const key = `mcp-lock:${name}`;
    const ttlMs = workMs + STORE_TIMEOUT_MS;
    const giveUpAt = Date.now() + 2 * ttlMs;
    let askedAt = Date.now();
    while (!(await this.#ask((store) => store.add(key, 'held', ttlMs)))) {
      if (askedAt > giveUpAt) throw failure('are busy with other changes. Retry.');
      await pause(RETRY_MS * (1 + Math.random()));
      askedAt = Date.now();
    }
    const hasTime = (): boolean => Date.now() < askedAt + workMs;
    try {
      return await work({ hasTime });
    } finally {
      // Any later, the lock may be another's.
      if (hasTime()) await this.delete(key).catch(() => {});
    }
  }

  async #ask<T>(request: (store: RecordStore) => T | Promise<T>): Promise<T> {
    try {
      return await withTimeout(STORE_TIMEOUT_MS, 'The store', undefined, async () =>
        request(this.#store),
      );
    } catch (cause) {
      throw failure('cannot be read or saved now, because their store has failed. Retry.', cause);
    }
  }
}

function sealedIn(text: string): string {
  let envelope: unknown;
  try {
    envelope = JSON.parse(text);
  } catch {
    // It is reported as damaged below.
  }
  const { version, sealed } = asRecord(envelope);
  if (version === FORMAT_VERSION && typeof sealed === 'string') return sealed;
  throw failure(
    Number(version) > FORMAT_VERSION
      ? 'were saved by a later release of mcp-web-components. Update it.'
      : 'cannot be opened, because their stored record is damaged.',
  );
}
