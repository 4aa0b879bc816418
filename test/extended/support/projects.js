// Projects outside the checkout, into which the package is installed as a user would install it.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../support/site.js';

const { dependencies, devDependencies } = JSON.parse(
  readFileSync(join(ROOT, 'package.json'), 'utf8'),
);

const scratch = mkdtempSync(join(tmpdir(), 'consumer-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** An empty folder that lasts as long as the process. */
export const newFolder = () => mkdtempSync(join(scratch, 'folder-'));

export const run = (cwd, command, args, env) =>
  promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env } }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

/** These packages in the versions that the kit is developed with. */
export const pinned = (...names) =>
  names.map((name) => `${name}@${devDependencies[name] ?? dependencies[name]}`);

/** A project with these packages. No test installs into one later, so any order works. */
export async function newProject(...packages) {
  const folder = newFolder();
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', ['install', '--prefer-offline', '--no-audit', ...packages]);
  return folder;
}

/** Packs the kit as it was last built, and returns the tarball's path. */
export async function pack() {
  const folder = newFolder();
  await run(ROOT, 'npm', ['pack', '--ignore-scripts', '--pack-destination', folder]);
  return join(folder, readdirSync(folder)[0]);
}
