// The backend's end of exchanges.js.
import { McpUiError } from 'mcp-web-components';

export const ROUTES = ['servers', 'tools', 'resources', 'resource', 'tool-call', 'events'];

/** All that the released handler reads of a request. */
export async function readRequest(request) {
  const { pathname, searchParams } = new URL(request.url);
  const line = `${request.method} ${pathname}`;
  if (request.method !== 'POST')
    return [line, ...['server', 'cursor', 'uri'].map((key) => searchParams.get(key))];
  const { server, name, arguments: args, caller } = await request.json();
  const isJson = /^application\/json\s*(;|$)/i.test(request.headers.get('content-type'));
  const streams = request.headers.get('accept')?.includes('text/event-stream');
  return [line, isJson, streams, server, name, args ?? {}, caller ?? undefined];
}

const fail = (code, message, rpcCode) => Promise.reject(new McpUiError(code, message, { rpcCode }));
const inputSchema = { type: 'object' };

/** The adapter behind the handler. */
export const backend = {
  listServers: async () => [{ id: 'shop', title: 'The shop' }, { id: 'private' }],
  async listTools({ server, cursor }) {
    if (server !== 'shop') return fail('unknown-tool', 'No such server.');
    if (cursor) return { tools: [{ name: 'pay', inputSchema }] };
    const _meta = { ui: { resourceUri: 'ui://cart' } };
    return { tools: [{ name: 'cart', inputSchema, _meta }], nextCursor: 'a b&c' };
  },
  listResources: async ({ cursor }) =>
    cursor
      ? { resources: [] }
      : { resources: [{ uri: 'ui://cart', name: 'cart' }], nextCursor: '2' },
  async readResource({ uri }) {
    if (uri !== 'ui://cart') return fail('adapter-failed', 'No such resource.', -32002);
    return { contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: '<p>Cart' }] };
  },
  async callTool({ name, arguments: { item } }, { onProgress }) {
    if (name === 'pay') return { content: [], isError: true };
    if (name !== 'cart') return fail('adapter-failed', 'No such tool.', -32602);
    onProgress({ progress: 1, total: 2 });
    return { content: [{ type: 'text', text: `Added\n${item}` }], structuredContent: { items: 1 } };
  },
  subscribe(listener) {
    queueMicrotask(() => {
      listener({ server: 'private', kind: 'tools' });
      listener({ server: 'shop', kind: 'tools' });
      listener({ server: 'shop', kind: 'resources' });
    });
    return () => {};
  },
};
