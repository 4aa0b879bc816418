// What the backend of `dev` and its page both know of the log.
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { cutIfTooDeep } from '../../../core/clean.js';
import { clip, oneLine } from '../../../core/util/text.js';

export const MAX_ENTRIES = 500;
export const MAX_ENTRY_CHARS = 4_000;

export interface LogEntry {
  kind: 'stderr' | 'error' | 'protocol';
  time: number;
  source: string;
  label: string;
  detail?: string;
}

export interface ServerState {
  id: string;
  isStarting: boolean;
  /** Changes when the page has to reload this server's lists. */
  version: number;
  /** Why its last start failed. */
  failure: string | undefined;
}

export interface LogPage {
  entries: LogEntry[];
  cursor: string;
  /** An id that changes each time the `dev` command is started. */
  backend: string;
  servers: ServerState[];
}

export function labelOf(message: JSONRPCMessage): string {
  const id = 'id' in message ? ` #${message.id}` : '';
  if (!('method' in message))
    return oneLine(`${'error' in message ? 'error' : 'result'}${id}`, 120);
  const tool = message.method === 'tools/call' && message.params?.name;
  return oneLine(`${message.method}${typeof tool === 'string' ? ` ${tool}` : ''}${id}`, 120);
}

export const textOf = (value: unknown): string =>
  clip(
    typeof value === 'string' ? value : JSON.stringify(cutIfTooDeep(value ?? null), null, 2),
    MAX_ENTRY_CHARS,
  );
