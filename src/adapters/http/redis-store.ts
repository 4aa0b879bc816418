import type { RecordStore } from './call-store.js';

type Command = [name: string, ...args: string[]];

const expiry = (ttlMs: number | undefined): string[] =>
  ttlMs === undefined ? [] : ['PX', String(Math.ceil(ttlMs))];

/**
 * A store in Redis, for several instances to share. `send` passes one command to your Redis client
 * and returns its reply, as in `redisStore((command) => client.sendCommand(command))`.
 */
export function redisStore(send: (command: Command) => Promise<unknown>): RecordStore {
  if (typeof send !== 'function')
    throw new TypeError(
      'redisStore takes a function that sends one command, such as (command) => client.sendCommand(command).',
    );

  /** Any other kind of reply would read as "this key is taken", and no call would ever run. */
  async function textOf(command: Command): Promise<string | null> {
    const reply = await send(command);
    if (reply === null || typeof reply === 'string') return reply;
    throw new TypeError(
      `The function given to redisStore must resolve to Redis's reply, as a string or null. For ${command[0]}, its type was ${typeof reply}.`,
    );
  }

  return {
    add: async (key, value, ttlMs) =>
      (await textOf(['SET', key, value, 'NX', ...expiry(ttlMs)])) === 'OK',
    set: (key, value, ttlMs) => textOf(['SET', key, value, ...expiry(ttlMs)]),
    get: (key) => textOf(['GET', key]),
    delete: (key) => send(['DEL', key]),
  };
}
