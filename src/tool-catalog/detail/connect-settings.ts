// How other programs connect to the server. No credential of this page may appear in it.
import type { ServerInfo } from '../../core/adapter.js';
import type { AuthMethod } from '../../core/control.js';
import type { Source } from './page-state.js';

/** The page's `mcp-url`. */
export interface Endpoint {
  url: string;
  auth: AuthMethod | undefined;
}

export const headersOf = (endpoint: Endpoint | undefined): { Authorization: string } | undefined =>
  endpoint?.auth === 'bearer' ? { Authorization: 'Bearer YOUR_TOKEN' } : undefined;

/** Any value in a query may be a key, so each gives way to a placeholder. */
export function publicUrl({ url }: Endpoint): string {
  const { origin, pathname, search } = new URL(url);
  const query = search.replace(/(?<=[?&])(?:([^=&]*)=)?[^&]+/g, (_, name?: string) =>
    name ? `${name}=YOUR_${name.replace(/\W/g, '_').toUpperCase()}` : 'YOUR_KEY',
  );
  return origin + pathname + query;
}

/** A name that is safe as a shell word, and that cannot pass for an option. */
export const slugOf = ({ name, title, id }: ServerInfo): string =>
  (name ?? title ?? id)
    .slice(0, 60)
    .toLowerCase()
    .match(/[a-z\d_]+/g)
    ?.join('-') ?? 'server';

const shellWord = (word: string): string =>
  /^[\w:/.@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export function connectSettings(server: ServerInfo, endpoint: Endpoint): Source[] {
  const [name, url, headers] = [slugOf(server), publicUrl(endpoint), headersOf(endpoint)];
  const header = headers ? ` --header "Authorization: ${headers.Authorization}"` : '';
  const json = (value: object): string => JSON.stringify(value, null, 2);
  return [
    {
      title: 'Claude Code',
      text: `claude mcp add --transport http ${name} ${shellWord(url)}${header}`,
      isOpen: true,
    },
    {
      title: 'Cursor',
      note: '.cursor/mcp.json',
      text: json({ mcpServers: { [name]: { url, headers } } }),
    },
    {
      title: 'VS Code',
      note: '.vscode/mcp.json',
      text: json({ servers: { [name]: { type: 'http', url, headers } } }),
    },
  ];
}
