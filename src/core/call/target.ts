import type { Tool } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../adapter.js';
import { AdapterCache } from '../cache/adapter-cache.js';
import type { ReadOptions } from '../cache/cached-value.js';
import type { ToolMap } from '../cache/list-loader.js';
import { McpUiError } from '../errors.js';
import { CACHE_TTL_MS, LIST_TIMEOUT_MS } from '../limits.js';
import { resourceUriOf } from '../tool-meta.js';
import { withTimeout } from '../util/async.js';
import { oneLine, quote } from '../util/text.js';

/** A cached list this old is read again before a tool counts as unknown. */
const RECHECK_MS = 1_000;

/** As a frame's `resource-uri`: the tool has no app, so nothing needs to be looked up. */
export const NO_APP = 'none';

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
  uri?: string;
}

export type Lookup = Pick<ReadOptions, 'signal' | 'holder'>;

/** `keepMs` lets a frame reuse a list past its `ttlMs`, or each app call would reload it. */
export const toolsOf = (
  adapter: McpAdapter,
  server: string,
  options: ReadOptions,
): Promise<ToolMap> =>
  AdapterCache.of(adapter)
    .list('tools', server)
    .read({ keepMs: CACHE_TTL_MS, ...options });

/** Whether `findTarget` would have to request a list that is neither cached nor loading. */
export function isFirstToAsk(adapter: McpAdapter, name: TargetName, { holder }: Lookup): boolean {
  const cache = AdapterCache.of(adapter);
  const servers = cache.servers();
  const server = name.server || servers.peek({ holder })?.[0]?.id;
  if (server === undefined) return !servers.isLoading;
  const tools = cache.list('tools', server);
  return !!name.tool && !tools.isLoading && !tools.peek({ holder, keepMs: CACHE_TTL_MS });
}

export const findTarget = (
  adapter: McpAdapter,
  name: TargetName,
  { signal, holder }: Lookup,
): Promise<Target> =>
  withTimeout(LIST_TIMEOUT_MS, 'The server', signal, async (deadline) => {
    const lookup = { signal: deadline, holder };
    const server = name.server || (await findServer(adapter, lookup));
    const uri = name.resourceUri || undefined;
    if (!name.tool) return { adapter, server, uri };
    const tool =
      (await toolsOf(adapter, server, lookup)).get(name.tool) ??
      (await toolsOf(adapter, server, { ...lookup, maxAgeMs: RECHECK_MS })).get(name.tool);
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
async function findServer(adapter: McpAdapter, lookup: Lookup): Promise<string> {
  const servers = await AdapterCache.of(adapter).servers().read(lookup);
  const [only] = servers;
  if (only && servers.length === 1) return only.id;
  if (!only) throw new McpUiError('unknown-tool', 'The adapter has no servers.');
  const ids = oneLine(servers.map(({ id }) => quote(id)).join(', '), 300);
  throw new McpUiError('ambiguous-tool', `Set the element's server attribute to one of ${ids}.`);
}
