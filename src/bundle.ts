export * from './index.js';
export { clientAdapter, connectAdapter } from './adapters/client.js';
export { fetchAdapter } from './adapters/fetch.js';
export { McpAppFrame, preloadApp } from './app-frame/index.js';
export { McpToolCatalog } from './tool-catalog/index.js';
