export * from './common.js';
export * from '../tool-form.js';
