// Works out from a server's entry which command to run, or which URL to connect to.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { z } from 'zod';
import { networkVariables, readEnvFile } from './environment.js';
import type { ConfigFile } from './file.js';
import { expandHome, expandHomeInArgs } from './home.js';
import { scalar } from './schema.js';
import type { StdioTarget, UrlTarget } from './types.js';
import type { Expand } from './variables.js';

export const valuesSchema = z.record(z.string(), scalar.nullable()).nullish();

export const targetSchema = z.object({
  type: z.string().nullish(),
  command: z.string().trim().nullish(),
  args: z.array(scalar).nullish(),
  env: valuesSchema,
  envFile: z.string().nullish(),
  cwd: z.string().nullish(),
  url: z.string().nullish(),
  /** Gemini CLI's name for a URL that is known to be Streamable HTTP. */
  httpUrl: z.string().nullish(),
  /** Windsurf's name for `url`. */
  serverUrl: z.string().nullish(),
  headers: valuesSchema,
});

type TargetKeys = z.infer<typeof targetSchema>;

export function readTarget(
  entry: TargetKeys,
  file: ConfigFile,
  expand: Expand,
): StdioTarget | UrlTarget {
  const type = entry.httpUrl ? 'http' : entry.type?.toLowerCase();
  const url = entry.httpUrl || entry.serverUrl || entry.url;
  if (type === 'stdio' || (!type && (entry.command || !url))) {
    return readCommand(entry, file, expand);
  }
  if (type && !/^(sse|(streamable[-_]?)?http)$/.test(type)) {
    throw new Error(`its type is ${JSON.stringify(entry.type)}, not "stdio", "http" or "sse".`);
  }
  return {
    type: type === 'sse' ? 'sse' : 'http',
    url: checkUrl(expand(url ?? '').trim()),
    headers: checkHeaders(expandValues(entry.headers, expand)),
    ...(!type && { sseFallback: true }),
  };
}

function readCommand(entry: TargetKeys, file: ConfigFile, expand: Expand): StdioTarget {
  const expandPath: Expand = (text) => expandHome(expand(text));
  const cwd = resolve(file.workspace, expandPath(entry.cwd ?? '.'));
  // Cursor allows a whole command line in "command", but a program's path can have spaces too.
  const line = entry.command ?? '';
  const mayBeLine = /^[^/\\]+\s/.test(line) || !entry.args?.length;
  const isLine = mayBeLine && !existsSync(resolve(cwd, expandPath(line)));
  const [program = '', ...words] = isLine ? parseArgsStringToArgv(line) : [line];
  const command = expandPath(program);
  if (!command) throw new Error(`it needs a "command"${entry.type ? '' : ' or a "url"'}.`);
  const args = expandHomeInArgs(command, [...words, ...(entry.args ?? [])].map(expand));
  const envFile = entry.envFile && resolve(file.workspace, expandPath(entry.envFile));
  const ownNames = Object.keys({ ...readEnvFile(envFile), ...entry.env });
  const env = { ...networkVariables(file.env, ownNames), ...expandValues(entry.env, expandPath) };
  // Node refuses null characters too, but its message quotes the value, which may be secret.
  if ([...args, ...Object.values(env)].some((text) => text.includes('\0'))) {
    throw new Error('a value in its "args" or "env" has a null character. Files must be UTF-8.');
  }
  return { type: 'stdio', command, args, env, cwd, ...(envFile && { envFile }) };
}

const expandValues = (values: TargetKeys['env'], expand: Expand): Record<string, string> =>
  Object.fromEntries(
    Object.entries(values ?? {}).flatMap(([key, value]) =>
      value === null ? [] : [[key, expand(value)]],
    ),
  );

export function checkUrl(url: string): string {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error('it needs a "url" that starts with http:// or https://.');
  }
  // `fetch` refuses credentials in a URL too, but its message quotes the password.
  const { username, password } = new URL(url);
  if (username || password) {
    throw new Error('its URL has a user name or password. Use an "Authorization" header.');
  }
  return url;
}

export function checkHeaders(headers: Record<string, string>): Record<string, string> {
  for (const [name, value] of Object.entries(headers)) {
    if (!isValidHeader(name, '')) throw new Error('one of its "headers" has an invalid name.');
    if (!isValidHeader(name, value)) {
      throw new Error(`its header "${name}" has a character that HTTP does not allow.`);
    }
  }
  return headers;
}

/** Drops the error from `Headers`, because it quotes the value, which is often a token. */
function isValidHeader(name: string, value: string): boolean {
  try {
    return new Headers([[name, value]]).has(name);
  } catch {
    return false;
  }
}
