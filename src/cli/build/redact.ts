// A server can repeat its key or its folder in a description or a result, and docs are published.
import { homedir } from 'node:os';
import type { ServerEntry } from '../config/types.js';

export const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie|dsn|database|connection/i;
/** A shorter value, such as "true", would also match ordinary words. */
const MIN_SECRET_CHARS = 8;
const MIN_SETTING_CHARS = 12;

/** Returns a copy of a JSON value, without what is private. */
export type Redact = <T>(value: T) => T;

function secretsOf({ target }: ServerEntry): string[] {
  if (target.type !== 'stdio') {
    const headers = Object.values(target.headers).flatMap((value) => [
      value,
      ...value.split(/[\s;=]+/),
    ]);
    return [...headers, ...new URL(target.url).searchParams.values()];
  }
  const isPrivate = ([name, value]: [string, string]): boolean =>
    SECRET_NAME.test(name) || (value !== process.env[name] && value.length >= MIN_SETTING_CHARS);
  // As in `--token abc`, or `--token=abc`.
  const words = target.args.flatMap((arg) =>
    arg.startsWith('-') ? arg.split(/=(.*)/s, 2) : [arg],
  );
  const flagged = words.filter(
    (_, i) => words[i - 1]?.startsWith('-') && SECRET_NAME.test(words[i - 1]!),
  );
  const passwords = words.flatMap((word) => (URL.canParse(word) ? [new URL(word).password] : []));
  return [
    ...Object.entries(target.env)
      .filter(isPrivate)
      .map(([, value]) => value),
    ...flagged,
    ...passwords,
  ];
}

/** `onHide` is called whenever something is replaced. */
export function redactorFor(servers: ServerEntry[], onHide: () => void): Redact {
  const folders = [
    process.cwd(),
    ...servers.flatMap(({ target }) => (target.type === 'stdio' ? [target.cwd] : [])),
  ];
  const paths: [string, string][] = [
    ...folders.map((path): [string, string] => [path, '/project']),
    [homedir(), '/home/user'],
  ];
  const replacements = [
    // A folder such as /app is as likely to be a route in an app's code.
    ...paths.filter(([path]) => path.split(/[/\\]/).length > 2),
    ...servers
      .flatMap(secretsOf)
      .filter(({ length }) => length >= MIN_SECRET_CHARS)
      .map((secret) => [secret, 'HIDDEN'] as const),
  ].sort(([a], [b]) => b.length - a.length);

  function redactText(text: string): string {
    const clean = replacements.reduce(
      (rest, [secret, mark]) => rest.replaceAll(secret, mark),
      text,
    );
    if (clean !== text) onHide();
    return clean;
  }
  function redact(value: unknown): unknown {
    if (typeof value === 'string') return redactText(value);
    if (typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) return value.map(redact);
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [redactText(key), redact(member)]),
    );
  }
  return redact as Redact;
}
