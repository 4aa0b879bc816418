import { fileURLToPath } from 'node:url';
import type { ServerEntry } from '#cli';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A made-up folder, so that a server learns nothing about the user's files. */
const SAMPLE_ROOT = { uri: 'file:///sample/project', name: 'Sample project' };

/** By default, `gzip-file-as-resource` downloads from any address that it is given. */
const LOCAL_DOWNLOADS = { GZIP_ALLOWED_DOMAINS: '127.0.0.1,localhost' };

const nodeServer = (id: string, args: string[], env: Record<string, string> = {}): ServerEntry => ({
  id,
  target: { type: 'stdio', command: process.execPath, args, env, cwd: ROOT },
  policy: {},
});

const publishedServer = (id: string, flag: string, env?: Record<string, string>): ServerEntry =>
  nodeServer(id, [`node_modules/@modelcontextprotocol/server-${id}/dist/index.js`, flag], env);

export const DEFAULT_SERVERS: ServerEntry[] = [
  {
    ...nodeServer('demo', ['--import', 'tsx', 'demo/server/stdio.ts']),
    offer: { newestProtocol: true },
  },
  {
    ...publishedServer('everything', 'stdio', LOCAL_DOWNLOADS),
    offer: { sampling: true, roots: [SAMPLE_ROOT] },
  },
  // Without --stdio, these three serve HTTP on every network interface.
  publishedServer('budget-allocator', '--stdio'),
  publishedServer('cohort-heatmap', '--stdio'),
  publishedServer('system-monitor', '--stdio'),
];
