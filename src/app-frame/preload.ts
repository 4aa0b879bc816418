import type { McpAdapter } from '../core/adapter.js';
import { loadPart } from '../ui/lazy.js';
import type { TargetName } from './target.js';

/** Warms the HTML of a tool's app and the code that runs it. It never calls the tool. */
export const preloadApp = async (adapter: McpAdapter, name: TargetName): Promise<void> =>
  (await loadPart(import('./view.js'))).preload(adapter, name);
