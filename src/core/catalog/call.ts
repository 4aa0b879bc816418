import type { CallToolResult } from '@modelcontextprotocol/client';
import type { CallOptions, McpAdapter } from '../adapter.js';
import { callThrough } from '../call/call-through.js';
import { callError, sentenceFor } from '../effect.js';
import { McpUiError, messageOf, type CallEffect } from '../errors.js';
import { maxHeightOf, resourceUriOf } from '../tool-meta.js';
import { abortable } from '../util/async.js';
import type { JsonObject } from '../util/json.js';
import { quote } from '../util/text.js';
import { errorResult, missingArguments, readArguments, toResult } from './arguments.js';
import type { BuiltinTool, CallOutcome, CatalogCallOptions, CatalogTool } from './types.js';

interface Setting {
  adapter: McpAdapter;
  builtin: BuiltinTool | undefined;
  describe(): string;
}

/** The arguments, or else a result that tells the model how to mend them. */
export function checkArguments(
  { definition }: CatalogTool,
  given: unknown,
  describe: () => string,
): { args: JsonObject } | { result: CallToolResult } {
  const refuse = (problem: string): { result: CallToolResult } => ({
    result: errorResult(
      `${problem} ${sentenceFor('not-sent')} Call it again as described.\n\n${describe()}`,
    ),
  });
  const read = readArguments(given);
  if ('problem' in read) return refuse(read.problem);
  const missing = missingArguments(definition, read.args);
  return missing.length
    ? refuse(`Missing required arguments: ${missing.map(quote).join(', ')}.`)
    : read;
}

export async function callTool(
  tool: CatalogTool,
  given: JsonObject | string | undefined,
  callOptions: CatalogCallOptions,
  { adapter, builtin, describe }: Setting,
): Promise<CallOutcome> {
  const read = checkArguments(tool, given, describe);
  if ('result' in read) return { tool, result: read.result };
  const { server, name, definition } = tool;
  const options: CatalogCallOptions = { caller: 'model', ...callOptions };
  if (server === undefined)
    return { tool, result: await execute(name, builtin, read.args, options) };
  const result = await callThrough(adapter, { server, name, arguments: read.args }, options);
  const resourceUri = resourceUriOf(definition);
  if (resourceUri === undefined) return { tool, result };
  return {
    tool,
    result,
    app: { server, tool: name, resourceUri, maxHeight: maxHeightOf(definition) },
  };
}

async function execute(
  name: string,
  builtin: BuiltinTool | undefined,
  args: JsonObject,
  { onCancel, ...options }: CallOptions,
): Promise<CallToolResult> {
  const { signal } = options;
  if (!builtin?.execute) {
    const message = `The built-in ${quote(name)} has no execute function, so the host must run it itself.`;
    throw callError(new McpUiError('tool-not-allowed', message), 'not-sent');
  }
  let effect: CallEffect = 'not-sent';
  try {
    signal?.throwIfAborted();
    effect = 'may-have-run';
    return toResult(await abortable(builtin.execute(args, options), signal));
  } catch (error) {
    if (!signal?.aborted) return errorResult(messageOf(error));
    onCancel?.(Promise.resolve(effect));
    throw signal.reason;
  }
}
