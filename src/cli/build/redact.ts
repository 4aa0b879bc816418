// A server can repeat its key or its folder in a description or a result, and docs are published.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import type { ServerEntry } from '../config/types.js';
import { namedArguments, privateSettingsOf } from './settings.js';

/** Where a server runs, and the folders that its command names. */
function foldersOf({ target }: ServerEntry): string[] {
  if (target.type !== 'stdio') return [];
  const named = namedArguments(target.args)
    .map(({ value }) => value)
    .filter((path) => isAbsolute(path) && existsSync(path))
    .map((path) => (statSync(path).isDirectory() ? resolve(path) : dirname(path)));
  return [target.cwd, ...named];
}

/** As it is, in a URL, and in JSON that a tool returns as text. */
const spellingsOf = (text: string): string[] => [
  text,
  encodeURI(text),
  encodeURIComponent(text),
  JSON.stringify(text).slice(1, -1),
];

interface Rule {
  name: string;
  text: string;
  mark: string;
}

/** The longest text comes first, because it may hold a shorter one. */
function rulesFor(servers: ServerEntry[]): Rule[] {
  const folders = [homedir(), process.cwd(), ...servers.flatMap(foldersOf)]
    // A folder such as /app is as likely to be a route in an app's code.
    .filter((path) => path.split(/[/\\]/).length > 2)
    .map((path) => ({
      name: path,
      text: path,
      mark: path === homedir() ? '/home/user' : '/project',
    }));
  const settings = servers
    .flatMap(({ target }) => privateSettingsOf(target))
    .map(({ name, value }) => ({ name, text: value, mark: 'HIDDEN' }));
  return [...folders, ...settings]
    .flatMap((rule) => [...new Set(spellingsOf(rule.text))].map((text) => ({ ...rule, text })))
    .sort((a, b) => b.text.length - a.text.length);
}

export class Redactor {
  /** The names of the settings, and the folders, that it has come across. */
  readonly replaced = new Set<string>();

  readonly #rules: Rule[];

  constructor(servers: ServerEntry[]) {
    this.#rules = rulesFor(servers);
  }

  /** A copy of a JSON value, without what is private. */
  redact<T>(value: T): T {
    if (typeof value === 'string') return this.#redactText(value) as T;
    if (typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.redact(item)) as T;
    return Object.fromEntries(Object.entries(value).map((entry) => this.redact(entry))) as T;
  }

  #redactText(given: string): string {
    return this.#rules.reduce((rest, { name, text, mark }) => {
      if (rest.includes(text)) this.replaced.add(name);
      return rest.replaceAll(text, mark);
    }, given);
  }
}
