export * from './common.js';
export * from '../tool-catalog/index.js';
