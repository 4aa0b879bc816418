import { McpAppFrame } from 'mcp-web-components/react';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const { toolResult } = window.bench;

createRoot(document.querySelector('main')).render(
  createElement(McpAppFrame, { apiUrl: '/api', server: 'main', tool: 'get-time', toolResult }),
);
