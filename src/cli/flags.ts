import { parseArgs, type ParseArgsConfig } from 'node:util';
import { KIT_INFO } from '../core/adapter.js';
import { messageOf } from '../core/errors.js';
import { quote } from '../core/util/text.js';
import { networkVariables } from './config/environment.js';
import { loadConfig } from './config/read.js';
import { checkHeaders, checkUrl } from './config/target.js';
import type { Config, ServerSettings, UrlTarget } from './config/types.js';

const USAGE = `Usage: mcp-web-components dev [flags] SERVER
       mcp-web-components build [flags] SERVER

SERVER is one of:
  -- COMMAND...      A server that speaks over stdio, as in: -- node server.js
  URL                A server that speaks over HTTP. Add --header "Name: value" for each header.
  --config FILE      The servers in a file of Claude, Cursor, VS Code, Gemini CLI, Windsurf,
                     opencode or Zed. With --project DIR, as if that folder were open.

dev opens a page on which you can try the server.
  --watch PATH       Also restart when this file or folder changes. The source files of the
                     server's project are always watched.
  --port N           Listen on this port, or on any free one with 0.
  --no-open          Do not open a browser.

build writes docs for any static host.
  --out FOLDER       Where to write them. The default is "site".
  --examples FILE    The calls to run and record.
  --connect TEXT     The public command or URL that readers use. With several servers, give
                     ID=TEXT for each.
  --env NAME         Pass this variable to a stdio server, which gets only the basic ones.
  --public NAME      This variable, header or argument may appear in the docs. Any other value
                     that would appear stops the build.

--watch, --connect, --env and --public can be given several times. --version prints the version.`;

const SERVER_OPTIONS = {
  config: { type: 'string' },
  project: { type: 'string' },
  header: { type: 'string', multiple: true },
} as const;
const DEV_OPTIONS = {
  ...SERVER_OPTIONS,
  watch: { type: 'string', multiple: true },
  port: { type: 'string' },
  'no-open': { type: 'boolean' },
} as const;
const BUILD_OPTIONS = {
  ...SERVER_OPTIONS,
  out: { type: 'string', default: 'site' },
  examples: { type: 'string' },
  connect: { type: 'string', multiple: true },
  env: { type: 'string', multiple: true },
  public: { type: 'string', multiple: true },
} as const;

export interface DevFlags {
  command: 'dev';
  config: Config;
  watch: string[];
  port: number | undefined;
  open: boolean;
}

export interface BuildFlags {
  command: 'build';
  config: Config;
  out: string;
  examples: string | undefined;
  connect: string[];
  public: string[];
}

/** It returns the text to print if the user has asked for help or for the version. */
export function readFlags(argv: string[]): DevFlags | BuildFlags | string {
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const [[command, ...args], serverCommand] = [argv.slice(0, dashes), argv.slice(dashes + 1)];
  if (!command || [command, ...args].some((arg) => ['--help', '-h'].includes(arg))) return USAGE;
  if ([command, ...args].some((arg) => ['--version', '-v'].includes(arg))) return KIT_INFO.version;
  if (command === 'dev') {
    const { values, positionals } = parse(args, DEV_OPTIONS);
    const config = serversIn(values, positionals, serverCommand);
    const [port, open] = [readPort(values.port), shouldOpen(values)];
    return { command, config, watch: values.watch ?? [], port, open };
  }
  if (command === 'build') {
    const { values, positionals } = parse(args, BUILD_OPTIONS);
    const config = serversIn(values, positionals, serverCommand);
    passOnly(values.env ?? [], config);
    const { out, examples, connect = [] } = values;
    return { command, config, out, examples, connect, public: values.public ?? [] };
  }
  throw new Error(`${quote(command)} is not a command. Use dev or build, or see --help.`);
}

/** Keeps the shell's other variables from stdio servers, which could repeat them in the docs. */
function passOnly(names: string[], { servers }: Config): void {
  if (names.some((name) => name.includes('=')))
    throw new Error('--env takes only a name. Set the variable in your shell.');
  const unset = names.find((name) => process.env[name] === undefined);
  if (unset !== undefined) throw new Error(`--env names ${quote(unset)}, which is not set.`);
  const targets = servers.map(({ target }) => target).filter((target) => target.type === 'stdio');
  if (names.length && !targets.length)
    throw new Error('--env is for a stdio server. For a URL, use --header.');
  const passed = Object.fromEntries(names.map((name) => [name, process.env[name]!]));
  for (const target of targets)
    Object.assign(target, { inheritsEnv: false, env: { ...passed, ...target.env } });
}

function parse<Options extends ParseArgsConfig['options']>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (cause) {
    // Keep one sentence: Node then advises putting the flag after `--`, which is for the server.
    throw new Error(`${messageOf(cause).split(/\.\s/)[0]}. See --help.`, { cause });
  }
}

export function readPort(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new Error(`The port must be a number from 0 to 65535, not ${quote(text)}.`);
}

export const shouldOpen = (flags: { 'no-open'?: boolean }): boolean =>
  !flags['no-open'] && !!process.stdout.isTTY && !process.env.CI;

function serversIn(
  { config, project, header = [] }: { config?: string; project?: string; header?: string[] },
  urls: string[],
  [command, ...args]: string[],
): Config {
  const [url] = urls;
  if (
    [config, command, ...urls].filter((each) => each !== undefined).length !== 1 ||
    (url && !url.includes('://'))
  )
    throw new Error(
      'Name one server: -- COMMAND, a URL that starts with http:// or https://, or --config FILE.',
    );
  if (header.length && !url)
    throw new Error('--header needs a URL. A config file has "headers" for each server.');
  if (project !== undefined && config === undefined) throw new Error('--project needs --config.');
  if (config !== undefined) return loadConfig(config, project, process.cwd());
  // In `dev`, the author's own command gets the whole environment, as it would from their shell.
  const env = networkVariables(process.env, []);
  const target: ServerSettings['target'] = url
    ? urlTarget(url, header)
    : { type: 'stdio', command: command!, args, env, inheritsEnv: true, cwd: process.cwd() };
  return { servers: [{ id: 'server', target, policy: {} }], problems: [] };
}

function urlTarget(url: string, lines: string[]): UrlTarget {
  const headers = lines.map((line) => {
    const [, name, value] = /^([^:]+):(.*)$/s.exec(line) ?? [];
    if (name === undefined) throw new Error('Write each --header as "Name: value".');
    return [name.trim(), value!.trim()] as const;
  });
  try {
    return {
      type: 'http',
      url: checkUrl(url),
      headers: checkHeaders(Object.fromEntries(headers)),
      sseFallback: true,
    };
  } catch (cause) {
    throw new Error(`The server cannot be used: ${messageOf(cause)}`, { cause });
  }
}
