import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { watch as watchPaths } from 'chokidar';
import { isImported, isIn, isSource } from './source-files.js';

const MIN_POLL_MS = 200;
/** A large project is polled less often, so that watching takes about 2% of a core at any size. */
const FILES_PER_MS = 3;
const SKIPPED = /^(node_modules|__pycache__|site-packages|venv|target|vendor|\.(?!env\b).+)$/;

/** The most files in any watcher yet. In chokidar 4, a later, faster poll silences earlier ones. */
let fileCount = 0;

export interface Watched {
  /** Files, and folders in which every file counts. */
  paths: string[];
  /** Folders in which only source files count. */
  folders: string[];
}

/** Resolves once the watcher is ready. `isNew` is true for a path that it has never seen. */
export async function watch(
  { paths, folders }: Watched,
  onError: (error: unknown) => void,
  onChange: (path: string, isNew: boolean) => void,
): Promise<void> {
  const all = [...paths, ...folders];
  if (!all.length) return;
  const isGiven = (path: string): boolean => paths.some((each) => isIn(each, path));
  function isIgnored(path: string, isFile = false): boolean {
    if (all.some((each) => isIn(path, each))) return false;
    if (SKIPPED.test(basename(path)) || !all.some((each) => isIn(each, path))) return true;
    if (isGiven(path)) return false;
    // Docs that `build` wrote are no part of the server.
    if (!isFile) return existsSync(join(path, '.mcp-web-components'));
    return !isSource(path) && !path.endsWith('.json');
  }
  async function filesIn(folder: string): Promise<string[]> {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const found = entries.map((entry) => {
      const path = join(folder, entry.name);
      return isIgnored(path, entry.isFile()) ? [] : entry.isDirectory() ? filesIn(path) : [path];
    });
    return (await Promise.all(found)).flat();
  }
  // Bundlers delete and recreate their output folder, and a native watcher would stay with the
  // deleted one. So this watcher starts from the parent folder, and polls.
  const starts = [...new Set(all.map((path) => dirname(path)))];
  const roots = starts.filter((path) => !starts.some((each) => each !== path && isIn(each, path)));
  const known = new Set((await Promise.all(roots.map(filesIn))).flat());
  fileCount = Math.max(fileCount, known.size);
  const watcher = watchPaths(roots, {
    usePolling: true,
    interval: Math.max(MIN_POLL_MS, Math.round(fileCount / FILES_PER_MS)),
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (path, stats) => isIgnored(path, stats?.isFile()),
  });
  /** Caches whether a script imports each JSON file. Cleared when a source file changes. */
  const imported = new Map<string, boolean>();
  watcher.on('error', onError).on('all', (event, path) => {
    if (event.endsWith('Dir')) return;
    const isNew = !known.has(path);
    known.add(path);
    if (isSource(path) || isGiven(path)) imported.clear();
    else if (!imported.has(path)) imported.set(path, isImported(path, [...known]));
    if (imported.get(path) ?? true) onChange(path, isNew);
  });
  await once(watcher, 'ready');
}
