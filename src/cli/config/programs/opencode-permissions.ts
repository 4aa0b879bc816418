// Applies opencode's permission rules, as they stand for its default agent, to a server's tools.
import { z } from 'zod';
import { asRecord } from '../../../core/util/json.js';
import { escapeRegExp } from '../../../core/util/text.js';
import { check } from '../schema.js';
import type { ToolFilter } from '../types.js';

const effectSchema = z.enum(['allow', 'ask', 'deny']);
const ruleSchema = z.object({ action: z.string(), resource: z.string(), effect: effectSchema });
const byResource = z.union([effectSchema, z.record(z.string(), effectSchema)]);

/** The three ways in which opencode has written its rules, from oldest to newest. */
const scopeSchema = z.object({
  tools: z.record(z.string(), z.boolean()).nullish(),
  permission: z
    .union([effectSchema, z.record(z.string(), byResource)], 'expected "allow", "ask" or "deny"')
    .nullish(),
  permissions: z.array(ruleSchema).nullish(),
});

type Rule = z.infer<typeof ruleSchema>;

export function opencodeToolFilter(root: Record<string, unknown>, server: string): ToolFilter {
  const agent = check(z.string().nullish(), root.default_agent, 'default_agent') ?? 'build';
  const rules = [
    ...readRules(root),
    ...['mode', 'agent', 'agents'].flatMap((key) =>
      readRules(asRecord(root[key])[agent] ?? {}, key, agent),
    ),
  ];
  // opencode's rules match a "resource", such as a file path. For an MCP tool, that is `*`.
  const relevant = rules.filter(({ resource }) => matchesRule(resource, '*'));
  return (tool) => {
    const name = `${server}_${tool}`.replace(/[^\w-]/g, '_');
    return relevant.findLast(({ action }) => matchesRule(action, name))?.effect !== 'deny';
  };
}

function readRules(scope: unknown, ...place: string[]): Rule[] {
  const { tools, permission, permissions } = check(scopeSchema, scope, ...place);
  const byAction: Record<string, z.infer<typeof byResource>> = {};
  for (const [action, on] of Object.entries(tools ?? {})) byAction[action] = on ? 'allow' : 'deny';
  Object.assign(byAction, withCatchAll(permission ?? {}));
  const rules = Object.entries(byAction).flatMap(([action, effects]) =>
    Object.entries(withCatchAll(effects)).map(([resource, effect]) => ({
      action,
      resource,
      effect,
    })),
  );
  return [...rules, ...(permissions ?? [])];
}

/** A bare effect is short for one rule that matches everything. */
const withCatchAll = <T>(
  value: Rule['effect'] | Record<string, T>,
): Record<string, T | Rule['effect']> => (typeof value === 'string' ? { '*': value } : value);

/** In opencode's rules, `*` matches any run of characters, and `?` matches one. */
function matchesRule(pattern: string, name: string): boolean {
  const source = escapeRegExp(pattern)
    .replaceAll('\\?', '.')
    .replace(/(\\\*)+/g, '.*');
  return new RegExp(`^${source}$`, 's').test(name);
}
