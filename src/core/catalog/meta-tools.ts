// The catalog as three fixed tools, for native function calling.
import type { Tool } from '@modelcontextprotocol/client';
import type { CallOptions } from '../adapter.js';
import { messageOf } from '../errors.js';
import { asString, type JsonObject } from '../json.js';
import { exampleArguments } from '../schema/example.js';
import { jsonLine, quote } from '../text.js';
import { errorResult, readArguments, textResult } from './arguments.js';
import { describeText, searchText } from './model-text.js';
import type { ToolCatalog } from './tool-catalog.js';
import type { MetaOutcome } from './types.js';

const MAX_SEARCH_LIMIT = 50;

export const META_TOOLS: readonly Tool[] = [
  {
    name: 'search_tools',
    description: 'Find tools for a task. Returns names and one-line summaries, best first.',
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'What you want to do, in a few words.' },
        limit: { type: 'integer', minimum: 1, description: 'How many tools to return.' },
      },
      required: ['query'],
    },
    annotations: { readOnlyHint: true },
  },
  {
    name: 'describe_tool',
    description: 'Get the description and parameter schema of one tool. It does not run the tool.',
    inputSchema: {
      type: 'object',
      properties: { name: { type: 'string', description: 'The name of the tool.' } },
      required: ['name'],
    },
    annotations: { readOnlyHint: true },
  },
  {
    name: 'call_tool',
    description: 'Run one tool. Read its schema with describe_tool first.',
    inputSchema: {
      type: 'object',
      properties: {
        name: { type: 'string', description: 'The name of the tool.' },
        arguments: {
          type: 'object',
          description: 'Arguments that follow the schema of the tool.',
          additionalProperties: true,
        },
      },
      required: ['name'],
    },
  },
];

export async function callMetaTool(
  catalog: ToolCatalog,
  name: string,
  given: JsonObject | string | undefined,
  options: CallOptions,
): Promise<MetaOutcome> {
  const failed = (text: string): MetaOutcome => ({ result: errorResult(text) });
  const names = META_TOOLS.map((tool) => tool.name);
  if (!names.includes(name))
    return failed(`There is no tool ${quote(name)}. Use ${names.join(', ')}.`);
  const read = readArguments(given);
  if ('problem' in read) return failed(read.problem);
  const { args } = read;
  const key = name === 'search_tools' ? 'query' : 'name';
  const subject = asString(args[key]);
  if (!subject) return failed(`${name} needs "${key}", a string.`);

  try {
    if (name === 'call_tool')
      return await catalog.call(subject, args.arguments as JsonObject, options);
    if (name === 'describe_tool') {
      const tool = catalog.resolve(subject);
      const call = { name: tool.alias, arguments: exampleArguments(tool.definition.inputSchema) };
      return { result: textResult(describeText(tool, `call_tool ${jsonLine(call)}`)) };
    }
    const asked = Number(args.limit);
    const limit = asked >= 1 ? Math.min(asked, MAX_SEARCH_LIMIT) : undefined;
    const found = await catalog.search(subject, { limit });
    return {
      result: textResult(searchText(subject, found, 'Use describe_tool before call_tool.')),
    };
  } catch (error) {
    options.signal?.throwIfAborted();
    return failed(messageOf(error));
  }
}
