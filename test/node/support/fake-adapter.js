import { APP_MIME_TYPE } from '../../../src/core/adapter.ts';

export const tool = (name, description, more) => ({
  name,
  description,
  inputSchema: { type: 'object' },
  ...more,
});

/** A model's call to it needs no approval. */
export const harmless = (name, description, more) =>
  tool(name, description, { annotations: { readOnlyHint: true }, ...more });

export const appOnly = (name) =>
  tool(name, 'For the app.', { _meta: { ui: { visibility: ['app'] } } });

export const textOf = (result) => result.content.map(({ text }) => text).join('');

export const appResource = (content, more) => ({
  contents: [{ uri: 'ui://view', mimeType: APP_MIME_TYPE, ...content }],
  ...more,
});

/**
 * An adapter over `servers`, which maps an id to its tools or to a function that lists them.
 * It records what it is asked.
 */
export function fakeAdapter(servers = {}, overrides = {}) {
  const listeners = new Set();
  const adapter = {
    servers,
    listeners,
    lists: [],
    calls: [],
    reads: [],
    listServers: async () => Object.keys(servers).map((id) => ({ id })),
    async listTools(params, options) {
      adapter.lists.push(params.server);
      const tools = servers[params.server];
      return { tools: typeof tools === 'function' ? await tools(options) : tools };
    },
    async callTool(params, options) {
      adapter.calls.push({ ...params, caller: options?.caller });
      return { content: [{ type: 'text', text: `${params.server}/${params.name}` }] };
    },
    async readResource({ server, uri }) {
      adapter.reads.push(`${server} ${uri}`);
      return appResource({ uri, text: `<p>${server}</p>` });
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    notify: (server, kind = 'tools') => listeners.forEach((each) => each({ server, kind })),
  };
  return Object.assign(adapter, overrides);
}
