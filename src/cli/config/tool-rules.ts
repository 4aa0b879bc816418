// Reads the restrictions inside a server's entry. They apply whichever program the file is for,
// so a file that was renamed, or an entry that was pasted elsewhere, keeps its restrictions.
import type { ServerPolicy } from '../../core/policy.js';
import { z } from 'zod';
import { asRecord } from '../../core/util/json.js';
import { check, names } from './schema.js';
import type { ToolFilter } from './types.js';

const rulesSchema = z.object({
  enabledTools: names,
  disabledTools: names,
  includeTools: names,
  excludeTools: names,
});

const ALLOW_LIST = /^((allow|enable|include)(e?d)?[-_]?)?tools$|^tools?[-_]?filter$/i;
const DENY_LIST = /^(block|den[iy]|disable|disallow|exclude|forbidden|hidden)(e?d)?[-_]?tools$/i;

export function readToolRules(raw: unknown): { policy: ServerPolicy; filters: ToolFilter[] } {
  const { enabledTools, disabledTools, includeTools, excludeTools } = check(rulesSchema, raw);
  refuseUnknownRestrictions(asRecord(raw));

  // Here `?` would match only itself, so a tool that the user meant to disable would stay on.
  if ([enabledTools, disabledTools].flat().some((pattern) => pattern?.includes('?')))
    throw new Error('"?" is no wildcard in "enabledTools" or "disabledTools". Use "*".');

  const filters: ToolFilter[] = [];
  // Gemini CLI has no wildcards here. It accepts `name(...)`, and an empty list includes nothing.
  if (includeTools) {
    filters.push((name) => includeTools.some((item) => item.split('(')[0] === name));
  }
  if (excludeTools) filters.push((name) => !excludeTools.includes(name));

  return {
    policy: { enabledTools: enabledTools ?? undefined, disabledTools: disabledTools ?? undefined },
    filters,
  };
}

/** Ignoring a restriction would hand out tools or access that the user has taken away. */
function refuseUnknownRestrictions(entry: Record<string, unknown>): void {
  if (entry.sandboxEnabled)
    throw new Error('it has "sandboxEnabled", and this command has no sandbox.');
  for (const [key, value] of Object.entries(entry)) {
    if (value === null || Object.hasOwn(rulesSchema.shape, key)) continue;
    const items: unknown[] = [value].flat();
    if ((ALLOW_LIST.test(key) && !items.includes('*')) || (DENY_LIST.test(key) && items.length)) {
      throw new Error(
        `this command cannot apply its "${key}". Use "includeTools" or "excludeTools" in its place.`,
      );
    }
  }
}
