// Loads a configuration file, and works out which folder its relative paths start from.
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { asRecord } from '../../core/util/json.js';

/** Programs keep a project's settings in these folders, one level below the project. */
const SETTINGS_FOLDERS = ['.vscode', '.cursor', '.gemini', '.opencode', '.zed'];

export interface Folders {
  /** The folder given with `--project`. */
  project?: string;
  /** The folder that the user started the command from. */
  current?: string;
}

export interface ConfigFile {
  path: string;
  root: Record<string, unknown>;
  env: NodeJS.ProcessEnv;
  /** Where servers start, and the value of `${workspaceFolder}`. */
  workspace: string;
  /** The project that the user is working in, for a file that holds several. */
  project: string;
}

export function openConfigFile(path: string, env: NodeJS.ProcessEnv, folders: Folders): ConfigFile {
  const root = asRecord(readJsonc(path));
  const folder = dirname(path);
  const owner = SETTINGS_FOLDERS.includes(basename(folder)) ? dirname(folder) : folder;
  return {
    path,
    root,
    env,
    workspace: folders.project ?? owner,
    project: folders.project ?? folders.current ?? process.cwd(),
  };
}

export const readText = (path: string): string => new TextDecoder().decode(readFileSync(path));

export function readJsonc(path: string): unknown {
  let text: string;
  try {
    text = readText(path);
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
  const errors: ParseError[] = [];
  const root: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return root;
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const place = `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
  const problem = printParseErrorCode(first.error).replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  throw new Error(`${path}, ${place}: ${problem.toLowerCase()}. It must be JSON in UTF-8.`);
}
