import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { McpAdapter } from '../../core/adapter.js';
import { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import { adapterOf, type AdapterSource } from '../ui/adapter-source.js';

/** Makes a `ToolCatalog` for an element, and keeps it open while the element is in the page. */
export class CatalogSource implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  readonly #own = new WeakMap<McpAdapter, ToolCatalog>();
  #followed: ToolCatalog | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  /** The same catalog for the same adapter. It loads nothing until it is followed. */
  catalogFor(element: AdapterSource): ToolCatalog | undefined {
    const adapter = adapterOf(element);
    if (adapter && !this.#own.has(adapter)) this.#own.set(adapter, new ToolCatalog(adapter));
    return adapter && this.#own.get(adapter);
  }

  /** Loads a catalog, and closes the last one unless it came from the `catalog` property. */
  follow(catalog: ToolCatalog | undefined): void {
    const before = this.#followed;
    if (catalog === before) return;
    this.#followed = catalog;
    if (before && this.#isOwn(before)) before.close();
    if (catalog && (this.#isOwn(catalog) || !catalog.loaded)) void catalog.refresh();
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    this.follow(undefined);
  }

  #isOwn(catalog: ToolCatalog): boolean {
    return this.#own.get(catalog.adapter) === catalog;
  }
}
