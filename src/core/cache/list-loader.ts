// Loads one whole list from one server.
import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';
import type { ChangeNotice, McpAdapter, RequestOptions } from '../adapter.js';
import { cleanPrompt, cleanResource, cleanTemplate, cleanTool } from '../clean.js';
import { OPERATIONS, perform } from '../operations.js';
import { collectPages } from '../paging.js';
import { reuseOf, type Loaded, type Reuse } from './reuse.js';

export interface ListItems {
  tools: Tool;
  resources: Resource;
  'resource-templates': ResourceTemplateType;
  prompts: Prompt;
}

export type ListKind = keyof ListItems;
/** One server's list, by name or by URI. */
export type ItemMap<Kind extends ListKind> = ReadonlyMap<string, ListItems[Kind]>;
export type ToolMap = ItemMap<'tools'>;

/** Each key is also the name of the handler's route for that list. */
export const LISTS = {
  tools: { operation: 'listTools', clean: cleanTool, key: 'name' },
  resources: { operation: 'listResources', clean: cleanResource, key: 'uri' },
  'resource-templates': {
    operation: 'listResourceTemplates',
    clean: cleanTemplate,
    key: 'uriTemplate',
  },
  prompts: { operation: 'listPrompts', clean: cleanPrompt, key: 'name' },
} as const;

export const LIST_KINDS = Object.keys(LISTS) as ListKind[];

/** MCP has no change notification for resource templates: the one for resources covers them. */
export const noticeKindOf = (kind: ListKind): ChangeNotice['kind'] =>
  kind === 'resource-templates' ? 'resources' : kind;

export const isListKind = (kind: unknown): kind is ListKind =>
  typeof kind === 'string' && Object.hasOwn(LISTS, kind);

export async function loadList<Kind extends ListKind>(
  adapter: McpAdapter,
  kind: Kind,
  server: string,
  options: RequestOptions & { signal: AbortSignal },
): Promise<Loaded<ItemMap<Kind>>> {
  const { operation, clean, key } = LISTS[kind];
  const { listField } = OPERATIONS[operation];
  const pages: Reuse[] = [];
  const value = await collectPages(
    server,
    listField,
    async (cursor) => {
      const page = await perform(adapter, operation, { server, ...cursor }, options);
      pages.push(reuseOf(page));
      return page;
    },
    (raw) => {
      const item = clean(raw) as ListItems[Kind] | undefined;
      return item && [Reflect.get(item, key) as string, item];
    },
    options.signal,
  );
  const lifetimes = pages.flatMap(({ ttlMs }) => ttlMs ?? []);
  return {
    value,
    ttlMs: lifetimes.length ? Math.min(...lifetimes) : undefined,
    isPublic: pages.every(({ isPublic }) => isPublic),
  };
}
