import type { Tool } from '@modelcontextprotocol/client';
import type { McpAdapter, ServerInfo } from './adapter.js';
import { AdapterCache } from './cache/adapter-cache.js';
import { cleanServers, cleanTool } from './clean.js';
import { controlOf, withControl } from './control.js';
import { McpUiError } from './errors.js';
import {
  OPERATION_NAMES,
  methodsFor,
  perform,
  subjectOf,
  type OperationName,
  type ParamsOf,
  type Performer,
  type ResultOf,
} from './operations.js';
import { isVisibleTo } from './tool-meta.js';
import { asRecord, asString, filterField, type JsonObject } from './util/json.js';
import { quote } from './util/text.js';
import { warnOnce } from './util/warn.js';
import { matcherFor } from './util/wildcard.js';

const EVERY_SERVER = '*';

export interface ServerPolicy {
  /** Only these tools exist, so an empty list allows none. `*` matches any run of characters. */
  enabledTools?: readonly string[];
  /** Tools to remove, even if `enabledTools` has them. */
  disabledTools?: readonly string[];
  /** Like `enabledTools`, for prompts. */
  enabledPrompts?: readonly string[];
  disabledPrompts?: readonly string[];
}

export interface Policy {
  /** Rules by server id. Those under `*` hold for every server, as well as its own. */
  servers?: Record<string, ServerPolicy>;
  /** `false` turns MCP Apps off, so that every call shows as a plain result. */
  apps?: boolean;
}

/** Applies the policy to one operation. `forward` runs it on the wrapped adapter. */
type Guard<Name extends OperationName> = (
  params: ParamsOf<Name>,
  forward: () => Promise<ResultOf<Name>>,
  signal: AbortSignal | undefined,
) => Promise<ResultOf<Name>>;

/** Every operation needs a guard, so that a new one cannot bypass the policy by accident. */
type Guards = { [Name in OperationName]: Guard<Name> };

/**
 * Wraps an adapter so that what the policy excludes is both hidden and refused.
 * @example withPolicy(adapter, { servers: { shop: { disabledTools: ['delete_*'] } } })
 */
export function withPolicy(adapter: McpAdapter, policy: Policy): McpAdapter {
  const cache = AdapterCache.of(adapter);
  const guards = guardsFor(policy, cache);
  const guarded: Performer = (name, params, options) =>
    guards[name](params, () => perform(adapter, name, params, options), options?.signal);
  const methods = methodsFor(
    guarded,
    OPERATION_NAMES.filter((name) => adapter[name]),
  );
  const restricted: McpAdapter = {
    // A getter, because resolving a relative URL would throw during server rendering.
    get url() {
      return adapter.url;
    },
    async listServers(options) {
      const servers = await adapter.listServers(options);
      warnOfUnknownIds(policy, cleanServers(servers));
      return servers;
    },
    ...methods,
    ...(adapter.subscribe && { subscribe: (listener) => cache.changes.subscribe(listener) }),
  };
  const control = controlOf(adapter);
  return withControl(restricted, control && { ...control, hasPolicy: true }, adapter);
}

/** A mistyped id would leave its server without rules. */
function warnOfUnknownIds({ servers: rules }: Policy, servers: ServerInfo[]): void {
  const known = new Set([EVERY_SERVER, ...servers.map(({ id }) => id)]);
  for (const id of Object.keys(rules ?? {}))
    if (!known.has(id))
      warnOnce(`The policy has rules for ${quote(id)}, but the adapter has no server of that id.`);
}

