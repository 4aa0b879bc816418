// The one file with code of the MCP client SDK. It is loaded on first use.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { KIT_INFO, UI_CAPABILITIES } from '../core/adapter.js';
import type { ConnectOptions } from './client.js';

export async function connect(
  url: URL,
  { headers, authProvider }: ConnectOptions,
): Promise<Client> {
  const client = new Client(KIT_INFO, {
    capabilities: UI_CAPABILITIES,
    versionNegotiation: { mode: 'auto' },
  });
  await client.connect(
    new StreamableHTTPClientTransport(url, { authProvider, requestInit: { headers } }),
  );
  return client;
}
