// How a reader connects their own program to the servers.
import { basename, isAbsolute, relative } from 'node:path';
import type { Snapshot } from '../../adapters/snapshot/format.js';
import { publicUrl, slugOf } from '../../tool-catalog/detail/connect-settings.js';
import type { ServerEntry } from '../config/types.js';

const placeholders = (names: string[]): Record<string, string> | undefined =>
  names.length
    ? Object.fromEntries(
        names.map((name) => [name, `YOUR_${name.replace(/\W/g, '_').toUpperCase()}`]),
      )
    : undefined;

function settingsOf({ target }: ServerEntry): object {
  if (target.type !== 'stdio') {
    const url = publicUrl({ url: target.url, auth: undefined });
    return { type: target.type, url, headers: placeholders(Object.keys(target.headers)) };
  }
  function portable(arg: string): string {
    if (!isAbsolute(arg) || target.type !== 'stdio') return arg;
    const inside = relative(target.cwd, arg).replaceAll('\\', '/');
    return inside.startsWith('..') || isAbsolute(inside) ? basename(arg) : inside || '.';
  }
  // What the server has inherited is this computer's, and says nothing of what it needs.
  const own = Object.keys(target.env).filter((name) => target.env[name] !== process.env[name]);
  const args = target.args.map((arg) => arg.replace(/(?<=^(-[\w-]+=)?)[^-].*/s, portable));
  return { command: portable(target.command), args, env: placeholders(own) };
}

/** The `mcpServers` object that most programs read. */
export function connectSettings(entries: ServerEntry[], { servers }: Snapshot): object {
  const named = servers.map((server) => {
    const name = servers.length > 1 ? server.id : slugOf(server);
    return [name, settingsOf(entries.find(({ id }) => id === server.id)!)];
  });
  return { mcpServers: Object.fromEntries(named) };
}
