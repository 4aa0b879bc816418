import type { CallToolResult, ElicitResult, Tool as McpTool } from '@modelcontextprotocol/client';
import { jsonSchema, type JSONSchema7, type Tool, type ToolSet } from 'ai';
import type { Answer, ElicitParams } from '../core/call/input.js';
import { errorResult, readArguments } from '../core/catalog/arguments.js';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { CatalogCallOptions, CatalogTool } from '../core/catalog/types.js';
import { isUiError, type CallEffect } from '../core/errors.js';
import { asRecord, asString, type JsonObject } from '../core/json.js';
import { isDestructive, resourceUriOf } from '../core/tool-meta.js';
import { callOutputs } from './call-outputs.js';
import { modelOutput } from './model-output.js';
import {
  METADATA_KEY,
  type DeferredInput,
  type PartMetadata,
  type ToolIdentity,
  type ToolOutput,
} from './wire.js';

export interface ToToolsOptions {
  /** Gives the model `search_tools`, `describe_tool` and `call_tool` in place of every tool. */
  deferred?: boolean;
  /** Whose chat this is. Where users share an adapter, an older server's questions need it. */
  user?: string;
  /** Answers a server's question to the user. Without it, a question fails the call. */
  onElicit?(
    params: ElicitParams,
    options: { signal: AbortSignal; toolCallId: string },
  ): Answer<ElicitResult>;
  /** Called when the chat is stopped during a call. The promise tells whether the tool has stopped. */
  onCancel?(effect: Promise<CallEffect>, options: { toolCallId: string }): void;
}

/** What differs between a catalog's tool, `call_tool` and the two that look tools up. */
interface Behaviour<Input> {
  definition: McpTool;
  metadata: PartMetadata;
  readInput(args: JsonObject): Input;
  needsApproval(input: Input): boolean;
  run(input: Input, options: CatalogCallOptions): Promise<{ result: CallToolResult }>;
}

/** The tools that the catalog has now, for `streamText`. A destructive one needs approval. */
export function toTools(catalog: ToolCatalog, options: ToToolsOptions = {}): ToolSet {
  if (!catalog.loaded) throw new Error('Await catalog.refresh() before you call toTools.');
  if (!options.deferred) {
    return Object.fromEntries(
      catalog.tools.map((tool) => [tool.alias, sdkTool(directCall(catalog, tool), options)]),
    );
  }
  return Object.fromEntries(
    catalog.metaTools.map((definition) => [
      definition.name,
      definition.name === 'call_tool'
        ? sdkTool(deferredCall(catalog, definition), options)
        : sdkTool(lookup(catalog, definition), options),
    ]),
  );
}

const directCall = (catalog: ToolCatalog, tool: CatalogTool): Behaviour<JsonObject> => ({
  definition: tool.definition,
  metadata: identityOf(tool),
  readInput: (args) => args,
  needsApproval: () => mayDestroy(catalog, tool.alias),
  run: (args, options) => catalog.call(tool.alias, args, options),
});

const lookup = (catalog: ToolCatalog, definition: McpTool): Behaviour<JsonObject> => ({
  definition,
  metadata: { name: definition.name, hasApp: false },
  readInput: (args) => args,
  needsApproval: () => false,
  run: (args, options) => catalog.callMetaTool(definition.name, args, options),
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
  needsApproval: ({ name, resolved }) => !!resolved && mayDestroy(catalog, name),
  run: async ({ name, arguments: args, resolved }, options) =>
    resolved
      ? catalog.call(name, args as JsonObject, options)
      : // For a name that leads to no tool, the description lists the closest names.
        { result: errorResult(catalog.describe(name)) },
});

/**
 * Not a dynamic tool: `validateUIMessages` hides the stored output of a static tool that has gone,
 * but would hand a dynamic one's to the model whole, with its `_meta`.
 */
function sdkTool<Input>(
  behaviour: Behaviour<Input>,
  { user, onElicit, onCancel }: ToToolsOptions,
): Tool {
  const { definition, metadata, readInput, needsApproval, run } = behaviour;
  const schema = asRecord(definition.inputSchema);
  return {
    description: definition.description,
    metadata: { [METADATA_KEY]: metadata },
    inputSchema: jsonSchema<Input>(
      // Providers refuse a whole request if one schema lacks these two fields.
      { ...schema, type: 'object', properties: asRecord(schema.properties) } as JSONSchema7,
      {
        validate(value) {
          const read = readArguments(value);
          return 'args' in read
            ? { success: true, value: readInput(read.args) }
            : { success: false, error: new TypeError(read.problem) };
        },
      },
    ),
    needsApproval,
    execute: (input: Input, { abortSignal, toolCallId }): AsyncIterable<ToolOutput> =>
      callOutputs(async (onProgress) => {
        const { result } = await run(input, {
          signal: abortSignal,
          user,
          onProgress,
          onCancel: (effect) => onCancel?.(effect, { toolCallId }),
          onElicit: onElicit && ((params, { signal }) => onElicit(params, { signal, toolCallId })),
        });
        return result;
      }),
    toModelOutput: ({ output }) => modelOutput(output),
  };
}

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
