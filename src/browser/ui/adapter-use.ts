import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { McpAdapter } from '../../core/adapter.js';
import type { Holder } from '../../core/cache/cached-value.js';
import { controlOf, rootOf, type ConnectionSettings } from '../../core/control.js';
import { onAbort } from '../../core/util/async.js';
import { includeDocument } from '../../mcp/network/page.js';
import { isShared } from './adapter-source.js';

const elementCounts = new WeakMap<McpAdapter, number>();
/** Elements just removed from the DOM. One that is back by the next microtask was only moved. */
const leaving = new Set<AdapterUse>();

/**
 * An element's use of an adapter, while it is in the DOM. The next element may be another user's,
 * so private state ends with the last element that uses it: cached data, and an `mcp-url` session.
 */
export class AdapterUse implements ReactiveController {
  readonly #host: ReactiveControllerHost & Element;
  #use: { adapter: McpAdapter | undefined; controller: AbortController } | undefined;
  #excludeDocument: (() => void) | undefined;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
  }

  /** The cache keeps the element's data until this aborts. A detached element caches nothing. */
  get holder(): Holder {
    return this.#use?.controller.signal ?? AbortSignal.abort();
  }

  /** Starts or continues using an adapter. Call it before any request through that adapter. */
  hold(adapter: McpAdapter | undefined, settings: ConnectionSettings): void {
    AdapterUse.#endLeaving();
    const control = controlOf(adapter);
    control?.configure?.(settings);
    if (this.#use && this.#use.adapter === adapter) return;
    this.#end();
    if (!this.#host.isConnected) return;
    const controller = new AbortController();
    this.#use = { adapter, controller };
    if (!adapter) return;
    const root = rootOf(adapter);
    elementCounts.set(root, (elementCounts.get(root) ?? 0) + 1);
    const unsubscribe = control?.signIn?.changes.subscribe(() => this.#host.requestUpdate());
    onAbort(controller.signal, () => {
      unsubscribe?.();
      const left = elementCounts.get(root)! - 1;
      elementCounts.set(root, left);
      if (!left && isShared(root)) control?.reconnect();
    });
  }

  hostConnected(): void {
    leaving.delete(this);
    const owner = this.#host.ownerDocument;
    if (owner !== document) this.#excludeDocument = includeDocument(owner);
  }

  hostDisconnected(): void {
    this.#excludeDocument?.();
    this.#excludeDocument = undefined;
    leaving.add(this);
    queueMicrotask(AdapterUse.#endLeaving);
  }

  static #endLeaving(): void {
    for (const use of leaving) use.#end();
    leaving.clear();
  }

  #end(): void {
    this.#use?.controller.abort();
    this.#use = undefined;
  }
}
