import type { Tool } from '@modelcontextprotocol/client';
import type { McpAdapter } from './adapter.js';
import { cleanTool } from './clean.js';
import { Directory } from './directory.js';
import { McpUiError } from './errors.js';
import { asRecord } from './json.js';
import { quote } from './text.js';
import { isVisibleTo } from './tool-meta.js';

export interface ServerPolicy {
  /** When not empty, only these tools exist. `*` matches any run of characters. */
  enabledTools?: readonly string[];
  /** Tools to remove. Ignored when `enabledTools` is not empty. */
  disabledTools?: readonly string[];
}

export interface Policy {
  servers?: Record<string, ServerPolicy>;
  /** `false` turns MCP Apps off, so that every call shows as a plain result. */
  apps?: boolean;
}

/** Wraps an adapter so that what the policy excludes is both hidden and refused. */
export function withPolicy(adapter: McpAdapter, { servers, apps = true }: Policy): McpAdapter {
  const rules = new Map(Object.entries(servers ?? {}));
  for (const [id, rule] of rules) {
    for (const list of [rule.enabledTools, rule.disabledTools]) {
      if (list != null && !(Array.isArray(list) && list.every((n) => typeof n === 'string'))) {
        throw new TypeError(`The policy for ${quote(id)} must list tool names in an array.`);
      }
    }
  }
  const directory = Directory.of(adapter);

  const allows = (server: string, name: string): boolean => {
    const { enabledTools, disabledTools } = rules.get(server) ?? {};
    const matches = (pattern: string): boolean => matchesWildcard(pattern, name);
    return enabledTools?.length ? enabledTools.some(matches) : !disabledTools?.some(matches);
  };

  const guarded: McpAdapter = {
    // A relative URL cannot be resolved during server rendering, so it is read only on need.
    get url() {
      return adapter.url;
    },
    listServers: (options) => adapter.listServers(options),

    async listTools(params, options) {
      const page = await adapter.listTools(params, options);
      if (!Array.isArray(page?.tools)) return page;
      // What this list hides must be refused too, so the list behind refusals may not be older.
      if (!apps) directory.forgetTools(params.server);
      const tools = page.tools
        .flatMap((raw) => cleanTool(raw) ?? [])
        .filter((tool) => allows(params.server, tool.name));
      const offered = apps ? tools : tools.filter((t) => isVisibleTo('model', t)).map(withoutUi);
      return { ...page, tools: offered };
    },

    async callTool(params, options) {
      const { server, name } = params;
      let allowed = allows(server, name);
      if (allowed && !apps) {
        const tool = (await directory.tools(server, { signal: options?.signal })).get(name);
        allowed = tool !== undefined && isVisibleTo('model', tool);
      }
      if (!allowed) {
        throw new McpUiError(
          'tool-not-allowed',
          `The host's policy does not allow ${quote(name)} on server ${quote(server)}.`,
        );
      }
      return adapter.callTool(params, options);
    },

    async readResource(params, options) {
      if (!apps && isAppResource(params.uri)) {
        throw new McpUiError('tool-not-allowed', "The host's policy has turned MCP Apps off.");
      }
      return adapter.readResource(params, options);
    },
  };

  const listResources = adapter.listResources?.bind(adapter);
  if (listResources) {
    guarded.listResources = async (params, options) => {
      const page = await listResources(params, options);
      if (apps || !Array.isArray(page?.resources)) return page;
      const resources = page.resources.filter((item) => !isAppResource(String(asRecord(item).uri)));
      return { ...page, resources };
    };
  }
  if (adapter.subscribe) guarded.subscribe = (listener) => directory.changes.subscribe(listener);
  return guarded;
}

/** Servers parse URIs, which drops the controls that could disguise a scheme. */
const isAppResource = (uri: string): boolean => /^\s*ui:/i.test(uri.replace(/\p{Cc}/gu, ''));

function withoutUi(tool: Tool): Tool {
  if (!tool._meta) return tool;
  const _meta = { ...tool._meta };
  delete _meta.ui;
  delete _meta['ui/resourceUri'];
  return { ...tool, _meta };
}

/** No regular expression, whose backtracking a long name could exploit. */
function matchesWildcard(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    position = name.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return name.length - last.length >= position && name.endsWith(last);
}
