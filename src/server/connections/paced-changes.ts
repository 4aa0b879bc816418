import type { ChangeNotice, McpAdapter } from '../../core/adapter.js';
import { Debouncer } from '../../core/cache/debouncer.js';
import { isListKind, noticeKindOf } from '../../core/cache/list-loader.js';
import { operationOf, type OperationName } from '../../core/operations.js';

type Kind = ChangeNotice['kind'];

const debouncer = (): Debouncer => new Debouncer(() => false);

/**
 * Debounces a server's change notifications. Each makes every open page reload the list, so if a
 * server announces a change after every list request, the delay grows each time.
 */
export class PacedChanges {
  readonly #adapter: McpAdapter;
  readonly #server: string;
  readonly #byKind = { tools: debouncer(), resources: debouncer(), prompts: debouncer() };

  constructor(adapter: McpAdapter, server: string) {
    this.#adapter = adapter;
    this.#server = server;
  }

  /** Call it when a request ends, to detect notifications that a list request itself causes. */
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
