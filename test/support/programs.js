// Finds or installs the server programs that tests run, such as nginx and Redis.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { isRoot } from './browsers.js';

export const scratch = mkdtempSync(join(tmpdir(), 'mcp-programs-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Debian keeps each version's programs in a folder that is not on PATH. */
function postgresFolders(home = '/usr/lib/postgresql') {
  return existsSync(home) ? readdirSync(home).map((version) => join(home, version, 'bin')) : [];
}

/** Finds a program. As root on Debian, it runs `install` if there is none. */
export function programPath(name, install) {
  const folders = () => [
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    join(scratch, 'usr/sbin'),
    ...postgresFolders(),
  ];
  const find = () =>
    folders()
      .map((folder) => join(folder, name))
      .find((path) => existsSync(path));
  if (find()) return find();
  if (!isRoot || !existsSync('/etc/debian_version'))
    throw new Error(`No ${name} found. These tests need it: install it, and put it on PATH.`);
  console.log(`No ${name} found. Installing it: ${install}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  execSync(`apt-get update -qq && ${install}`, { cwd: scratch, env, stdio: 'inherit' });
  return find() ?? assert.fail(`Debian's package has no ${name}. Install it, and put it on PATH.`);
}

/** For a program that cannot pick a port by itself. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
