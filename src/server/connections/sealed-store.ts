// Wraps the host's store, to encrypt ("seal") every value and put a timeout on every request.
import { hkdfSync } from 'node:crypto';
import { CompactEncrypt, compactDecrypt } from 'jose';
import type { Answer } from '../../core/call/input.js';
import { errorFor, type McpUiError } from '../../core/errors.js';
import type { RecordStore } from '../../core/store/call-store.js';
import { pause, withTimeout } from '../../core/util/async.js';
import { asRecord } from '../../core/util/json.js';

const FORMAT_VERSION = 1;
const STORE_TIMEOUT_MS = 5_000;
const RETRY_MS = 20;

const failure = (problem: string, cause?: unknown): McpUiError =>
  errorFor('store-failed', `Your servers ${problem}`, { cause });

/** Derives a cipher key per store key, so a value copied to another key cannot be decrypted. */
const cipherKey = (secret: string, key: string): Uint8Array =>
  new Uint8Array(hkdfSync('sha256', secret, key, 'mcp-web-components', 32));

/** A value with its ciphertext, which serves as a version: a random nonce makes each unique. */
export interface Version<T> {
  value: T;
  text: string;
}

/** A held lock. It expires by itself, since the process that took it may crash. */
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

  /** `undefined` means that the key has no value. One that cannot be decrypted throws. */
  async get<T>(key: string): Promise<T | undefined> {
    return (await this.getVersion<T>(key))?.value;
  }

  async getVersion<T>(key: string): Promise<Version<T> | undefined> {
    const text = await this.#ask((store) => store.get(key));
    if (text == null) return undefined;
    const sealed = sealedIn(text);
    for (const secret of this.#secrets) {
      const opened = await compactDecrypt(sealed, cipherKey(secret, key)).catch(() => undefined);
      if (opened) return { text, value: JSON.parse(new TextDecoder().decode(opened.plaintext)) };
    }
    throw failure(
      'cannot be opened: the secret of createConnections is not the one that sealed them.',
    );
  }

  async set(key: string, value: unknown, ttlMs: number): Promise<void> {
    const text = await this.#seal(key, value);
    await this.#ask((store) => store.set(key, text, ttlMs));
  }

  add(key: string, value: unknown, ttlMs?: number): Promise<boolean> {
    return this.#write(key, value, (store, text) => store.add(key, text, ttlMs));
  }

  /** Stores the value only if the key still holds the version that was read. */
  replace(key: string, last: Version<unknown>, value: unknown): Promise<boolean> {
    return this.#write(key, value, (store, text) => store.replace(key, last.text, text));
  }

  /** Returns the first text ever stored at `key`. It is unencrypted, to survive a new secret. */
  pin(key: string, text: string): Promise<string> {
    return this.#ask(async (store) =>
      (await store.add(key, text)) ? text : String(await store.get(key)),
    );
  }

  /**
   * Runs `work`, which takes at most `workMs`, under a lock that all instances share. It protects
   * single-use authorization codes and refresh tokens. Records use compare-and-swap instead.
   */
  async locked<T>(name: string, workMs: number, work: (lease: Lease) => Promise<T>): Promise<T> {
    const key = `mcp-lock:${name}`;
    const ttlMs = workMs + STORE_TIMEOUT_MS;
    const giveUpAt = Date.now() + 2 * ttlMs;
    let askedAt = Date.now();
    while (!(await this.add(key, 'held', ttlMs))) {
      if (askedAt > giveUpAt) throw failure('are busy with other changes. Retry.');
      await pause(RETRY_MS * (1 + Math.random()));
      askedAt = Date.now();
    }
    const hasTime = (): boolean => Date.now() < askedAt + workMs;
    try {
      return await work({ hasTime });
    } finally {
      // After that time the lock may have expired and been taken by another instance.
      if (hasTime()) await this.#ask((store) => store.delete(key)).catch(() => {});
    }
  }

  async #write(
    key: string,
    value: unknown,
    request: (store: RecordStore, text: string) => Answer<boolean>,
  ): Promise<boolean> {
    const text = await this.#seal(key, value);
    if ((await this.#ask((store) => request(store, text))) === true) return true;
    // A database client that reconnects may resend a write that succeeded, and report a conflict.
    return (await this.#ask((store) => store.get(key))) === text;
  }

  async #seal(key: string, value: unknown): Promise<string> {
    const sealed = await new CompactEncrypt(new TextEncoder().encode(JSON.stringify(value)))
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .encrypt(cipherKey(this.#secrets[0]!, key));
    return JSON.stringify({ version: FORMAT_VERSION, sealed });
  }

  async #ask<T>(request: (store: RecordStore) => Answer<T>): Promise<T> {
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
    // Text that is not JSON is reported below as a damaged record.
  }
  const { version, sealed } = asRecord(envelope);
  if (version === FORMAT_VERSION && typeof sealed === 'string') return sealed;
  throw failure(
    Number(version) > FORMAT_VERSION
      ? 'were saved by a later release of mcp-web-components. Update it.'
      : 'cannot be opened, because their stored record is damaged.',
  );
}
