// Runs Redis on loopback, and lets a test crash it, restart it and freeze it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from '@redis/client';
import { until } from '../node/support/until.js';
import { freePort, programPath, scratch } from './programs.js';

// Debian's redis-server package would start a service. It only links to this program of redis-tools.
const program = programPath(
  'redis-server',
  'apt-get install -y -qq redis-tools && mkdir -p usr/sbin && ln -s /usr/bin/redis-check-rdb usr/sbin/redis-server',
);

/** Starts Redis until the test ends. It keeps nothing on disk, unless `settings` say so. */
export async function startRedis(t, settings = {}) {
  const port = await freePort();
  const dir = mkdtempSync(join(scratch, 'redis-'));
  const args = Object.entries({ bind: '127.0.0.1', port, dir, save: '', ...settings }).flatMap(
    ([name, value]) => [`--${name}`, String(value)],
  );
  const clients = [];
  let child;
  let closed;

  async function start() {
    child = spawn(program, args);
    closed = once(child, 'close');
    let log = '';
    for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (log += text));
    await until(() => {
      assert.equal(child.exitCode, null, `Redis did not start:\n${log}`);
      return log.includes('Ready to accept connections');
    });
  }
  async function crash() {
    child.kill('SIGKILL');
    await closed;
    await until(() => clients.every(({ isReady }) => !isReady));
  }
  t.after(() => {
    for (const client of clients) client.destroy();
    return crash();
  });
  await start();

  return {
    /** A client with its package's defaults, which reconnects by itself. */
    async connect() {
      const client = createClient({ url: `redis://127.0.0.1:${port}` }).on('error', () => {});
      clients.push(client);
      return client.connect();
    },
    async restart() {
      await crash();
      await start();
      await until(() => clients.every(({ isReady }) => isReady));
    },
    crash,
    /** Its connections stay open, and nothing on them is answered. */
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
  };
}
