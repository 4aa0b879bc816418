import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLIENT_CAPABILITIES } from 'mcp-web-components';
import { clientAdapter } from 'mcp-web-components/client';
import { createHandler } from 'mcp-web-components/server';

// It connects on first use, because `next build` also imports this file.
async function budget() {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: CLIENT_CAPABILITIES });
  const args = [
    'node_modules/@modelcontextprotocol/server-budget-allocator/dist/index.js',
    '--stdio',
  ];
  await client.connect(new StdioClientTransport({ command: 'node', args }));
  return client;
}

const handler = createHandler({ adapter: clientAdapter({ budget }), authorize: () => true });

export { handler as GET, handler as POST, handler as OPTIONS };
