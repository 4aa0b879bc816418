export * from '../index.js';
export * from '../client.js';
export * from '../fetch.js';
export { snapshotAdapter } from '../snapshot.js';
export * from './mcp-app-frame.js';
export * from './mcp-server-list.js';
export * from './mcp-tool-catalog.js';
export * from './mcp-tool-form.js';
