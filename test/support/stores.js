// Each store that outlives a process, behind one interface. `open()` gives an instance its own
// client, `restart()` crashes and starts what holds the data, and `setFull(true)` fails its writes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { postgresStore, redisStore } from 'mcp-web-components/server';
import { deferred } from '../node/support/until.js';
import { startPostgres } from './postgres.js';
import { startRedis } from './redis.js';
import { tempFolder } from './temp-folder.js';

const SCRIPT = fileURLToPath(new URL('store-process.js', import.meta.url));

/** `blocks` is the largest file that the process can write. Of a larger one, it writes a part. */
function storeProcess(folder, blocks = 'unlimited') {
  const command = [
    '-c',
    `ulimit -f ${blocks} && exec "$@"`,
    'sh',
    process.execPath,
    SCRIPT,
    folder,
  ];
  const stdio = ['ignore', 'ignore', 'ignore', 'ipc'];
  const child = spawn('sh', command, { stdio, serialization: 'advanced' });
  const ended = once(child, 'exit');
  const requests = [];
  child.on('message', ({ id, value, error }) =>
    error ? requests[id].reject(error) : requests[id].resolve(value),
  );
  return {
    ask(method, args) {
      const request = deferred();
      child.send({ id: requests.push(request) - 1, method, args }, () => {});
      return Promise.race([request.promise, ended.then(() => Promise.reject(new Error('Killed')))]);
    },
    kill: () => (child.kill('SIGKILL'), ended),
  };
}

function files(t) {
  const folder = tempFolder();
  const processes = [];
  const kill = () => Promise.all(processes.map((each) => each.kill()));
  async function restart(blocks) {
    await kill();
    processes.forEach((_, index) => (processes[index] = storeProcess(folder, blocks)));
  }
  t.after(kill);
  return {
    open() {
      const index = processes.push(storeProcess(folder)) - 1;
      const entryOf = (method) => [method, (...args) => processes[index].ask(method, args)];
      return Object.fromEntries(['add', 'replace', 'set', 'get', 'delete'].map(entryOf));
    },
    restart,
    setFull: (isFull) => restart(isFull ? 1 : undefined),
  };
}

async function redis(t) {
  const settings = { 'maxmemory-policy': 'noeviction', appendonly: 'yes', appendfsync: 'always' };
  const server = await startRedis(t, settings);
  const admin = await server.connect();
  return {
    async open(options) {
      const client = await server.connect();
      return redisStore((command) => client.sendCommand(command), options);
    },
    restart: server.restart,
    setFull: (isFull) => admin.configSet('maxmemory', isFull ? '1' : '0'),
  };
}

async function postgres(t) {
  const server = await startPostgres(t);
  return {
    open(options) {
      const pool = server.connect();
      return postgresStore((text, values) => pool.query(text, values), options);
    },
    restart: server.restart,
    /** Hosted databases turn read-only when their disk is full. */
    async setFull(isFull) {
      await server.connect().query(`ALTER SYSTEM SET default_transaction_read_only = ${isFull}`);
      await server.restart();
    },
  };
}

export const STORES = { fileStore: files, redisStore: redis, postgresStore: postgres };
