import { AppRenderer } from '@mcp-ui/client';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const { relay, uri, toolResult } = window.bench;

createRoot(document.querySelector('main')).render(
  createElement(AppRenderer, {
    toolName: 'get-time',
    toolResourceUri: uri,
    sandbox: { url: new URL(relay) },
    toolInput: {},
    toolResult,
    onReadResource: async () => (await fetch(`/api/resource?server=main&uri=${uri}`)).json(),
  }),
);
