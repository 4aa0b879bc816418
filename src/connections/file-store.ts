import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { mkdir, readFile, readdir, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import type { RecordStore } from '../adapters/http/call-store.js';
import { asRecord } from '../core/json.js';

const SWEEP_EVERY_MS = 10 * 60_000;
const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const PRIVATE_FILE = { mode: 0o600 };

const textOf = (key: string, value: string, ttlMs: number | undefined): string =>
  JSON.stringify({ key, value, expires: ttlMs === undefined ? undefined : Date.now() + ttlMs });

function valueIn(text: string): string | undefined {
  const { value, expires = Infinity } = JSON.parse(text) as { value: unknown; expires?: number };
  if (typeof value !== 'string') throw new Error('A file of the store has no value.');
  return expires > Date.now() ? value : undefined;
}

/** Any other failure must not pass for a key that is free. */
function unlessMissing(error: unknown): undefined {
  if (asRecord(error).code !== 'ENOENT') throw error;
}

function readNow(path: string): string | undefined {
  try {
    return valueIn(readFileSync(path, 'utf8'));
  } catch (error) {
    return unlessMissing(error);
  }
}

/**
 * A store in a folder, for one process. Each value is a file that is replaced in one step, so a crash
 * leaves the old value or the new one.
 */
export function fileStore(folder: string): RecordStore {
  if (typeof folder !== 'string' || !folder)
    throw new TypeError("fileStore takes a folder's path, such as '.data/mcp'.");
  // Two folders, so that clearing what has expired never reads the records of every user.
  const [lasting, expiring] = [resolve(folder, 'lasting'), resolve(folder, 'expiring')];
  let sweptAt = 0;

  /** The file for a value with this lifetime, and the one that the key may have had before. */
  function pathsOf(key: string, ttlMs?: number): [own: string, other: string] {
    const name = `${createHash('sha256').update(key).digest('hex')}.json`;
    const [kept, passing] = [join(lasting, name), join(expiring, name)];
    return ttlMs === undefined ? [kept, passing] : [passing, kept];
  }

  async function sweep(): Promise<void> {
    if (Date.now() - sweptAt < SWEEP_EVERY_MS) return;
    sweptAt = Date.now();
    for (const name of await readdir(expiring)) {
      const path = join(expiring, name);
      if (name.endsWith('.json') && readNow(path) === undefined) rmSync(path, { force: true });
      await nextTurn();
    }
  }

  const read = (path: string): Promise<string | undefined> =>
    readFile(path, 'utf8').then(valueIn, unlessMissing);

  return {
    /** It never yields, and so is atomic even between the copies that a bundler makes of this file. */
    add(key, value, ttlMs) {
      const paths = pathsOf(key, ttlMs);
      if (paths.some((path) => readNow(path) !== undefined)) return false;
      mkdirSync(dirname(paths[0]), PRIVATE_FOLDER);
      writeFileAtomic.sync(paths[0], textOf(key, value, ttlMs), PRIVATE_FILE);
      sweep().catch(() => {});
      return true;
    },
    async set(key, value, ttlMs) {
      const [own, other] = pathsOf(key, ttlMs);
      await mkdir(dirname(own), PRIVATE_FOLDER);
      await writeFileAtomic(own, textOf(key, value, ttlMs), PRIVATE_FILE);
      await rm(other, { force: true });
    },
    async get(key) {
      const [kept, passing] = pathsOf(key);
      return (await read(kept)) ?? read(passing);
    },
    delete: (key) => Promise.all(pathsOf(key).map((path) => rm(path, { force: true }))),
  };
}
