// Reads the command line.
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { messageOf } from '../core/errors.js';
import { quote } from '../core/text.js';
import { loadConfig } from './config/read.js';
import { checkHeaders, checkUrl } from './config/target.js';
import type { Config, ServerSettings, UrlTarget } from './config/types.js';

export const USAGE = `Usage: mcp-web-components dev [flags] SERVER
       mcp-web-components build [flags] SERVER

SERVER is one of:
  -- COMMAND...      A server that speaks over stdio, as in: -- node server.js
  URL                A server that speaks over HTTP. Add --header "Name: value" for each header.
  --config FILE      The servers in a file of Claude, Cursor, VS Code, Gemini CLI, Windsurf,
                     opencode or Zed. With --project DIR, as if that folder were open.

dev opens a page on which you can try the server.
  --watch PATH       Restart when this file or folder changes. The default is the files that
                     the command names. It can be given several times.
  --port N           Listen on this port, or on any free one with 0.
  --no-open          Do not open a browser.

build writes docs for any static host.
  --out FOLDER       Where to write them. The default is "site".
  --examples FILE    The calls to run and record.`;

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
} as const;

export interface DevFlags {
  command: 'dev';
  config: Config;
  watch: string[] | undefined;
  port: number | undefined;
  open: boolean;
}

export interface BuildFlags {
  command: 'build';
  config: Config;
  out: string;
  examples: string | undefined;
}

/** It returns nothing if the user has asked for help. */
export function readFlags(argv: string[]): DevFlags | BuildFlags | undefined {
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const [[command, ...args], serverCommand] = [argv.slice(0, dashes), argv.slice(dashes + 1)];
  if (!command || [command, ...args].some((arg) => ['--help', '-h'].includes(arg)))
    return undefined;
  if (command === 'dev') {
    const { values, positionals } = parse(args, DEV_OPTIONS);
    const config = serversIn(values, positionals, serverCommand);
    const [port, open] = [readPort(values.port), shouldOpen(values)];
    return { command, config, watch: values.watch, port, open };
  }
  if (command === 'build') {
    const { values, positionals } = parse(args, BUILD_OPTIONS);
    const config = serversIn(values, positionals, serverCommand);
    return { command, config, out: values.out, examples: values.examples };
  }
  throw new Error(`${quote(command)} is not a command. Use dev or build, or see --help.`);
}

function parse<Options extends ParseArgsConfig['options']>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (cause) {
    // Node goes on to advise putting the flag after `--`, where the server would get it.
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
  // The author's own command gets the whole environment, as it would from their shell.
  const target: ServerSettings['target'] = url
    ? urlTarget(url, header)
    : { type: 'stdio', command: command!, args, env: {}, inheritsEnv: true, cwd: process.cwd() };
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
