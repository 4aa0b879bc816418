import { fileURLToPath } from 'node:url';
import type { ServerEntry } from './config.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const node = (id: string, ...args: string[]): ServerEntry => ({
  id,
  target: { type: 'stdio', command: process.execPath, args, env: {}, cwd: ROOT },
  policy: {},
});

const published = (id: string, flag: string): ServerEntry =>
  node(id, `node_modules/@modelcontextprotocol/server-${id}/dist/index.js`, flag);

export const DEFAULT_SERVERS: ServerEntry[] = [
  node('demo', '--import', 'tsx', 'demo/server/stdio.ts'),
  published('everything', 'stdio'),
  // Without --stdio, these three serve HTTP on every interface.
  published('budget-allocator', '--stdio'),
  published('cohort-heatmap', '--stdio'),
  published('system-monitor', '--stdio'),
];
