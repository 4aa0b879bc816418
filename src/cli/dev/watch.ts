import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { watch as watchPaths } from 'chokidar';
import { messageOf } from '../../core/errors.js';
import type { ServerEntry } from '../config/types.js';

/** An editor or a compiler writes several files at once, which is one change. */
const QUIET_MS = 150;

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
  const watcher = watchPaths(given, {
    ignoreInitial: true,
    ignored: (path) =>
      !given.includes(path) && /^(node_modules|__pycache__|\..+)$/.test(basename(path)),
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
