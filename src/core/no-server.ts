import type { McpAdapter } from './adapter.js';
import { McpUiError } from './errors.js';

const refuse = (): Promise<never> =>
  Promise.reject(new McpUiError('unknown-tool', 'This frame has no server.'));

/** The adapter of an element that was given none, such as a frame that only shows a result. */
export const NO_SERVER: McpAdapter = {
  listServers: refuse,
  listTools: refuse,
  callTool: refuse,
  readResource: refuse,
};
