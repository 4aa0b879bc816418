// What the backend has seen, kept for the page to fetch.
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { clip } from '../../core/text.js';
import type { LogEntry, LogPage } from './page/wire.js';
import { labelOf, textOf, MAX_ENTRIES, MAX_ENTRY_CHARS } from './page/wire.js';

export class DevLog {
  readonly #entries: LogEntry[] = [];
  /** Tells a page that has outlived its backend from one that is up to date. */
  readonly #id = crypto.randomUUID();
  #count = 0;
  #restarts = 0;

  line(kind: 'stderr' | 'error', source: string, text: string): void {
    this.#add({ kind, source, label: clip(text, MAX_ENTRY_CHARS) });
  }

  message(source: string, message: JSONRPCMessage): void {
    this.#add({ kind: 'protocol', source, label: labelOf(message), detail: textOf(message) });
  }

  noteRestart(): void {
    this.#restarts++;
  }

  since(cursor: string | undefined): LogPage {
    const [id, count] = cursor?.split(':') ?? [];
    const missed = this.#count - (id === this.#id ? Number(count) : 0);
    return {
      entries: missed > 0 ? this.#entries.slice(-missed) : [],
      cursor: `${this.#id}:${this.#count}`,
      run: `${this.#id}:${this.#restarts}`,
    };
  }

  #add(entry: LogEntry): void {
    this.#count++;
    if (this.#entries.push(entry) > MAX_ENTRIES) this.#entries.shift();
  }
}
