// Snippets that connect other MCP clients to the server. They must never hold a credential.
import type { ServerInfo } from '../../../core/adapter.js';
import type { AuthMethod, Connect } from '../../../core/control.js';
import type { Source } from './topic-state.js';

/** The element's `mcp-url` and `auth`. */
export interface Endpoint {
  url: string;
  auth: AuthMethod | undefined;
}

/** Replaces every query value with a placeholder, since any of them may be an API key. */
function publicUrl(url: string): string {
  const { origin, pathname, search } = new URL(url);
  const query = search.replace(/(?<=[?&])(?:([^=&]*)=)?[^&]+/g, (_, name?: string) =>
    name ? `${name}=YOUR_${name.replace(/\W/g, '_').toUpperCase()}` : 'YOUR_KEY',
  );
  return origin + pathname + query;
}

export const connectTo = ({ url, auth }: Endpoint): Connect => ({
  type: 'http',
  url: publicUrl(url),
  headers: auth === 'bearer' ? { Authorization: 'Bearer YOUR_TOKEN' } : undefined,
});

/** A name that is safe as a shell word, and that cannot pass for an option. */
export const slugOf = ({ name, title, id }: ServerInfo): string =>
  (name ?? title ?? id)
    .slice(0, 60)
    .toLowerCase()
    .match(/[a-z\d_]+/g)
    ?.join('-') ?? 'server';

const shellWord = (word: string): string =>
  /^[\w:/.@%+=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** The name comes first, because `--env` and `--header` take all the words that follow them. */
function claudeWords(name: string, connect: Connect): string[] {
  const flags = (flag: string, joint: string, values = {}): string[] =>
    Object.entries(values).flatMap((pair) => [flag, pair.join(joint)]);
  return connect.type === 'stdio'
    ? [name, ...flags('--env', '=', connect.env), '--', connect.command, ...connect.args]
    : ['--transport', connect.type, name, connect.url, ...flags('--header', ': ', connect.headers)];
}

export function connectSettings(name: string, connect: Connect): Source[] {
  const json = (value: object): string => JSON.stringify(value, null, 2);
  return [
    {
      title: 'Claude Code',
      text: `claude mcp add ${claudeWords(name, connect).map(shellWord).join(' ')}`,
      isOpen: true,
    },
    {
      // Claude Desktop's file has the same shape, but takes only a command.
      ...(connect.type === 'stdio'
        ? { title: 'Claude Desktop, Cursor' }
        : { title: 'Cursor', note: '.cursor/mcp.json' }),
      text: json({ mcpServers: { [name]: { ...connect, type: undefined } } }),
    },
    { title: 'VS Code', note: '.vscode/mcp.json', text: json({ servers: { [name]: connect } }) },
  ];
}
