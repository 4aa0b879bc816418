// The data for the docs' Connect section: `--connect`, with placeholders for headers and variables.
import { parseArgsStringToArgv } from 'string-argv';
import type { Connect } from '../../core/control.js';
import { quote } from '../../core/util/text.js';
import { isNetworkVariable } from '../config/environment.js';
import type { ServerEntry } from '../config/types.js';

const placeholder = (name: string): string => `YOUR_${name}`.replace(/[\W_]+/g, '_').toUpperCase();

const ifAny = (entries: string[][]): Record<string, string> | undefined =>
  entries.length ? Object.fromEntries(entries) : undefined;

function connectOf(text: string, { target }: ServerEntry): Connect {
  if (/^https?:\/\/\S+$/i.test(text)) {
    const headers = Object.entries(target.type === 'stdio' ? {} : target.headers).map(
      ([name, value]) => [name, /^bearer /i.test(value) ? 'Bearer YOUR_TOKEN' : placeholder(name)],
    );
    return { type: target.type === 'sse' ? 'sse' : 'http', url: text, headers: ifAny(headers) };
  }
  const [command, ...args] = parseArgsStringToArgv(text);
  if (!command) throw new Error('--connect needs the command or the URL that readers use.');
  const names = Object.keys(target.type === 'stdio' ? target.env : {});
  const env = names
    .filter((name) => !isNetworkVariable(name))
    .map((name) => [name, placeholder(name)]);
  return { type: 'stdio', command, args, env: ifAny(env) };
}

/** By server id. */
export function readConnects(flags: string[], servers: ServerEntry[]): Map<string, Connect> {
  const connects = new Map<string, Connect>();
  for (const flag of flags) {
    const named = servers.find(({ id }) => flag.startsWith(`${id}=`));
    const server = named ?? (servers.length === 1 ? servers[0] : undefined);
    if (!server || connects.has(server.id)) {
      const ids = servers.map(({ id }) => quote(id)).join(', ');
      throw new Error(`Give --connect ID=TEXT once for each server. The ids are ${ids}.`);
    }
    connects.set(server.id, connectOf(flag.slice(named ? named.id.length + 1 : 0).trim(), server));
  }
  return connects;
}
