export { memoryStore, type CallStore, type RecordStore } from './adapters/http/call-store.js';
export { createHandler } from './adapters/http/handler.js';
export type { Action, HandlerOptions } from './adapters/http/options.js';
export { redisStore } from './adapters/http/redis-store.js';
