import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { UI_CAPABILITIES } from 'mcp-web-components';

const PACKAGES = join(import.meta.dirname, '../../node_modules/@modelcontextprotocol');

/** Connects to one of the published example servers. Without `--stdio` it would listen on every interface. */
export const publishedServer = (name) => async () => {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: UI_CAPABILITIES });
  const args = [join(PACKAGES, `server-${name}/dist/index.js`), '--stdio'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }),
  );
  return client;
};
