// Works out which source files `dev` watches for a server, besides those given with `--watch`.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { ServerEntry } from '../config/types.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const OTHER_CODE = /\.(py|rb|php|go|rs|java|kt|cs|swift|sh|jar|dll|wasm|sql|graphql)$/;
const APP_FILE = /\.(html?|s?css|less|vue|svelte|svg|hbs|ejs|njk|jinja2?|j2)$/;
const ENV_FILE = /^\.env(\.|$)/;
const PROJECT_FILES = [
  'package.json',
  'pyproject.toml',
  'requirements.txt',
  'go.mod',
  'Cargo.toml',
  '.git',
];
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/;

export const isIn = (folder: string, path: string): boolean =>
  join(path, sep).startsWith(join(folder, sep));

const isCode = (path: string): boolean => SCRIPT.test(path) || OTHER_CODE.test(path);

/** Leaves out data, such as a database, a log or notes, which a server may write itself. */
export const isSource = (path: string): boolean =>
  isCode(path) || APP_FILE.test(path) || ENV_FILE.test(basename(path));

/** A JSON file counts as source only if a script imports it. Others may hold the server's state. */
export function isImported(json: string, files: string[]): boolean {
  const importsIn = (file: string): string[] =>
    readFileSync(file, 'utf8').match(/(?<=\b(?:from|import|require)[\s(]{0,9}['"])[^'"]+\.json/g) ??
    [];
  return files
    .filter((file) => SCRIPT.test(file) && existsSync(file))
    .some((file) => importsIn(file).some((name) => basename(name) === basename(json)));
}

/** The home folder, any above it and the temporary one hold far more than one project. */
const isTooWide = (folder: string): boolean => isIn(folder, homedir()) || isIn(folder, tmpdir());

function projectOf(folder: string): string | undefined {
  if (isTooWide(folder) || dirname(folder) === folder) return undefined;
  const isProject = PROJECT_FILES.some((name) => existsSync(join(folder, name)));
  return isProject ? folder : projectOf(dirname(folder));
}

/** The code files that a server's command names, and the folders whose source files it may use. */
export function sourcesOf({ target }: ServerEntry): { files: string[]; folders: string[] } {
  if (target.type !== 'stdio') {
    const project = LOOPBACK.test(new URL(target.url).hostname) && projectOf(process.cwd());
    return { files: [], folders: project ? [project] : [] };
  }
  const { command, args, cwd, envFile } = target;
  const named = [command, ...args]
    .map((arg) => resolve(cwd, arg))
    .filter((path) => existsSync(path) && !path.split(sep).includes('node_modules'));
  const files = named.filter(isCode);
  const folders = [
    ...files.map((file) => projectOf(dirname(file)) ?? dirname(file)),
    // As in `uv --directory PROJECT run server`.
    ...named.filter((path) => statSync(path).isDirectory() && projectOf(path) === path),
    // `npm start` names no file, and an app may lie beside the server's own package.
    ...(files.every((file) => isIn(cwd, file)) ? [projectOf(cwd) ?? cwd] : []),
  ];
  return {
    files: envFile ? [...files, envFile] : files,
    folders: [...new Set(folders)].filter((folder) => !isTooWide(folder)),
  };
}
