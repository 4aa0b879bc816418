// The same work as `mcp-url`: the page connects to the server, and looks the tool's app up there.
import { AppRenderer } from '@mcp-ui/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const { relay, toolResult } = window.bench;
const client = new Client({ name: 'peer', version: '1' });
await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', location.href)));

createRoot(document.querySelector('main')).render(
  createElement(AppRenderer, {
    client,
    toolName: 'get-time',
    sandbox: { url: new URL(relay) },
    toolInput: {},
    toolResult,
  }),
);
