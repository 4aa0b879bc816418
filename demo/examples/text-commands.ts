import type { ToolCatalog } from 'mcp-web-components';
import { forModel, type ModelTools, type RunOptions } from 'mcp-web-components/chat';

/** The answer to a model's reply, or nothing if the reply is neither `@tools …` nor `@NAME {…}`. */
export async function answerCommand(
  reply: string,
  catalog: ToolCatalog,
  tools: ModelTools,
  options?: RunOptions,
): Promise<string | undefined> {
  const [, name, json] = /^@([\w-]+)\s*([^]*)$/.exec(reply.trim()) ?? [];
  if (!name) return undefined;
  if (name === 'tools') return catalog.run(reply);
  const card = await tools.run({ id: crypto.randomUUID(), name, arguments: json }, options);
  return forModel(card).text;
}
