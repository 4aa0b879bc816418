import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { watch as watchPaths } from 'chokidar';
import { messageOf } from '../../core/errors.js';
import type { ServerEntry } from '../config/types.js';

/** An editor or a compiler writes several files at once, which is one change. */
const QUIET_MS = 250;
const POLL_MS = 200;
const SKIPPED = /^(node_modules|__pycache__|\..+)$/;

const isIn = (folder: string, path: string): boolean =>
  join(path, sep).startsWith(join(folder, sep));

/** The files that a server's command names. Its folder is not watched, since it may write there. */
export function filesOf({ target }: ServerEntry): string[] {
  if (target.type !== 'stdio') return [];
  const paths = [target.command, ...target.args].map((arg) => resolve(target.cwd, arg));
  return paths.filter((path) => existsSync(path) && statSync(path).isFile() && isCode(path));
}

/** A server may write to a database or a log that its command names, and would restart for ever. */
const isCode = (path: string): boolean => /\.([cm]?[jt]sx?|py|rb|php|go|jar|dll|sh)$/.test(path);

/** Resolves once changes are noticed. One `onChange` ends before the next begins. */
export async function watch(
  paths: string[],
  onError: (problem: string) => void,
  onChange: (path: string) => Promise<void>,
): Promise<void> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new Error(`--watch needs a file or a folder, and ${missing} does not exist.`);
  if (!paths.length) return;
  const given = paths.map((path) => resolve(path));
  const leadsToGiven = (path: string): boolean => given.some((each) => isIn(path, each));
  const isBelowGiven = (path: string): boolean => given.some((each) => isIn(each, path));
  // Bundlers remove their output folder and make a new one. To follow that, the watcher starts
  // above it, and polls, since the system's own watch would stay with the folder that is gone.
  const roots = given.map((path) => (isIn(process.cwd(), path) ? process.cwd() : dirname(path)));
  const watcher = watchPaths([...new Set(roots)], {
    ignoreInitial: true,
    usePolling: true,
    interval: POLL_MS,
    ignored: (path) => !leadsToGiven(path) && (!isBelowGiven(path) || SKIPPED.test(basename(path))),
  });
  let timer: NodeJS.Timeout | undefined;
  let handled = Promise.resolve();
  const report = (error: unknown): void => onError(messageOf(error));
  watcher.on('error', report).on('all', (_, path) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      handled = handled.then(() => onChange(relative('.', path))).catch(report);
    }, QUIET_MS);
  });
  await once(watcher, 'ready');
}
