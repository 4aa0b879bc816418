import type { ReactiveController } from 'lit';
import { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { McpUiError } from '../core/errors.js';
import { adapterOf } from '../ui/adapter-source.js';
import { McpErrorEvent } from '../ui/events.js';
import type { McpToolCatalog } from './element.js';

/** Finds or makes the element's `ToolCatalog`, and follows it while the element is in the page. */
export class CatalogSource implements ReactiveController {
  readonly #host: McpToolCatalog;
  readonly #reported = new WeakSet<McpUiError>();
  #own: ToolCatalog | undefined;
  #followed: { catalog: ToolCatalog; unsubscribe: () => void } | undefined;
  /** The page's catalog, which the element loads if need be but never closes. */
  given: ToolCatalog | undefined;

  constructor(host: McpToolCatalog) {
    this.#host = host;
    host.addController(this);
  }

  get catalog(): ToolCatalog | undefined {
    if (this.given) return this.given;
    const adapter = adapterOf(this.#host);
    if (adapter !== this.#own?.adapter) {
      this.#own?.close();
      this.#own = adapter && new ToolCatalog(adapter);
    }
    return this.#own;
  }

  /** Fires `mcp-error` once for each error, however often it is drawn. */
  report(error: McpUiError | undefined): void {
    if (!error || this.#reported.has(error)) return;
    this.#reported.add(error);
    this.#host.dispatchEvent(new McpErrorEvent(error));
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdate(): void {
    const catalog = this.#host.isConnected ? this.catalog : undefined;
    if (catalog === this.#followed?.catalog) return;
    this.hostDisconnected();
    if (!catalog) return;
    this.#followed = { catalog, unsubscribe: catalog.subscribe(() => this.#host.requestUpdate()) };
    if (catalog === this.#own || !catalog.loaded) void catalog.refresh();
  }

  hostUpdated(): void {
    const catalog = this.#followed?.catalog;
    this.report(catalog?.error);
    for (const { error } of catalog?.servers ?? []) this.report(error);
  }

  hostDisconnected(): void {
    this.#followed?.unsubscribe();
    this.#followed = undefined;
    this.#own?.close();
  }
}
