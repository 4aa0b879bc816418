import type { CallToolResult } from '@modelcontextprotocol/client';
import type { CallOptions, McpAdapter } from '../adapter.js';
import { abortable } from '../async.js';
import { callThrough } from '../call/call-through.js';
import { callError, sentenceFor } from '../effect.js';
import { McpUiError, messageOf, type CallEffect } from '../errors.js';
import type { JsonObject } from '../json.js';
import { quote } from '../text.js';
import { maxHeightOf, resourceUriOf } from '../tool-meta.js';
import { errorResult, missingArguments, readArguments, toResult } from './arguments.js';
import type { BuiltinTool, CallOutcome, CatalogCallOptions, CatalogTool } from './types.js';

interface Setting {
  adapter: McpAdapter;
  builtin: BuiltinTool | undefined;
  describe(): string;
}

export async function callTool(
  tool: CatalogTool,
  given: JsonObject | string | undefined,
  callOptions: CatalogCallOptions,
  { adapter, builtin, describe }: Setting,
): Promise<CallOutcome> {
  const refuse = (problem: string): CallOutcome => ({
    tool,
    result: errorResult(
      `${problem} ${sentenceFor('not-sent')} Call it again as described.\n\n${describe()}`,
    ),
  });
  const read = readArguments(given);
  if ('problem' in read) return refuse(read.problem);
  const { server, name, definition } = tool;
  const missing = missingArguments(definition, read.args);
  if (missing.length)
    return refuse(`Missing required arguments: ${missing.map(quote).join(', ')}.`);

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
