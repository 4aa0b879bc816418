import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { UI_CAPABILITIES } from 'mcp-web-components';
import type { ServerEntry } from './config.ts';
import { stdioTransport } from './process-group.ts';

function transportFor({ id, target }: ServerEntry): Transport {
  if (target.type === 'stdio') return stdioTransport(id, target);
  const Http = target.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Http(new URL(target.url), { requestInit: { headers: target.headers } });
}

export async function connect(server: ServerEntry): Promise<Client> {
  const client = new Client(
    { name: 'mcp-web-components-demo', version: '1.0.0' },
    {
      // Servers may hide their UI tools from a client that does not declare this.
      capabilities: UI_CAPABILITIES,
      ...(server.target.type === 'http' && { versionNegotiation: { mode: 'auto' } }),
    },
  );
  const transport = transportFor(server);
  try {
    await client.connect(transport);
    return client;
  } catch (error) {
    await transport.close();
    throw error;
  }
}
