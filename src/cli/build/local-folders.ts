// The one thing that `build` rewrites: a folder of this computer, which may name its user.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve, sep } from 'node:path';
import type { GivenValue } from './given-values.js';

/** The file or folder that a text names, if there is one. */
export const localPathOf = (text: string, cwd: string | undefined): string | undefined =>
  cwd && existsSync(resolve(cwd, text)) ? resolve(cwd, text) : undefined;

/** As it is, in a URL, and in JSON that a tool returns as text. */
const spellingsOf = (path: string): string[] => [
  path,
  encodeURI(path),
  encodeURIComponent(path),
  JSON.stringify(path).slice(1, -1),
];

/** The replacer copies a JSON value. `own` are the folders in which the build and its servers run. */
export function folderReplacer(own: string[], values: GivenValue[]): <T>(data: T) => T {
  const named = values
    .flatMap(({ value, cwd }) =>
      [value, ...value.split(/[\s"'=]+/)].flatMap((text) => localPathOf(text, cwd) ?? []),
    )
    .map((path) => (statSync(path).isDirectory() ? path : dirname(path)))
    .filter((path) => !own.some((folder) => path.startsWith(folder + sep)));
  // A folder such as /app is as likely to be a route in an app's code.
  const folders = [homedir(), ...own, ...named].filter((path) => path.split(sep).length > 2);
  const longestFirst = folders.flatMap(spellingsOf).sort((a, b) => b.length - a.length);
  const literals = longestFirst.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const pattern = new RegExp(`(?:${literals.join('|') || '(?!)'})(?![\\w-])`, 'g');
  const home = spellingsOf(homedir());

  return function replaced<T>(data: T): T {
    if (typeof data === 'string')
      return data.replace(pattern, (text) =>
        home.includes(text) ? '/home/user' : '/project',
      ) as T;
    if (typeof data !== 'object' || !data) return data;
    if (Array.isArray(data)) return data.map(replaced) as T;
    return Object.fromEntries(Object.entries(data).map(replaced)) as T;
  };
}
