export * from './common.js';
export * from '../tool-form/index.js';
