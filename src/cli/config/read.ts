// Turns the MCP configuration file of another program into a list of servers.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { openConfigFile, type ConfigFile, type Folders } from './file.js';
import { expandHome } from './home.js';
import { readClaudeCode } from './programs/claude-code.js';
import { readClaudeOrCursor, readVsCode } from './programs/common.js';
import { readGemini } from './programs/gemini.js';
import { readOpencode } from './programs/opencode.js';
import { readWindsurf } from './programs/windsurf.js';
import { readZed } from './programs/zed.js';
import type { Config, ListedServer } from './types.js';

/** Reads `--config` and `--project`, whose paths start from the folder `current`. */
export function loadConfig(file: string, folder: string | undefined, current: string): Config {
  const locate = (path: string): string => resolve(current, expandHome(path));
  const project = folder === undefined ? undefined : locate(folder);
  if (project && !statSync(project, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`--project must be a folder, and ${project} is not one.`);
  const path = locate(file);
  const reload = (): Config => readConfig(path, process.env, { project, current });
  return { ...reload(), file: { path, reload } };
}

/** It throws if the whole file is unusable. A single bad entry goes into `problems` instead. */
export function readConfig(
  path: string,
  env: NodeJS.ProcessEnv = process.env,
  folders: Folders = {},
): Config {
  const config: Config = { servers: [], problems: [] };
  for (const { id, read } of listServers(openConfigFile(path, env, folders))) {
    try {
      const settings = read();
      if (!settings) continue;
      if (!id.trim()) throw new Error('it needs a name.');
      if (config.servers.some((server) => server.id === id)) throw new Error('it is listed twice.');
      config.servers.push({ id, ...settings });
    } catch (error) {
      config.problems.push(`Server ${JSON.stringify(id)} is left out: ${(error as Error).message}`);
    }
  }
  return config;
}

/** Readers joined by `??` share a JSON key, so only the first that recognises the file is used. */
function listServers(file: ConfigFile): ListedServer[] {
  const lists = [
    readClaudeCode(file) ?? readGemini(file) ?? readWindsurf(file) ?? readClaudeOrCursor(file),
    readOpencode(file) ?? readVsCode(file),
    readZed(file),
  ].filter((list) => list !== undefined);
  if (lists.length) return lists.flat();
  throw new Error(
    `${file.path} has no "mcpServers" or "servers" object of servers by name, ` +
      `nor opencode's "mcp" or Zed's "context_servers".`,
  );
}
