import type { ChangeNotice, McpAdapter } from '../../core/adapter.js';
import { Debouncer } from '../../core/cache/debouncer.js';
import { isListKind, noticeKindOf } from '../../core/cache/list-loader.js';
import { operationOf, type OperationName } from '../../core/operations.js';

type Kind = ChangeNotice['kind'];

const debouncer = (): Debouncer => new Debouncer(() => false);

/**
 * A server's change notifications, with equal ones merged. Each makes every open page list again,
 * so a server that announces a change after every list has to wait longer each time.
 */
export class PacedChanges {
  readonly #adapter: McpAdapter;
  readonly #server: string;
  readonly #byKind = { tools: debouncer(), resources: debouncer(), prompts: debouncer() };

  constructor(adapter: McpAdapter, server: string) {
    this.#adapter = adapter;
    this.#server = server;
  }

  /** Call it when a request ends. A notification just after a list may have been caused by that list. */
  noteRequest(name: OperationName): void {
    const { route } = operationOf(name);
    if (isListKind(route)) this.#byKind[noticeKindOf(route)].noteLoad();
  }

  subscribe(listener: (change: ChangeNotice) => void): () => void {
    const stops = [
      ...Object.entries(this.#byKind).map(([kind, { due }]) =>
        due.subscribe(() => listener({ server: this.#server, kind: kind as Kind })),
      ),
      this.#adapter.subscribe?.(({ kind }) => this.#byKind[kind].schedule(false)),
    ];
    return () => stops.forEach((stop) => stop?.());
  }
}
