// Reads Zed's `settings.json`.
import { z } from 'zod';
import { asRecord, isRecord } from '../../../core/util/json.js';
import { listEntries, readEntry } from '../entry.js';
import type { ConfigFile } from '../file.js';
import { check } from '../schema.js';
import type { ListedServer, ToolFilter } from '../types.js';

const permission = z.enum(['allow', 'confirm', 'deny']).nullish();

const agentSchema = z.object({
  default_profile: z.string().nullish(),
  profiles: z.record(z.string(), z.unknown()).nullish(),
  tool_permissions: z
    .object({
      default: permission,
      tools: z
        .record(
          z.string(),
          z.object({ default: permission, always_deny: z.array(z.unknown()).nullish() }),
        )
        .nullish(),
    })
    .nullish(),
});

const profileSchema = z.object({
  enable_all_context_servers: z.boolean().nullish(),
  context_servers: z
    .record(z.string(), z.object({ tools: z.record(z.string(), z.boolean()).nullish() }))
    .nullish(),
});

export function readZed(file: ConfigFile): ListedServer[] | undefined {
  if (!isRecord(file.root.context_servers)) return undefined;
  // Zed has no variables, so the text is used as it is.
  return listEntries(file.root.context_servers, (raw, id) =>
    readEntry(toCommonShape(asRecord(raw)), file, (text) => text, toolFilter(file.root, id)),
  );
}

function toCommonShape(entry: Record<string, unknown>): unknown {
  const { command, url } = entry;
  if (!command && !url) {
    throw new Error('it has no "command" or "url". Only Zed can start the server of an extension.');
  }
  // Older versions of Zed nest the command, as `{ path, args, env }`.
  return isRecord(command) ? { ...entry, ...command, command: command.path } : entry;
}

/** A tool must be on in the default profile, and not be denied by the tool permissions. */
function toolFilter(root: Record<string, unknown>, server: string): ToolFilter {
  // Older versions of Zed call the section "assistant".
  const section = root.agent ? 'agent' : 'assistant';
  const agent = check(agentSchema, root[section] ?? {}, section);
  const name = agent.default_profile ?? 'write';
  const profile = check(profileSchema, agent.profiles?.[name] ?? {}, section, 'profiles', name);
  const switches = new Map(Object.entries(profile.context_servers?.[server]?.tools ?? {}));
  // Of Zed's built-in profiles, only "write" has MCP tools on from the start.
  const onByDefault = profile.enable_all_context_servers ?? name === 'write';

  const prefix = `mcp:${server}:`;
  const rules = agent.tool_permissions?.tools ?? {};
  for (const [key, rule] of Object.entries(rules)) {
    if (key.startsWith(prefix) && rule.always_deny?.length) {
      throw new Error(`this command cannot apply the "always_deny" patterns of "${key}".`);
    }
  }
  return (tool) =>
    (switches.get(tool) ?? onByDefault) &&
    (rules[prefix + tool]?.default ?? agent.tool_permissions?.default) !== 'deny';
}
