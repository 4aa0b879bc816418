// Reads one server's config entry in the shape that most MCP clients use. Others are converted.
import { z } from 'zod';
import { asRecord } from '../../core/util/json.js';
import type { ConfigFile } from './file.js';
import { check } from './schema.js';
import { readTarget, targetSchema } from './target.js';
import { readToolRules } from './tool-rules.js';
import type { ListedServer, ServerSettings, ToolFilter } from './types.js';
import type { Expand } from './variables.js';

const switchSchema = z.object({ disabled: z.boolean().nullish(), enabled: z.boolean().nullish() });

/** Lists the servers of an object of entries by name, and skips those that are switched off. */
export function listEntries(
  entries: unknown,
  read: (raw: unknown, id: string) => ServerSettings | undefined,
): ListedServer[] {
  return Object.entries(asRecord(entries)).map(([id, raw]) => ({
    id,
    read() {
      const { disabled, enabled } = check(switchSchema, raw);
      return disabled || enabled === false ? undefined : read(raw, id);
    },
  }));
}

/** `fileFilter` applies the tool rules that the file has outside this server's entry. */
export function readEntry(
  raw: unknown,
  file: ConfigFile,
  expand: Expand,
  fileFilter?: ToolFilter,
): ServerSettings {
  const { policy, filters } = readToolRules(raw);
  if (fileFilter) filters.push(fileFilter);
  const settings: ServerSettings = {
    target: readTarget(check(targetSchema, raw), file, expand),
    policy,
  };
  if (filters.length) settings.allowsTool = (name) => filters.every((allows) => allows(name));
  return settings;
}
