import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { McpAdapter } from '../../core/adapter.js';
import type { Holder } from '../../core/cache/cached-value.js';
import { controlOf, rootOf, type ConnectionSettings } from '../../core/control.js';
import { onAbort } from '../../core/util/async.js';
import { includeDocument } from '../../mcp/network/page.js';
import { isShared } from './adapter-source.js';

const elementCounts = new WeakMap<McpAdapter, number>();
/** Elements that have left the page in this task. One that comes back was only moved. */
const leaving = new Set<AdapterUse>();

/**
 * An element's use of an adapter, for as long as it is in the page. The next element may be another
 * user's, so what was private to this one ends with it: cached data, and an `mcp-url` session.
 */
export class AdapterUse implements ReactiveController {
  readonly #host: ReactiveControllerHost & Element;
  #use: { adapter: McpAdapter | undefined; controller: AbortController } | undefined;
  #excludeDocument: (() => void) | undefined;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
  }

  /** Keeps what the element loads in the cache. One that is in no page, and is asked to call, keeps nothing. */
  get holder(): Holder {
    return this.#use?.controller.signal ?? AbortSignal.abort();
  }

  /** Begins or goes on using an adapter. Call it before anything is read through that adapter. */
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
