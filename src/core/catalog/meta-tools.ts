import { sentenceFor } from '../effect.js';
import { messageOf } from '../errors.js';
import { exampleArguments } from '../schema/example.js';
import { asString, type JsonObject } from '../util/json.js';
import { jsonLine, quote } from '../util/text.js';
import { errorResult, readArguments, textResult } from './arguments.js';
import { searchText } from './commands.js';
import { META_TOOLS } from './meta-definitions.js';
import { describeText } from './model-text.js';
import type { CatalogCallOptions, CatalogQueries, MetaOutcome } from './types.js';

const MAX_SEARCH_LIMIT = 50;

/** A model may put a parameter such as `dry_run` beside `arguments`, where the tool would not get it. */
export function strayKeysProblem({
  name,
  arguments: given,
  ...stray
}: JsonObject): string | undefined {
  if (!Object.keys(stray).length) return undefined;
  const read = readArguments(given);
  const mended = { name, arguments: { ...stray, ...('args' in read ? read.args : {}) } };
  return `${sentenceFor('not-sent')} Put the tool's parameters inside "arguments": call_tool ${jsonLine(mended)}`;
}

export async function callMetaTool(
  catalog: CatalogQueries,
  name: string,
  given: JsonObject | string | undefined,
  options: CatalogCallOptions,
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
    if (name === 'call_tool') {
      const problem = strayKeysProblem(args);
      if (problem) return failed(problem);
      return await catalog.call(subject, args.arguments as JsonObject, options);
    }
    if (name === 'describe_tool') {
      const tool = catalog.resolve(subject);
      const call = { name: tool.alias, arguments: exampleArguments(tool.definition.inputSchema) };
      return { result: textResult(describeText(tool, `call_tool ${jsonLine(call)}`)) };
    }
    const asked = Number(args.limit);
    const limit = asked >= 1 ? Math.min(asked, MAX_SEARCH_LIMIT) : undefined;
    const found = await catalog.search(subject, { limit });
    return {
      result: textResult(
        searchText(catalog, subject, found, 'Use describe_tool before call_tool.'),
      ),
    };
  } catch (error) {
    options.signal?.throwIfAborted();
    return failed(messageOf(error));
  }
}
