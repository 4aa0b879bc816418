// What the module bundle exports, taken from the package's library entries.
export * from 'mcp-web-components';
export * from 'mcp-web-components/client';
export * from 'mcp-web-components/fetch';
export * from 'mcp-web-components/app-frame';
export * from 'mcp-web-components/tool-catalog';
export * from 'mcp-web-components/tool-form';
export * from 'mcp-web-components/server-list';
