// Reads Gemini CLI's `settings.json`.
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { asRecord, isRecord } from '../../../core/util/json.js';
import { matcherFor } from '../../../core/util/wildcard.js';
import { listEntries, readEntry } from '../entry.js';
import type { ConfigFile } from '../file.js';
import { anyEntryHas, check, names } from '../schema.js';
import type { ListedServer, ToolFilter } from '../types.js';
import { lookUpCommon, lookUpEnv, type Expand } from '../variables.js';

const settingsSchema = z.object({
  mcp: z.object({ allowed: names, excluded: names }).nullish(),
  tools: z.object({ exclude: names }).nullish(),
  policyPaths: names,
  adminPolicyPaths: names,
  // Older versions of Gemini CLI have these three lists at the top level.
  allowMCPServers: names,
  excludeMCPServers: names,
  excludeTools: names,
});

export function readGemini(file: ConfigFile): ListedServer[] | undefined {
  if (!isRecord(file.root.mcpServers) || !isGemini(file)) return undefined;
  return listEntries(file.root.mcpServers, (raw, id) => {
    const settings = check(settingsSchema, file.root);
    const allowed = settings.mcp?.allowed ?? settings.allowMCPServers;
    const excluded = [...(settings.mcp?.excluded ?? []), ...(settings.excludeMCPServers ?? [])];
    // Gemini CLI's versions disagree on whether an empty list allows all or none, so refuse it.
    if (allowed?.length === 0) throw new Error('the list of allowed servers is empty.');
    if (allowed && !allowed.includes(id)) return undefined;
    if (excluded.some((name) => name.trim().toLowerCase() === id.toLowerCase())) return undefined;
    for (const key of ['policyPaths', 'adminPolicyPaths'] as const) {
      if (settings[key]?.length)
        throw new Error(`this command cannot apply the rules in "${key}".`);
    }
    const tools = [...(settings.tools?.exclude ?? []), ...(settings.excludeTools ?? [])];
    return readEntry(raw, file, variables(file), excluding(tools, id));
  });
}

/** Only Gemini CLI expands `$NAME`. In another program's file, that may be part of a password. */
function isGemini({ path, root }: ConfigFile): boolean {
  const { mcp, tools, mcpServers, ...rest } = root;
  return (
    basename(dirname(path)) === '.gemini' ||
    /^settings\.json$|gemini/i.test(basename(path)) ||
    anyEntryHas(mcpServers, ['httpUrl', 'includeTools', 'excludeTools', 'trust']) ||
    ['allowed', 'excluded'].some((key) => key in asRecord(mcp)) ||
    'exclude' in asRecord(tools) ||
    Object.keys(rest).some((key) => Object.hasOwn(settingsSchema.shape, key))
  );
}

const variables =
  (file: ConfigFile): Expand =>
  (text) =>
    text.replace(/\$(?:(\w+)|\{([^}]*)\})/g, (whole, bare?: string, braced: string = '') => {
      if (bare) return lookUpEnv(bare, file) ?? whole;
      // A variable that is set but empty wins over its default.
      return lookUpEnv(braced.split(':-')[0]!, file) ?? lookUpCommon(braced, file) ?? whole;
    });

/** The file-wide exclude list may prefix a tool with its server, in forms that vary by version. */
function excluding(excluded: string[], server: string): ToolFilter {
  const clean = (name: string): string => name.replace(/[^\w.*-]/g, '_');
  return (tool) => {
    const forms = [tool, '*']
      .flatMap((name) => [name, `${server}__${name}`, `mcp_${server}_${name}`, `mcp_*_${name}`])
      .concat('mcp_*')
      .map(clean);
    return !excluded.map(clean).some((item) => forms.some((form) => isSameName(item, form)));
  };
}

/** Gemini CLI shortens a long name by replacing its middle with three dots or underscores. */
const isSameName = (item: string, name: string): boolean =>
  item === name || (name.length > 63 && matcherFor([item.replace(/\.{3}|_{3}/, '*')])(name));