function guardsFor({ servers, apps = true }: Policy, cache: AdapterCache): Guards {
  const allows = nameFilter(servers ?? {}, 'Tools');
  const allowsPrompt = nameFilter(servers ?? {}, 'Prompts');
  const checkPrompt = (server: string, name: string): void => {
    if (!allowsPrompt(server, name)) throw notAllowed(server, name);
  };
  const checkResource = (uri: string): void => {
    if (!apps && isAppResource(uri))
      throw new McpUiError('tool-not-allowed', "The host's policy has turned MCP Apps off.");
  };
  const withoutApps = <T>(
    result: T,
    field: string & keyof T,
    uriOf: (item: JsonObject) => unknown,
  ): T =>
    apps
      ? result
      : filterField(result, field, (item) => !isAppResource(asString(uriOf(item)) ?? ''));
  return {
    async listTools({ server }, forward) {
      const listed = await forward();
      if (!Array.isArray(listed?.tools)) return listed;
      // With apps off, `callTool` checks visibility against the cached tool list. Drop that copy,
      // so that it is never older than the list returned here.
      if (!apps) cache.list('tools', server).forget();
      const tools = listed.tools
        .flatMap((raw) => cleanTool(raw) ?? [])
        .filter((tool) => allows(server, tool.name));
      const offered = apps ? tools : tools.filter((t) => isVisibleTo('model', t)).map(withoutUi);
      return { ...listed, tools: offered };
    },

    async callTool({ server, name }, forward, signal) {
      let allowed = allows(server, name);
      if (allowed && !apps) {
        const tool = (await cache.list('tools', server).read({ signal })).get(name);
        allowed = tool !== undefined && isVisibleTo('model', tool);
      }
      if (allowed) return withoutApps(await forward(), 'content', embeddedUri);
      throw notAllowed(server, name);
    },

    async readResource({ uri }, forward) {
      checkResource(uri);
      return forward();
    },

    listResources: async (_, forward) =>
      withoutApps(await forward(), 'resources', ({ uri }) => uri),

    listResourceTemplates: async (_, forward) =>
      withoutApps(await forward(), 'resourceTemplates', ({ uriTemplate }) => uriTemplate),

    listPrompts: async ({ server }, forward) =>
      filterField(await forward(), 'prompts', ({ name }) =>
        allowsPrompt(server, asString(name) ?? ''),
      ),

    async getPrompt({ server, name }, forward) {
      checkPrompt(server, name);
      return withoutApps(await forward(), 'messages', ({ content }) => embeddedUri(content));
    },

    async complete({ server, ref }, forward) {
      const subject = subjectOf(ref);
      if ('name' in subject) checkPrompt(server, subject.name);
      else checkResource(subject.uri);
      return forward();
    },
  };
}

const notAllowed = (server: string, name: string): McpUiError =>
  new McpUiError(
    'tool-not-allowed',
    `The host's policy does not allow ${quote(name)} on server ${quote(server)}.`,
  );

function nameFilter(
  servers: Record<string, ServerPolicy>,
  kind: 'Tools' | 'Prompts',
): (server: string, name: string) => boolean {
  const filters = new Map<string, (name: string) => boolean>();
  for (const [id, rule] of Object.entries(servers)) {
    const [enabled, disabled] = [rule[`enabled${kind}`] ?? ['*'], rule[`disabled${kind}`] ?? []];
    for (const list of [enabled, disabled]) {
      if (!Array.isArray(list) || !list.every((name) => typeof name === 'string')) {
        const names = kind === 'Tools' ? 'tool names' : 'prompt names';
        throw new TypeError(`The policy for ${quote(id)} must list ${names} in an array.`);
      }
    }
    const [isEnabled, isDisabled] = [matcherFor(enabled), matcherFor(disabled)];
    filters.set(id, (name) => isEnabled(name) && !isDisabled(name));
  }
  return (server, name) => [EVERY_SERVER, server].every((id) => filters.get(id)?.(name) ?? true);
}

/** Ignores control characters, as a server's URL parser does: `u\ti://` would pass as `ui://`. */
const isAppResource = (uri: string): boolean => /^\s*ui:/i.test(uri.replace(/\p{Cc}/gu, ''));

const embeddedUri = (block: unknown): unknown => asRecord(asRecord(block).resource).uri;

function withoutUi(tool: Tool): Tool {
  if (!tool._meta) return tool;
  const _meta = { ...tool._meta };
  delete _meta.ui;
  delete _meta['ui/resourceUri'];
  return { ...tool, _meta };
}
