import type { Tool } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../core/adapter.js';
import { within } from '../core/async.js';
import { Directory } from '../core/directory.js';
import { McpUiError } from '../core/errors.js';
import { LIST_TIMEOUT_MS } from '../core/limits.js';
import { oneLine, quote } from '../core/text.js';
import { resourceUriOf } from '../core/tool-meta.js';

/** A cached list this old is read again before a tool counts as unknown. */
const RECHECK_MS = 1_000;

export interface TargetName {
  server?: string;
  tool?: string;
  resourceUri?: string;
}

/** What a frame shows, as its server describes it. */
export interface Target {
  adapter: McpAdapter;
  server: string;
  tool?: Tool;
  /** Absent for a tool that has no UI. */
  uri?: string;
}

export const findTarget = (
  adapter: McpAdapter,
  name: TargetName,
  signal?: AbortSignal,
): Promise<Target> =>
  within(LIST_TIMEOUT_MS, 'The server', signal, async (deadline) => {
    const directory = Directory.of(adapter);
    const server = name.server || (await findServer(directory, deadline));
    const uri = name.resourceUri || undefined;
    if (!name.tool) return { adapter, server, uri };
    const tool =
      (await directory.tools(server, { signal: deadline })).get(name.tool) ??
      (await directory.tools(server, { signal: deadline, maxAgeMs: RECHECK_MS })).get(name.tool);
    if (tool) return { adapter, server, tool, uri: uri ?? resourceUriOf(tool) };
    if (uri) return { adapter, server, uri };
    throw unknownTool(server, name.tool);
  });

export const unknownTool = (server: string, tool: string): McpUiError =>
  new McpUiError(
    'unknown-tool',
    `Server ${quote(server)} has no tool ${quote(tool)}. Check its name and the host's policy.`,
  );

/** With several servers the page must choose: a guess could hand the input to the wrong one. */
async function findServer(directory: Directory, signal: AbortSignal): Promise<string> {
  const servers = await directory.servers({ signal });
  const [only] = servers;
  if (only && servers.length === 1) return only.id;
  if (!only) throw new McpUiError('unknown-tool', 'The adapter has no servers.');
  const ids = oneLine(servers.map(({ id }) => quote(id)).join(', '), 300);
  throw new McpUiError('ambiguous-tool', `Set the frame's server attribute to one of ${ids}.`);
}
