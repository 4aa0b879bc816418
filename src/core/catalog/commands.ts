// The `@tools` commands, as a model writes them.
import { asRecord, asString, stringsIn } from '../json.js';

export type Command = string | { cmd: string; args?: string | string[] | Record<string, unknown> };

export const USAGE = [
  '- @tools list [SERVER]: every tool, one line each.',
  '- @tools describe NAME: what one tool does, and its parameters.',
  '- @tools search WORDS: the tools that fit a task.',
].join('\n');

export function parseCommand(command: Command): { verb: string; rest: string } {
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
