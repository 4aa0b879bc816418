// Finds the values in a server's settings that are the author's own, and must not be published.
import type { StdioTarget, UrlTarget } from '../config/types.js';

export interface Setting {
  name: string;
  value: string;
}

/** Whole words, so that KEYWORDS, AUTHOR and AUTH_MODE are not taken for secrets. */
export const SECRET_NAME =
  /(key|token|secret|pass(word|wd|phrase)?|credentials?|cookie)(?![a-z])|auth(orization)?$/i;
/** These say what the project or the request is, which a server may well repeat. */
const PUBLIC_NAME = /^(npm_(package|lifecycle)_|github_|ci_|(term|accept|content-type)$)/i;
/** A shorter value, such as "true", would also match ordinary text. */
const MIN_CHARS = 8;
/** A shell has many variables that the server never reads, so chance matches are more likely. */
const MIN_SHELL_CHARS = 12;
const PLAIN_WORD = /^[a-z]{1,11}$/i;
/** Hosted servers often have the user's key as a part of their path. */
const KEY_IN_PATH = /^(?=.*\d).{16,}$/;

/** Splits `--name=value`, `NAME=value` and `Name: value`. A secret's flag names the argument after it. */
export function namedArguments(args: string[]): (Setting & { prefix: string })[] {
  return args.map((arg, index) => {
    const before = args[index - 1] ?? '';
    const flag = /^-[\w-]+$/.test(before) && !arg.startsWith('-') ? before : '';
    if (SECRET_NAME.test(flag)) return { name: flag, prefix: '', value: arg };
    const [prefix = '', name = ''] = /^([\w-]+)(?:=|: )/.exec(arg) ?? [];
    return { name, prefix, value: arg.slice(prefix.length) };
  });
}

const settingsIn = (values: Record<string, string>): Setting[] =>
  Object.entries(values).map(([name, value]) => ({ name, value }));

function settingsInUrl(text: string): Setting[] {
  if (!/^[\w+]+:\/\//.test(text) || !URL.canParse(text)) return [];
  const { password, pathname, searchParams } = new URL(text);
  const keys = pathname.split('/').filter((part) => KEY_IN_PATH.test(part));
  return [
    { name: "a URL's password", value: password },
    ...keys.map((value) => ({ name: 'a key in a URL', value })),
    ...[...searchParams].map(([name, value]) => ({ name, value })),
  ];
}

function settingsOf(target: StdioTarget | UrlTarget): Setting[] {
  // A server that does not inherit these can still get one through a config file's variables.
  const shell = settingsIn(process.env as Record<string, string>);
  const secrets = shell.filter(({ name }) => SECRET_NAME.test(name));
  if (target.type !== 'stdio')
    return [...secrets, ...settingsIn(target.headers), ...settingsInUrl(target.url)];
  const long = shell.filter(({ value }) => value.length >= MIN_SHELL_CHARS);
  const variables = [...settingsIn(target.env), ...secrets, ...long];
  const args = namedArguments(target.args).flatMap((arg) =>
    SECRET_NAME.test(arg.name) ? [arg] : settingsInUrl(arg.value),
  );
  return [...variables, ...variables.flatMap(({ value }) => settingsInUrl(value)), ...args];
}

export function privateSettingsOf(target: StdioTarget | UrlTarget): Setting[] {
  const found = settingsOf(target).flatMap(({ name, value }) => {
    // A server repeats the token of "Bearer abc" without the word before it.
    if (SECRET_NAME.test(name))
      return [value, ...value.split(/[\s;=]+/)].map((part) => ({ name, value: part }));
    return PUBLIC_NAME.test(name) || PLAIN_WORD.test(value) ? [] : [{ name, value }];
  });
  return found.filter(({ value }) => value.length >= MIN_CHARS);
}
