export {
  memoryStore,
  type CallStore,
  type RecordStore,
  type SharedStoreOptions,
} from '../core/store/call-store.js';
export { createHandler } from '../server/handler/handler.js';
export type { Action, HandlerOptions } from '../server/handler/options.js';
export { postgresStore } from '../server/stores/postgres-store.js';
export { redisStore } from '../server/stores/redis-store.js';
