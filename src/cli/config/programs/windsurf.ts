// Reads Windsurf's `mcp_config.json`.
import { basename } from 'node:path';
import { isRecord } from '../../../core/util/json.js';
import { listEntries, readEntry } from '../entry.js';
import type { ConfigFile } from '../file.js';
import { anyEntryHas } from '../schema.js';
import type { ListedServer } from '../types.js';
import { expandBraces, lookUpCommon, lookUpEnv, readValueFile } from '../variables.js';

export function readWindsurf(file: ConfigFile): ListedServer[] | undefined {
  const { mcpServers } = file.root;
  const isWindsurf =
    basename(file.path) === 'mcp_config.json' || anyEntryHas(mcpServers, ['serverUrl']);
  if (!isWindsurf || !isRecord(mcpServers)) return undefined;

  const expand = expandBraces((name) => {
    if (name.startsWith('env:')) return lookUpEnv(name.slice(4), file) ?? '';
    if (name.startsWith('file:')) return readValueFile(name.slice(5), file);
    return lookUpCommon(name, file);
  });
  return listEntries(mcpServers, (raw) => readEntry(raw, file, expand));
}
