import type { Tool } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../../core/adapter.js';
import { AdapterCache } from '../../core/cache/adapter-cache.js';
import type { ToolMap } from '../../core/cache/list-loader.js';
import { Observer, type Outcome } from '../../core/cache/observer.js';
import { findTarget, unknownTool } from '../../core/call/target.js';
import { isRefusal, toUiError, type McpUiError } from '../../core/errors.js';
import { LIST_TIMEOUT_MS } from '../../core/limits.js';
import { onAbort } from '../../core/util/async.js';
import { quote } from '../../core/util/text.js';
import { errorEvent } from '../ui/events.js';
import type { UserHost } from '../ui/user-state.js';

export interface ToolAddress {
  adapter: McpAdapter;
  server: string | undefined;
  tool: string;
}

/** One tool's definition, kept current from `open` until `close`. */
export class ToolLookup {
  tool: Tool | undefined;
  error: McpUiError | undefined;

  readonly #host: UserHost;
  readonly #address: ToolAddress;
  #open: { controller: AbortController; loaded: Promise<void> } | undefined;

  constructor(host: UserHost, address: ToolAddress) {
    this.#host = host;
    this.#address = address;
  }

  /** Resolves when the first load has ended. */
  open(maxAgeMs?: number): Promise<void> {
    if (!this.#open) {
      const controller = new AbortController();
      this.#open = { controller, loaded: this.#observe(controller.signal, maxAgeMs) };
    }
    return this.#open.loaded;
  }

  close(): void {
    this.#open?.controller.abort();
    this.#open = undefined;
  }

  reload(): void {
    if (!this.#open) return;
    this.close();
    this.error = undefined;
    void this.open(0);
    this.#host.requestUpdate();
  }

  async #observe(signal: AbortSignal, maxAgeMs: number | undefined): Promise<void> {
    const { adapter, server: named } = this.#address;
    const cache = AdapterCache.of(adapter);
    try {
      const { server } = await findTarget(adapter, { server: named }, { signal, holder: signal });
      signal.throwIfAborted();
      const observer = new Observer(cache.list('tools', server), {
        subject: `Server ${quote(server)}`,
        timeoutMs: LIST_TIMEOUT_MS,
        onOutcome: (outcome) => this.#apply(outcome, server),
      });
      // The cache hears `list_changed` notifications only while it has a subscriber.
      const stopListening = cache.changes.keepRunning();
      onAbort(signal, stopListening);
      onAbort(signal, () => observer.stop());
      await observer.read(maxAgeMs);
    } catch (error) {
      if (!signal.aborted) this.#show(undefined, toUiError(error));
    }
  }

  #apply({ value, error }: Outcome<ToolMap>, server: string): void {
    // A server that is down for a moment must not take the form away from someone who is typing.
    if (error && this.tool && !isRefusal(error)) return;
    const name = this.#address.tool;
    const tool = value?.get(name);
    this.#show(tool, tool ? undefined : (error ?? unknownTool(server, name)));
  }

  #show(tool: Tool | undefined, error: McpUiError | undefined): void {
    const isNew = error && error.message !== this.error?.message;
    [this.tool, this.error] = [tool, error];
    this.#host.requestUpdate();
    if (isNew) this.#host.dispatchEvent(errorEvent(error));
  }
}
