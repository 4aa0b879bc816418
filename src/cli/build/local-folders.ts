// Replaces this computer's folder paths in the docs, since a path may reveal the user's name.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve, sep } from 'node:path';
import { escapeRegExp } from '../../core/util/text.js';
import type { GivenValue } from './given-values.js';

export const localPathOf = (text: string, cwd: string | undefined): string | undefined =>
  cwd && existsSync(resolve(cwd, text)) ? resolve(cwd, text) : undefined;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** A text as it is, in a URL, and in JSON that a tool returns as text. */
export const spellingsOf = (text: string): string[] =>
  [String, encodeURI, encodeURIComponent, inJson].map((spell) => spell(text));

/** The replacer copies a JSON value. `own` are the folders in which the build and its servers run. */
export function folderReplacer(own: string[], values: GivenValue[]): <T>(data: T) => T {
  const named = values
    .flatMap(({ value, cwd }) =>
      [value, ...value.split(/[\s"'=]+/)].flatMap((text) => localPathOf(text, cwd) ?? []),
    )
    .map((path) => (statSync(path).isDirectory() ? path : dirname(path)))
    .filter((path) => !own.some((folder) => path.startsWith(folder + sep)));
  // Skip a top-level folder such as /app, which is as likely to be a route in an app's code.
  const folders = [homedir(), ...own, ...named].filter((path) => path.split(sep).length > 2);
  const longestFirst = folders.flatMap(spellingsOf).map(inJson).map(escapeRegExp).sort().reverse();
  const pattern = new RegExp(`(?:${longestFirst.join('|') || '(?!)'})(?![\\w-])`, 'g');
  const home = spellingsOf(homedir()).map(inJson);
  const standIn = (folder: string): string => (home.includes(folder) ? '/home/user' : '/project');
  return (data) => JSON.parse(JSON.stringify(data).replace(pattern, standIn));
}
