export {
  memoryStore,
  type CallStore,
  type RecordStore,
  type SharedStoreOptions,
} from './adapters/http/call-store.js';
export { createHandler } from './adapters/http/handler.js';
export type { Action, HandlerOptions } from './adapters/http/options.js';
export { postgresStore } from './adapters/http/postgres-store.js';
export { redisStore } from './adapters/http/redis-store.js';
