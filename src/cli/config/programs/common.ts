// Claude Desktop, Cursor, VS Code and `.mcp.json` differ only in the key that holds the servers.
import { asRecord, isRecord } from '../../../core/util/json.js';
import { listEntries, readEntry } from '../entry.js';
import type { ConfigFile } from '../file.js';
import type { ListedServer } from '../types.js';
import { commonVariables } from '../variables.js';

export const readClaudeOrCursor = (file: ConfigFile): ListedServer[] | undefined =>
  readLists(file, [file.root.mcpServers]);

export const readVsCode = (file: ConfigFile): ListedServer[] | undefined =>
  readLists(file, [file.root.servers, asRecord(file.root.mcp).servers, file.root['mcp.servers']]);

function readLists(file: ConfigFile, lists: unknown[]): ListedServer[] | undefined {
  if (!lists.some(isRecord)) return undefined;
  const expand = commonVariables(file);
  return lists.flatMap((list) => listEntries(list, (raw) => readEntry(raw, file, expand)));
}
