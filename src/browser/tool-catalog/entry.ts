// What the catalog can list and open, and the name that stands for each in `selected`.
import type { Prompt, Resource, ResourceTemplateType } from '@modelcontextprotocol/client';
import type { ServerInfo } from '../../core/adapter.js';
import { summaryOf } from '../../core/catalog/summary.js';
import type { CatalogTool } from '../../core/catalog/types.js';
import type { Example } from '../../core/control.js';
import { oneLine } from '../../core/util/text.js';

export type Offered =
  | { kind: 'resource'; item: Resource }
  | { kind: 'template'; item: ResourceTemplateType }
  | { kind: 'prompt'; item: Prompt };

/**
 * A resource, a template or a prompt. It has a tool's fields too, so that one list and one search
 * serve all four. Its `alias` is its key on its server: a URI, a URI template or a name.
 */
export type Offering = Offered & CatalogTool & { server: string };

/** A recorded tool call. Selecting it opens its tool. Its `alias` is `TOOL/TITLE-SLUG`. */
export type ExampleEntry = CatalogTool & {
  kind: 'example';
  server: string;
  tool: CatalogTool;
  example: Example;
};

export type Entry = CatalogTool | Offering | ExampleEntry;

export interface ServerTopic {
  kind: 'server';
  server: string;
}

/** What the detail pane can show: an entry of the list, or a server's overview. */
export type Topic = Entry | ServerTopic;

export const isOffering = (topic: Topic): topic is Offering => 'item' in topic;

export const isExample = (topic: Topic): topic is ExampleEntry => 'example' in topic;

/** An example's link uses its title, not its index, so it survives a change in their order. */
export function exampleEntries(tool: CatalogTool, examples: Example[]): ExampleEntry[] {
  const taken = new Set<string>();
  return examples.map((example, index) => {
    const name = oneLine(example.title ?? '', 200);
    const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const slug = (words.length && !taken.has(words.join('-')) ? words : [...words, index + 1]).join(
      '-',
    );
    taken.add(slug);
    // Search reads the definition, and must find an example by its title alone.
    const definition = { name, inputSchema: { type: 'object' as const } };
    const alias = `${tool.name}/${slug}`;
    return {
      kind: 'example',
      server: tool.server!,
      name,
      alias,
      summary: '',
      definition,
      tool,
      example,
    };
  });
}

export function offeringOf(server: string, key: string, offered: Offered): Offering {
  const { name = key, title, description = '' } = offered.item;
  const definition = { name, title, description, inputSchema: { type: 'object' as const } };
  const summary = summaryOf(definition);
  // Search reads the definition, and must find a resource by the words of its URI.
  if (key !== name) definition.description += `\n${key}`;
  return { ...offered, server, name, alias: key, summary, definition };
}

export const serverTitle = ({ id, title }: ServerInfo): string => oneLine(title ?? id, 100);

/** Whether a name is that of a server, a resource, a prompt or an example, and so of no tool. */
export const namesOtherKind = (name: string): boolean =>
  /^(server|resource|prompt|example):/.test(name);

export function nameOf(topic: Topic): string {
  if (isOffering(topic))
    return `${topic.kind === 'prompt' ? 'prompt' : 'resource'}:${topic.server}/${topic.alias}`;
  if (isExample(topic)) return `example:${topic.server}/${topic.alias}`;
  if ('kind' in topic) return `server:${topic.server}`;
  // Prefer `server/name`: an alias changes when another server adds a tool of the same name.
  const joined = `${topic.server}/${topic.name}`;
  return topic.server && /^[^\s@/][^/]*\/[^/]*[^\s/]$/.test(joined) ? joined : topic.alias;
}

/** An entry's identity, which stays the same when its list is reloaded. */
export const keyOf = (entry: Entry): string =>
  JSON.stringify(
    'kind' in entry ? [entry.server, entry.alias, entry.kind] : [entry.server, entry.name],
  );
