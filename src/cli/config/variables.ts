// Fills in the `${...}` variables of Claude, Cursor and VS Code, which other programs build on.
import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { asArray, asRecord, asString } from '../../core/util/json.js';
import { readText, type ConfigFile } from './file.js';
import { expandHome } from './home.js';

export type Expand = (text: string) => string;

/** Leaves a name that `lookUp` does not know as it is, because it may be meant for a shell. */
export const expandBraces =
  (lookUp: (name: string) => string | undefined): Expand =>
  (text) =>
    text.replace(/\$\{([^}]*)\}/g, (whole, name: string) => lookUp(name) ?? whole);

export const commonVariables = (file: ConfigFile): Expand =>
  expandBraces((name) => lookUpCommon(name, file));

export function lookUpCommon(name: string, file: ConfigFile): string | undefined {
  const { workspace } = file;
  if (name === 'workspaceFolder') return workspace;
  if (name === 'workspaceFolderBasename') return basename(workspace);
  if (name === 'userHome') return homedir();
  if (name === 'pathSeparator' || name === '/') return sep;
  if (name.startsWith('input:')) return lookUpInput(name.slice(6), file);
  if (/^(command|config):/.test(name)) {
    throw new Error(`only an editor can fill in \${${name}}. Use \${env:NAME} in its place.`);
  }
  if (name.startsWith('env:')) {
    const value = lookUpEnv(name.slice(4), file);
    if (value === undefined) throw new Error(`the variable ${name.slice(4)} is not set.`);
    return value;
  }
  const [, variable, fallback] = /^(\w+)(?::-(.*))?$/.exec(name) ?? [];
  return variable && (lookUpEnv(variable, file) || fallback);
}

/** VS Code prompts for `${input:id}`. We read `INPUT_<ID>`, so the id `pwd` cannot mean `PWD`. */
function lookUpInput(id: string, file: ConfigFile): string {
  const variable = `INPUT_${id.replace(/\W/g, '_').toUpperCase()}`;
  const inputs = asArray(file.root.inputs ?? asRecord(file.root.mcp).inputs).map(asRecord);
  const value =
    lookUpEnv(variable, file) || asString(inputs.find((each) => each.id === id)?.default);
  if (!value) throw new Error(`set the variable ${variable}, which fills in \${input:${id}}.`);
  return value;
}

/** Checks for an own property, so that a word such as `$constructor` is not taken as set. */
export const lookUpEnv = (name: string, { env }: ConfigFile): string | undefined =>
  Object.hasOwn(env, name) ? env[name] : undefined;

/** The value of a `file:` variable, which keeps a token out of the configuration file. */
export function readValueFile(path: string, file: ConfigFile): string {
  try {
    return readText(resolve(dirname(file.path), expandHome(path))).trim();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new Error(`the file ${path} cannot be read (${code}).`, { cause });
  }
}
