// Reads the examples file, and finds each example's tool before any is run.
import type { Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { nearestTools } from '../../core/catalog/nearest.js';
import { messageOf } from '../../core/errors.js';
import type { Snapshot } from '../../core/snapshot/format.js';
import type { JsonObject } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { readJsonc } from '../config/file.js';
import { check } from '../config/schema.js';

/** JavaScript rounds an integer past 2^53, so the tool would run with a different id or amount. */
const isExact = (value: unknown): boolean =>
  typeof value === 'object'
    ? Object.values(value ?? {}).every(isExact)
    : !Number.isInteger(value) || Number.isSafeInteger(value);

/** Strict, because a mistyped "args" would run the tool with no arguments at all. */
const entrySchema = z.strictObject({
  server: z.string().nullish(),
  tool: z.string().trim().min(1),
  title: z.string().nullish(),
  arguments: z
    .record(z.string(), z.unknown())
    .refine(isExact, 'a whole number is too large for JavaScript to keep. Write it as text')
    .nullish(),
});
const fileSchema = z.object(
  { examples: z.array(entrySchema) },
  'expected an object with "examples"',
);

export type ExampleEntry = z.infer<typeof entrySchema>;

export interface ExampleCall {
  /** Names the example in a message. */
  label: string;
  server: string;
  tool: Tool;
  title: string | undefined;
  arguments: JsonObject;
}

export function readExamples(path: string): ExampleEntry[] {
  const data = readJsonc(path);
  try {
    return check(fileSchema, data).examples;
  } catch (cause) {
    throw new Error(`${path}, ${messageOf(cause)}`, { cause });
  }
}

export function resolveExamples(entries: ExampleEntry[], { servers }: Snapshot): ExampleCall[] {
  const all = servers.flatMap(({ id, tools }) =>
    tools.map((tool) => ({ server: id, name: tool.name, tool })),
  );
  return entries.map((entry, index) => {
    const label = `Example ${index + 1} (${quote(entry.title || entry.tool)})`;
    // With one server, `server` is ignored: its id may be just the default, "server".
    const wanted = servers.length > 1 ? entry.server : undefined;
    if (wanted && !servers.some(({ id }) => id === wanted))
      throw new Error(
        `${label}: there is no server ${quote(wanted)}. The servers are ${servers.map(({ id }) => quote(id)).join(', ')}.`,
      );
    const candidates = all.filter(({ server }) => !wanted || server === wanted);
    const [found, other] = candidates.filter(({ name }) => name === entry.tool);
    if (!found) {
      const [nearest] = nearestTools(entry.tool, candidates);
      throw new Error(
        `${label}: there is no tool ${quote(entry.tool)}.${nearest ? ` Did you mean ${quote(nearest.name)}?` : ''}`,
      );
    }
    if (other)
      throw new Error(
        `${label}: ${quote(found.server)} and ${quote(other.server)} both have this tool. Add "server".`,
      );
    return {
      label,
      server: found.server,
      tool: found.tool,
      title: entry.title || undefined,
      arguments: entry.arguments ?? {},
    };
  });
}
