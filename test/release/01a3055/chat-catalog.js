// The catalog of the chat in chat-parts.json. Each row there has a `part` that `toTools` of 01a3055
// wrote through `streamText`, the `props` that its `frameProps` gave, and what it made `forModel`.
import { setImmediate as nextTask } from 'node:timers/promises';
import { McpUiError, ToolCatalog } from 'mcp-web-components';

const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
const text = (value) => ({ type: 'text', text: value });

const TOOLS = [
  tool('cart', { _meta: { ui: { resourceUri: 'ui://cart' } } }),
  tool('photo'),
  tool('stock'),
  tool('track'),
  tool('empty_cart', { annotations: { destructiveHint: true } }),
];

const RESULTS = {
  cart: { content: [text('Added')], structuredContent: { items: 1 }, _meta: { key: 'PRIVATE' } },
  photo: { content: [text('A cup'), { type: 'image', mimeType: 'image/png', data: 'AAAA' }] },
  stock: { content: [text('Sold out')], isError: true },
  empty_cart: { content: [text('Emptied')] },
};

/** `calls` holds the params of each call that has reached the server. */
export async function chatCatalog() {
  const calls = [];
  const adapter = {
    listServers: async () => [{ id: 'shop' }],
    listTools: async () => ({ tools: TOOLS }),
    async callTool(params, { onProgress }) {
      calls.push(params);
      await nextTask();
      onProgress({ progress: 1, total: 2, message: 'Half' });
      await nextTask();
      if (params.name in RESULTS) return RESULTS[params.name];
      throw new McpUiError('adapter-failed', 'The courier is down.');
    },
  };
  const catalog = new ToolCatalog(adapter, { builtins: [{ name: 'now', execute: () => 'noon' }] });
  await catalog.refresh();
  return { catalog, calls };
}
