// Reads Claude Code's `~/.claude.json`, which has the user's servers and each project's own.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { asRecord, isRecord } from '../../../core/util/json.js';
import { listEntries, readEntry } from '../entry.js';
import type { ConfigFile } from '../file.js';
import { check, names } from '../schema.js';
import type { ListedServer } from '../types.js';
import { commonVariables } from '../variables.js';

export function readClaudeCode(file: ConfigFile): ListedServer[] | undefined {
  const { projects, mcpServers } = file.root;
  if (!isRecord(projects)) return undefined;

  const folder = findProject(Object.keys(projects), file.project);
  const project = asRecord(folder && projects[folder]);
  const inProject = folder ? { ...file, workspace: file.project } : file;
  // A project's entry replaces the user's entry of the same name. The two are not merged.
  const entries = { ...asRecord(mcpServers), ...asRecord(project.mcpServers) };
  const available = listEntries(entries, (raw, id) => {
    if (check(names, project.disabledMcpServers, 'disabledMcpServers')?.includes(id)) return;
    return readEntry(raw, inProject, commonVariables(inProject));
  });

  // Claude Code keeps a project's servers out of other projects, so these only get a message.
  const elsewhere = Object.entries(projects).flatMap(([path, other]) =>
    listEntries(asRecord(other).mcpServers, () => {
      throw new Error(`it belongs to another project. To use it, add --project "${path}".`);
    }),
  );
  return [...available, ...elsewhere.filter(({ id }) => !Object.hasOwn(entries, id))];
}

/** A project is saved under its own folder, or under the root of its Git repository. */
function findProject(paths: string[], folder: string): string | undefined {
  const savedAs = (wanted: string | undefined): string | undefined =>
    paths.find((path) => realPath(path) === wanted);
  return savedAs(realPath(folder)) ?? savedAs(gitRoot(realPath(folder)));
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

function gitRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : gitRoot(dirname(folder));
}
