import type { RecordStore, SharedStoreOptions } from '../../core/store/call-store.js';

type Command = [name: string, ...args: string[]];

/** Compare-and-set as an atomic Lua script, since `SET … IFEQ` needs Redis 8.4. */
const REPLACE =
  "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('SET', KEYS[1], ARGV[2]) end";

const expiry = (ttlMs: number | undefined): string[] =>
  ttlMs === undefined ? [] : ['PX', String(Math.ceil(ttlMs))];

/**
 * A store in Redis, for several instances to share. `send` passes one command to your Redis client
 * and returns its reply. It also gets the command's one key, by which a cluster picks its node.
 * @example redisStore((command) => client.sendCommand(command))
 */
export function redisStore(
  send: (command: Command, key: string) => Promise<unknown>,
  { prefix = '' }: SharedStoreOptions = {},
): RecordStore {
  if (typeof send !== 'function')
    throw new TypeError(
      'redisStore takes a function that sends one command, such as (command) => client.sendCommand(command).',
    );

  /** Throws on other reply types: `add` would read them as "key taken", and no tool would run. */
  async function textOf(head: Command, key: string, ...args: string[]): Promise<string | null> {
    const reply = await send([...head, prefix + key, ...args], prefix + key);
    if (reply === null || typeof reply === 'string') return reply;
    throw new TypeError(
      `The function given to redisStore must resolve to Redis's reply, as a string or null. For ${head[0]}, its type was ${typeof reply}.`,
    );
  }

  return {
    add: async (key, value, ttlMs) =>
      (await textOf(['SET'], key, value, 'NX', ...expiry(ttlMs))) === 'OK',
    replace: async (key, expected, value) =>
      (await textOf(['EVAL', REPLACE, '1'], key, expected, value)) === 'OK',
    set: (key, value, ttlMs) => textOf(['SET'], key, value, ...expiry(ttlMs)),
    get: (key) => textOf(['GET'], key),
    delete: (key) => send(['DEL', prefix + key], prefix + key),
  };
}
