export {
  clientAdapter,
  connectAdapter,
  type ClientAdapter,
  type ConnectAdapter,
} from '../mcp/client/adapter.js';
export type { McpClient } from '../mcp/client/client.js';
export type { ConnectOptions, SharingOptions } from '../mcp/client/connect-options.js';
export type { ClientSource } from '../mcp/client/server-link.js';
