export {
  clientAdapter,
  connectAdapter,
  type ClientAdapter,
  type ConnectAdapter,
} from './adapters/sdk/adapter.js';
export type { McpClient } from './adapters/sdk/client.js';
export type { ConnectOptions, SharingOptions } from './adapters/sdk/connect-options.js';
export type { ClientSource } from './adapters/sdk/server-link.js';
