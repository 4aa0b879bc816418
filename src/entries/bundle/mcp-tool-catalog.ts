export * from './common.js';
export * from '../tool-catalog.js';
