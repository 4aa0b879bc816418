import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome } from './home.js';
import { readConfig } from './read.js';
import type { Config } from './types.js';

/** Reads `--config` and `--project`, whose paths start from the folder `current`. */
export function loadConfig(file: string, folder: string | undefined, current: string): Config {
  const locate = (path: string): string => resolve(current, expandHome(path));
  const project = folder === undefined ? undefined : locate(folder);
  if (project && !statSync(project, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`--project must be a folder, and ${project} is not one.`);
  return readConfig(locate(file), process.env, { project, current });
}
