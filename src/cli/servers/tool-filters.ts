// Enforces the tool rules that `withPolicy` cannot express, such as "all of these, except one".
import type { McpAdapter } from '../../core/adapter.js';
import { McpUiError } from '../../core/errors.js';
import type { ServerEntry } from '../config/types.js';

/** Hides and refuses excluded tools. The adapter must be a plain object, because it is copied. */
export function withToolFilters(adapter: McpAdapter, servers: ServerEntry[]): McpAdapter {
  const filters = new Map(servers.map(({ id, allowsTool }) => [id, allowsTool]));
  const allows = (server: string, name: string): boolean => filters.get(server)?.(name) ?? true;
  return {
    ...adapter,
    async listTools(params, options) {
      const page = await adapter.listTools(params, options);
      return { ...page, tools: page.tools.filter(({ name }) => allows(params.server, name)) };
    },
    async callTool(params, options) {
      if (allows(params.server, params.name)) return adapter.callTool(params, options);
      throw new McpUiError(
        'tool-not-allowed',
        `The configuration file does not allow "${params.name}" on server "${params.server}".`,
      );
    },
  };
}
