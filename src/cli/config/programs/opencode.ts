// Reads `opencode.json`. Version 1 has its servers in `mcp`, and version 2 in `mcp.servers`.
import { basename } from 'node:path';
import { z } from 'zod';
import { asRecord, isRecord } from '../../../core/util/json.js';
import { listEntries, readEntry } from '../entry.js';
import type { ConfigFile } from '../file.js';
import { check, scalar } from '../schema.js';
import { valuesSchema } from '../target.js';
import type { ListedServer } from '../types.js';
import { lookUpEnv, readValueFile, type Expand } from '../variables.js';
import { opencodeToolFilter } from './opencode-permissions.js';

const entrySchema = z.discriminatedUnion(
  'type',
  [
    z.looseObject({
      type: z.literal('local'),
      command: z.array(scalar),
      environment: valuesSchema,
    }),
    z.looseObject({ type: z.literal('remote') }),
  ],
  'expected "local" or "remote"',
);

export function readOpencode(file: ConfigFile): ListedServer[] | undefined {
  const { mcp, $schema } = file.root;
  if (!isRecord(mcp)) return undefined;
  // In version 1, "servers" can be the name of a server.
  const entries = isRecord(mcp.servers) && !hasOpencodeType(mcp.servers) ? mcp.servers : mcp;
  const isOpencode =
    /^opencode\.jsonc?$/.test(basename(file.path)) ||
    (typeof $schema === 'string' && $schema.includes('opencode')) ||
    Object.values(entries).some(
      (entry) =>
        hasOpencodeType(entry) || (entries === mcp && Array.isArray(asRecord(entry).command)),
    );
  if (!isOpencode) return undefined;

  return listEntries(entries, (raw, id) =>
    readEntry(toCommonShape(raw), file, variables(file), opencodeToolFilter(file.root, id)),
  );
}

function hasOpencodeType(entry: unknown): boolean {
  const { type } = asRecord(entry);
  return type === 'local' || type === 'remote';
}

function toCommonShape(raw: unknown): unknown {
  const entry = check(entrySchema, raw);
  // opencode tries Streamable HTTP and then SSE, as is done here for a URL without a type.
  if (entry.type === 'remote') return { ...entry, type: undefined, command: undefined };
  const [command, ...args] = entry.command;
  return { ...entry, type: 'stdio', command, args, env: entry.environment };
}

const variables =
  (file: ConfigFile): Expand =>
  (text) =>
    text.replace(/\{(env|file):([^}]+)\}/g, (_, kind: string, name: string) =>
      kind === 'env' ? (lookUpEnv(name, file) ?? '') : readValueFile(name, file),
    );
