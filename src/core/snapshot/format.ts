// The stored form of a catalog. docs/formats.md describes it, and later releases must read it.
import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';
import type { ServerInfo } from '../adapter.js';
import { LISTS } from '../cache/list-loader.js';
import { cleanServer } from '../clean.js';
import type { Connect } from '../control.js';
import { errorFor, messageOf, type McpUiError } from '../errors.js';
import { OPERATIONS } from '../operations.js';
import { asArray, asRecord, isRecord, type JsonObject } from '../util/json.js';
import { quote } from '../util/text.js';

export const VERSION = 1;

/** Each `file` is a path from the snapshot's own folder. */
export interface Recordings {
  calls: { tool: string; title?: string; arguments: Record<string, unknown>; file: string }[];
  resources: { uri: string; file: string }[];
}

export interface SnapshotServer extends ServerInfo {
  tools: Tool[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
  prompts: Prompt[];
  recordings?: Recordings;
  connect?: Connect;
}

export interface Snapshot {
  version: typeof VERSION;
  servers: SnapshotServer[];
}

export const callsOf = (server: SnapshotServer | undefined, tool: string): JsonObject[] =>
  asArray(server?.recordings?.calls)
    .map(asRecord)
    .filter((call) => call.tool === tool);

export const badSnapshot = (problem: string, cause?: unknown): McpUiError =>
  errorFor('bad-snapshot', `The snapshot ${problem}`, { cause });

/** Checks a snapshot, or the text of one, and cleans it as a server's own lists are cleaned. */
export function readSnapshot(data: unknown): Snapshot {
  const { version, servers } = asRecord(typeof data === 'string' ? parseJson(data) : data);
  if (typeof version === 'number' && version > VERSION) {
    throw badSnapshot(
      `has version ${version}, and this release reads version ${VERSION}. Update mcp-web-components.`,
    );
  }
  if (version !== VERSION || !Array.isArray(servers))
    throw badSnapshot(
      `needs "version": ${VERSION} and a "servers" array. Make it with snapshot().`,
    );
  const read = new Map<string, SnapshotServer>();
  for (const server of servers.map(readServer)) {
    if (read.has(server.id)) throw badSnapshot(`has two servers with the id ${quote(server.id)}.`);
    read.set(server.id, server);
  }
  return { version, servers: [...read.values()] };
}

export function parseJson(text: string, subject = ''): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch (cause) {
    throw badSnapshot(`${subject}is not valid JSON: ${messageOf(cause)}`, cause);
  }
}

function readServer(raw: unknown, index: number): SnapshotServer {
  if (!isRecord(raw) || typeof raw.id !== 'string')
    throw badSnapshot(`has no "id" in servers[${index}].`);
  const lists = Object.values(LISTS).map(({ operation, clean, key }) => {
    const field = OPERATIONS[operation].listField;
    const [place, list] = [`servers[${index}].${field}`, raw[field] ?? []];
    if (!Array.isArray(list)) throw badSnapshot(`has no array in ${place}.`);
    const items = list.map((item, i) => {
      const cleaned = clean(item);
      if (!cleaned) throw badSnapshot(`has no "${key}" in ${place}[${i}].`);
      return cleaned;
    });
    return [field, items];
  });
  // Recordings are checked as they are used.
  const recorded = isRecord(raw.recordings) && { recordings: raw.recordings };
  return {
    ...cleanServer(raw.id, raw),
    ...Object.fromEntries(lists),
    ...recorded,
    ...(isRecord(raw.connect) && { connect: raw.connect }),
  } as SnapshotServer;
}
