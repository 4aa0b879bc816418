import { McpAppFrame } from 'mcp-web-components/vue';
import { createApp } from 'vue';

const { toolResult } = window.bench;

createApp(McpAppFrame, { apiUrl: '/api', server: 'main', tool: 'get-time', toolResult }).mount(
  'main',
);
