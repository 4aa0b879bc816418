export * from './common.js';
export * from '../app-frame.js';
