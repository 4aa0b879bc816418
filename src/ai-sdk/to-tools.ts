import type { Tool as McpTool } from '@modelcontextprotocol/client';
import type { ToolSet } from 'ai';
import { errorResult, readArguments, textResult } from '../core/catalog/arguments.js';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { CatalogServer, CatalogTool } from '../core/catalog/types.js';
import { isUiError } from '../core/errors.js';
import { asString, type JsonObject } from '../core/json.js';
import { quote } from '../core/text.js';
import { isDestructive, resourceUriOf, titleOf } from '../core/tool-meta.js';
import { warnOnce } from '../core/warn.js';
import { sdkTool, type Behaviour, type RunOptions } from './sdk-tool.js';
import type { DeferredInput, ToolIdentity } from './wire.js';

export interface ToToolsOptions extends RunOptions {
  /** Gives the model `search_tools`, `describe_tool` and `call_tool` in place of every tool. */
  deferred?: boolean;
}

/** The tools that the catalog has now, for `streamText`. A destructive one needs approval. */
export function toTools(catalog: ToolCatalog, options: ToToolsOptions = {}): ToolSet {
  if (!catalog.loaded) throw new Error('Await catalog.refresh() before you call toTools.');
  if (catalog.error) warnOnce(`The model may lack its MCP tools. ${catalog.error.message}`);
  const tools = new Map<string, ToolSet[string]>();
  function add<Input>(name: string, behaviour: Behaviour<Input>): void {
    const tool = sdkTool(behaviour, options);
    if (tool) tools.set(name, tool);
    else warnOnce(`The model does not get ${quote(name)}, because its schema is too large.`);
  }
  // Only a backend that names its users has servers for them to sign in to.
  if (options.user !== undefined)
    for (const server of catalog.servers.filter(({ error }) => error?.reason === 'signed-out'))
      add(signInName(server), signIn(catalog, server));
  if (!options.deferred)
    for (const tool of catalog.tools) add(tool.alias, directCall(catalog, tool));
  else
    for (const definition of catalog.metaTools)
      if (definition.name === 'call_tool') add(definition.name, deferredCall(catalog, definition));
      else add(definition.name, lookup(catalog, definition));
  return Object.fromEntries(tools);
}

const directCall = (catalog: ToolCatalog, tool: CatalogTool): Behaviour => ({
  definition: tool.definition,
  metadata: identityOf(tool),
  needsApproval: () => mayDestroy(catalog, tool.alias),
  run: (args, options) => catalog.call(tool.alias, args, options),
});

const LOOKUP_TITLES: Record<string, string> = {
  search_tools: 'Search tools',
  describe_tool: 'Look up a tool',
};

const lookup = (catalog: ToolCatalog, definition: McpTool): Behaviour => ({
  definition: { ...definition, title: LOOKUP_TITLES[definition.name] },
  metadata: { name: definition.name, hasApp: false },
  run: (args, options) => catalog.callMetaTool(definition.name, args, options),
});

const signInName = ({ id }: CatalogServer): string =>
  `sign_in_${id.replace(/[^\w-]/g, '_')}`.slice(0, 64);

/** Stands in for the tools of a server whose sign-in has ended, which would otherwise just vanish. */
const signIn = (catalog: ToolCatalog, { id }: CatalogServer): Behaviour => ({
  definition: {
    name: 'sign_in',
    title: 'Sign in',
    description: `The tools of server ${quote(id)} are unavailable until the user signs in to it. If you need them, call this to show the user a Sign in button.`,
    inputSchema: { type: 'object' },
  },
  metadata: { server: id, name: 'sign_in', hasApp: false },
  async run() {
    await catalog.refresh(id);
    const error = catalog.servers.find((server) => server.id === id)?.error;
    if (error) throw error;
    return {
      result: textResult('The user is signed in. The tools are back from the next message.'),
    };
  },
});

const deferredCall = (catalog: ToolCatalog, definition: McpTool): Behaviour<DeferredInput> => ({
  definition,
  metadata: { isDeferred: true },
  // The AI SDK reads an approved input again, and runs nothing if it now leads to another tool.
  readInput(input) {
    const name = asString(input.name) ?? '';
    const tool = find(catalog, name);
    const read = readArguments(input.arguments);
    return {
      name,
      arguments: 'args' in read ? read.args : input.arguments,
      ...(tool && { resolved: identityOf(tool) }),
    };
  },
  titleFor({ name }) {
    const tool = find(catalog, name);
    return tool && titleOf(tool.definition);
  },
  needsApproval: ({ name, resolved }) => !!resolved && mayDestroy(catalog, name),
  run: async ({ name, arguments: args, resolved }, options) =>
    resolved
      ? catalog.call(name, args as JsonObject, options)
      : // For a name that leads to no tool, the description lists the closest names.
        { result: errorResult(catalog.describe(name)) },
});

const identityOf = ({ server, name, definition }: CatalogTool): ToolIdentity => ({
  ...(server !== undefined && { server }),
  name,
  hasApp: server !== undefined && !!resourceUriOf(definition),
});

function find(catalog: ToolCatalog, name: string): CatalogTool | undefined {
  try {
    return catalog.resolve(name);
  } catch (error) {
    if (isUiError(error)) return undefined;
    throw error;
  }
}

/** Asked at each call, since a server can change its tools. One that has gone may come back. */
function mayDestroy(catalog: ToolCatalog, name: string): boolean {
  const tool = find(catalog, name);
  return !tool || isDestructive(tool.definition);
}
