export { createConnections, type Connections } from '../server/connections/connections.js';
export { fileStore } from '../server/stores/file-store.js';
export type { ConnectionsOptions, OfferedServer } from '../server/connections/options.js';
export type {
  NewServer,
  ServerChange,
  ServerRecord,
  UserServers,
} from '../server/connections/user-servers.js';
