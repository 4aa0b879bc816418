// How a reader connects their own program to the servers.
import { basename, isAbsolute, relative } from 'node:path';
import type { Snapshot } from '../../adapters/snapshot/format.js';
import { publicUrl, slugOf } from '../../tool-catalog/detail/connect-settings.js';
import { isNetworkVariable } from '../config/network-variables.js';
import type { ServerEntry } from '../config/types.js';
import { SECRET_NAME, namedArguments } from './settings.js';

const URL_PASSWORD = /(?<=:\/\/[^/:]*:)[^/]+(?=@)/;

const placeholder = (name: string): string => `YOUR_${name}`.replace(/[\W_]+/g, '_').toUpperCase();

const placeholders = (names: string[]): Record<string, string> | undefined =>
  names.length ? Object.fromEntries(names.map((name) => [name, placeholder(name)])) : undefined;

/** An argument without a password, or a path that only this computer has. */
function portable(arg: string, cwd: string): string {
  if (!isAbsolute(arg)) return arg.replace(URL_PASSWORD, placeholder('password'));
  const inside = relative(cwd, arg).replaceAll('\\', '/');
  return inside.startsWith('..') || isAbsolute(inside) ? basename(arg) : inside || '.';
}

function settingsOf({ target }: ServerEntry): object {
  if (target.type !== 'stdio') {
    const url = publicUrl({ url: target.url, auth: undefined });
    return { type: target.type, url, headers: placeholders(Object.keys(target.headers)) };
  }
  return {
    command: portable(target.command, target.cwd),
    args: namedArguments(target.args).map(
      ({ name, prefix, value }) =>
        prefix + (SECRET_NAME.test(name) ? placeholder(name) : portable(value, target.cwd)),
    ),
    env: placeholders(Object.keys(target.env).filter((name) => !isNetworkVariable(name))),
  };
}

/** The `mcpServers` object that most programs read. */
export function connectSettings(entries: ServerEntry[], { servers }: Snapshot): object {
  const named = servers.map((server) => {
    const name = servers.length > 1 ? server.id : slugOf(server);
    return [name, settingsOf(entries.find(({ id }) => id === server.id)!)];
  });
  return { mcpServers: Object.fromEntries(named) };
}
