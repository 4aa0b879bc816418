export * from './common.js';
export * from '../server-list.js';
