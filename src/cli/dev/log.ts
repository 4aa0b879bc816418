// The servers' output, errors and protocol messages, kept for the `dev` page to poll.
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { clip } from '../../core/util/text.js';
import type { LogEntry, LogPage } from './page/wire.js';
import { labelOf, textOf, MAX_ENTRIES, MAX_ENTRY_CHARS } from './page/wire.js';

export class DevLog {
  readonly #entries: LogEntry[] = [];
  /** Part of each cursor, so that a tab from an earlier run of `dev` gets the whole log. */
  readonly #id = crypto.randomUUID();
  #count = 0;

  line(kind: 'stderr' | 'error', source: string, text: string): void {
    this.#add({ kind, source, label: clip(text, MAX_ENTRY_CHARS) });
  }

  message(source: string, message: JSONRPCMessage): void {
    this.#add({ kind: 'protocol', source, label: labelOf(message), detail: textOf(message) });
  }

  since(cursor: string | undefined): Omit<LogPage, 'servers'> {
    const [id, count] = cursor?.split(':') ?? [];
    const missed = this.#count - (id === this.#id ? Number(count) : 0);
    return {
      entries: missed > 0 ? this.#entries.slice(-missed) : [],
      cursor: `${this.#id}:${this.#count}`,
      backend: this.#id,
    };
  }

  #add(entry: Omit<LogEntry, 'time'>): void {
    this.#count++;
    if (this.#entries.push({ ...entry, time: Date.now() }) > MAX_ENTRIES) this.#entries.shift();
  }
}
