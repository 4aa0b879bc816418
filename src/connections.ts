export { createConnections, type Connections } from './connections/connections.js';
export { fileStore } from './connections/file-store.js';
export type { ConnectionsOptions, OfferedServer } from './connections/options.js';
export type {
  NewServer,
  ServerChange,
  ServerRecord,
  UserServers,
} from './connections/user-servers.js';
