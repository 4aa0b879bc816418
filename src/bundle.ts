// Both views need these. Named here, they join the entry and cost no round trip of their own.
import 'lit/directive-helpers.js';
import 'lit/directive.js';
import './ui/theme.js';

export * from './index.js';
export { clientAdapter, connectAdapter } from './adapters/client.js';
export { fetchAdapter } from './adapters/fetch.js';
export { McpAppFrame, preloadApp } from './app-frame/index.js';
export { McpToolCatalog } from './tool-catalog/index.js';
