import type { ReactiveControllerHost } from 'lit';
import type { CompleteParams, McpAdapter } from '../../../core/adapter.js';
import { LIST_TIMEOUT_MS } from '../../../core/limits.js';
import { perform } from '../../../core/operations.js';
import { pause, withTimeout } from '../../../core/util/async.js';
import { asRecord, stringsIn, type JsonObject } from '../../../core/util/json.js';
import type { Suggester } from '../../ui/form/controls.js';

const TYPING_PAUSE_MS = 150;
/** The most values that MCP allows in one `completion/complete` result. */
const MAX_VALUES = 100;

/** A server's suggestions for the field that the user is in. */
export class Completions implements Suggester {
  readonly #host: ReactiveControllerHost;
  readonly #adapter: McpAdapter;
  readonly #subject: Pick<CompleteParams, 'server' | 'ref'>;
  readonly #typed: () => JsonObject | undefined;
  #request: AbortController | undefined;
  #offered: { name: string; values: string[] } | undefined;

  /** `typed` gives the form's other values, on which a suggestion may depend. */
  constructor(
    host: ReactiveControllerHost,
    adapter: McpAdapter,
    subject: Pick<CompleteParams, 'server' | 'ref'>,
    typed: () => JsonObject | undefined,
  ) {
    this.#host = host;
    this.#adapter = adapter;
    this.#subject = subject;
    this.#typed = typed;
  }

  valuesFor(name: string): readonly string[] {
    return this.#offered?.name === name ? this.#offered.values : [];
  }

  async ask(name: string, value: string): Promise<void> {
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    await pause(TYPING_PAUSE_MS, signal);
    const others = Object.entries(this.#typed() ?? {}).filter(
      (entry): entry is [string, string] =>
        entry[0] !== name && typeof entry[1] === 'string' && entry[1] !== '',
    );
    const context = { arguments: Object.fromEntries(others) };
    const params = { ...this.#subject, argument: { name, value }, context };
    // Ignore a failure: suggestions are optional, and submitting reports a server that is down.
    const result = await withTimeout(LIST_TIMEOUT_MS, 'The server', signal, (deadline) =>
      perform(this.#adapter, 'complete', params, { signal: deadline }),
    ).catch(() => undefined);
    if (signal.aborted) return;
    const values = stringsIn(asRecord(result?.completion).values).slice(0, MAX_VALUES);
    this.#offered = { name, values };
    this.#host.requestUpdate();
  }
}
