// Parses and runs the `@tools list`, `describe` and `search` commands that a model writes as text.
import { asRecord, asString, stringsIn } from '../util/json.js';
import { quote } from '../util/text.js';
import { USAGE, count, toolLine, unlistedText } from './model-text.js';
import type { CatalogQueries, CatalogStatus, CatalogTool } from './types.js';

export type Command = string | { cmd: string; args?: string | string[] | Record<string, unknown> };

export async function runCommand(
  catalog: CatalogQueries,
  command: Command,
  instruction: string,
): Promise<string> {
  const { verb, rest } = parseCommand(command);
  if (verb === 'list') return catalog.list(rest ? { server: rest } : {});
  if (verb === 'describe' && rest) return catalog.describe(rest);
  if (verb === 'search' && rest)
    return searchText(catalog, rest, await catalog.search(rest), instruction);
  return `Unknown or incomplete command. Use one of:\n${USAGE}`;
}

export function searchText(
  status: CatalogStatus,
  query: string,
  tools: CatalogTool[],
  instruction: string,
): string {
  const unlisted = unlistedText(status);
  if (!tools.length && unlisted) return `No listed tool matches ${quote(query)}.${unlisted}`;
  if (!tools.length) return `No tool matches ${quote(query)}. Try other words.`;
  const headline = `Best ${count(tools.length)} for ${quote(query)}. ${instruction}`;
  return [headline, ...tools.map(toolLine)].join('\n') + unlisted;
}

function parseCommand(command: Command): { verb: string; rest: string } {
  const text = typeof command === 'string' ? command : joined(asRecord(command));
  const words = text
    .trim()
    .replace(/^`([^]*)`$/, '$1')
    .replace(/^@?tools(\s+|$)/i, '');
  if (words.startsWith('{')) {
    try {
      return parseCommand(joined(asRecord(JSON.parse(words))).replace(/^\{/, ''));
    } catch {
      return { verb: 'help', rest: '' };
    }
  }
  const [verb = ''] = words.split(/\s/, 1);
  const rest = words.slice(verb.length).trim();
  return { verb: verb.toLowerCase() || 'list', rest: rest.replace(/^(["'`])([^]*)\1$/, '$2') };
}

function joined({ cmd, args }: Record<string, unknown>): string {
  const words = asString(args) ?? stringsIn(Object.values(args ?? [])).join(' ');
  return `${asString(cmd) ?? ''} ${words}`;
}
