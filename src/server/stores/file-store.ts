// A store in a folder that processes can share. Writers take no lock: Node has no file locks, and a
// lock file must expire to survive a crash, after which a slow owner could still write.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readFile, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { sweepRegularly, type RecordStore } from '../../core/store/call-store.js';
import { pause } from '../../core/util/async.js';
import { asRecord } from '../../core/util/json.js';

const MAX_ATTEMPTS = 50;
const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const PRIVATE_FILE = { mode: 0o600, flush: true };

const nameOf = (key: string): string => `${createHash('sha256').update(key).digest('hex')}.json`;

function valueIn(text: string): string | undefined {
  const { value, expires = Infinity } = JSON.parse(text) as { value: unknown; expires?: number };
  if (typeof value !== 'string') throw new SyntaxError('A file of the store has no value.');
  return expires > Date.now() ? value : undefined;
}

/** Swallows only ENOENT. Any other failure must not be mistaken for a key that has no value. */
function unlessMissing(error: unknown): undefined {
  if (asRecord(error).code !== 'ENOENT') throw error;
}

const exists = (path: string): Promise<boolean | undefined> =>
  stat(path).then(() => true, unlessMissing);

const read = (path: string): Promise<string | undefined> =>
  readFile(path, 'utf8').then(valueIn, unlessMissing);

const isExpiredOrDamaged = (path: string): Promise<boolean> =>
  read(path).then(
    (value) => value === undefined,
    (error: unknown) => error instanceof SyntaxError,
  );

const removeFolder = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 3, retryDelay: 1 });

/** A rename survives a power cut only once its folder is flushed, which Windows does not allow. */
async function flushFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

interface Change {
  /** The file's new content. Without it, the file is removed. */
  text?: string;
  isExpiring?: boolean;
  /** Whether to go ahead with the change. It gets the key's file path, which may not exist. */
  condition: (path: string) => Promise<boolean | undefined>;
}

/**
 * A store in a folder on a local disk. Each value is a file that is replaced in one step, so a crash
 * or a full disk leaves the old value or the new one.
 * @example createConnections({ store: fileStore('.data/mcp'), secret })
 */
export function fileStore(folder: string): RecordStore {
  if (typeof folder !== 'string' || !folder)
    throw new TypeError("fileStore takes a folder's path, such as '.data/mcp'.");
  // Values that expire have their own folder, so that the sweep never reads every user's record.
  const [lasting, expiring] = [resolve(folder, 'lasting'), resolve(folder, 'expiring')];
  const drafts = resolve(folder, 'drafts');

  /** A key's file stays in the folder where it was created, so that each change is one rename. */
  async function pathOf(name: string, isExpiring = false): Promise<string> {
    const [usual, other] = isExpiring ? [expiring, lasting] : [lasting, expiring];
    return join((await exists(join(other, name))) ? other : usual, name);
  }

  /**
   * A writer makes a draft folder, deletes other writers' drafts for the key, checks its condition,
   * and commits by a rename out of or into its draft. If two overlap, at least one deletes the
   * other's draft. The loser's rename then fails, and this resolves with `undefined`.
   */
  async function attempt(name: string, change: Change): Promise<boolean | undefined> {
    const draft = join(drafts, `${name}.${randomUUID()}`);
    const staged = join(draft, 'value');
    try {
      await mkdir(draft, PRIVATE_FOLDER);
      if (change.text) await writeFile(staged, change.text, PRIVATE_FILE);
      const writers = (await readdir(drafts)).filter((each) => each.startsWith(name));
      // Another writer has deleted this draft, so stop. Deleting drafts now could make that writer
      // fail too.
      if (!writers.includes(basename(draft))) return undefined;
      for (const each of writers)
        if (each !== basename(draft)) await removeFolder(join(drafts, each));

      const path = await pathOf(name, change.isExpiring);
      if (!(await change.condition(path))) return false;
      await mkdir(dirname(path), PRIVATE_FOLDER);
      await (change.text ? rename(staged, path) : rename(path, staged));
      await flushFolder(dirname(path));
      return true;
    } catch (error) {
      return unlessMissing(error);
    } finally {
      await removeFolder(draft).catch(() => {});
    }
  }

  async function commit(name: string, change: Change): Promise<boolean> {
    for (let attempts = 1; attempts <= MAX_ATTEMPTS; attempts++) {
      // Check first, so that a change which will fail anyway does not delete other writers' drafts.
      if (!(await change.condition(await pathOf(name)))) return false;
      const isDone = await attempt(name, change);
      if (isDone !== undefined) return isDone;
      await pause(Math.random() * attempts * 5);
    }
    throw new Error(`Too many writers are changing one file in ${folder}.`);
  }

  function write(
    key: string,
    value: string,
    ttlMs?: number,
    condition: Change['condition'] = async () => true,
  ): Promise<boolean> {
    const expires = ttlMs === undefined ? undefined : Date.now() + ttlMs;
    const text = JSON.stringify({ key, value, expires });
    return commit(nameOf(key), { text, isExpiring: !!expires, condition });
  }

  sweepRegularly(async () => {
    // A crash leaves its draft behind. A writer that is still alive just tries again.
    for (const name of (await readdir(drafts).catch(unlessMissing)) ?? [])
      await removeFolder(join(drafts, name));
    const condition = async (path: string): Promise<boolean> =>
      dirname(path) === expiring && isExpiredOrDamaged(path);
    for (const name of await readdir(expiring)) await commit(name, { condition }).catch(() => {});
  });

  return {
    add: (key, value, ttlMs) =>
      write(key, value, ttlMs, async (path) => (await read(path)) === undefined),
    replace: (key, expected, value) =>
      write(key, value, undefined, async (path) => (await read(path)) === expected),
    set: (key, value, ttlMs) => write(key, value, ttlMs),
    get: async (key) => read(await pathOf(nameOf(key))),
    delete: (key) => commit(nameOf(key), { condition: exists }),
  };
}
