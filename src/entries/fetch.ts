export { fetchAdapter, type FetchAdapterOptions } from '../browser/fetch/fetch-adapter.js';
