// Runs PostgreSQL on loopback, and lets a test crash it and restart it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { until } from '../node/support/until.js';
import { isRoot } from './browsers.js';
import { freePort, programPath, scratch } from './programs.js';

// Without this setting, Debian's package would create a database of its own, and start it.
const SETTING = '/etc/postgresql-common/createcluster.d/mcp-tests.conf';
const program = programPath(
  'postgres',
  [
    `mkdir -p ${dirname(SETTING)}`,
    `echo 'create_main_cluster = false' > ${SETTING}`,
    'apt-get install -y -qq --no-install-recommends postgresql',
    `rm ${SETTING}`,
  ].join(' && '),
);
/** PostgreSQL refuses to run as root. */
const NOBODY = isRoot ? { uid: 65534, gid: 65534 } : {};

/** Starts PostgreSQL with an empty database until the test ends. */
export async function startPostgres(t) {
  const dir = mkdtempSync(join(scratch, 'postgres-'));
  if (isRoot) {
    chmodSync(scratch, 0o711);
    chownSync(dir, NOBODY.uid, NOBODY.gid);
  }
  const options = { ...NOBODY, cwd: dir, env: { ...process.env, LC_ALL: 'C' } };
  const setUp = ['-D', dir, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  execFileSync(join(dirname(program), 'initdb'), setUp, options);
  const port = await freePort();
  const pools = [];
  let child;
  let closed;

  async function start() {
    child = spawn(program, ['-D', dir, '-h', '127.0.0.1', '-p', `${port}`, '-k', ''], options);
    closed = once(child, 'close');
    let log = '';
    child.stderr.on('data', (text) => (log += text));
    await until(() => {
      assert.equal(child.exitCode, null, `PostgreSQL did not start:\n${log}`);
      return log.includes('ready to accept connections');
    });
  }
  /** An immediate shutdown, after which PostgreSQL has to recover from its log. */
  async function crash() {
    child.kill('SIGQUIT');
    await closed;
    await until(() => pools.every(({ idleCount }) => !idleCount));
  }
  t.after(async () => {
    await crash();
    await Promise.all(pools.map((pool) => pool.end()));
  });
  await start();

  return {
    connect(user = 'test') {
      const pool = new pg.Pool({ host: '127.0.0.1', port, user, database: 'postgres' });
      pools.push(pool.on('error', () => {}));
      return pool;
    },
    crash,
    async restart() {
      await crash();
      await start();
    },
  };
}
