import type { ReactiveController } from 'lit';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { CatalogTool } from '../core/catalog/types.js';
import { toUiError, type McpUiError } from '../core/errors.js';
import type { McpToolCatalog } from './element.js';
import { McpSelectEvent } from './events.js';

export const keyOf = ({ server, name }: CatalogTool): string => JSON.stringify([server, name]);

/** `server/name` outlasts an alias, which changes when another server brings the same name. */
function nameOf({ server, name, alias }: CatalogTool): string {
  const joined = `${server}/${name}`;
  return server && /^[^\s@/][^/]*\/[^/]*[^\s/]$/.test(joined) ? joined : alias;
}

function readHash(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return '';
  }
}

/** Which tool is open: what `selected` resolves to, kept in step with the URL if the page opts in. */
export class Selection implements ReactiveController {
  tool: CatalogTool | undefined;
  error: McpUiError | undefined;

  readonly #host: McpToolCatalog;
  #resolved: { name?: string; tools?: readonly CatalogTool[] } = {};
  #linking = false;
  /** A hash that may name a tool of a server that is still loading. */
  #pendingHash = '';
  #written: string | undefined;
  readonly #onHashChange = (): void => {
    this.#pendingHash = readHash();
    this.#host.requestUpdate();
  };

  constructor(host: McpToolCatalog) {
    this.#host = host;
    host.addController(this);
  }

  /** The person's choice. */
  choose(tool: CatalogTool): void {
    const selected = nameOf(tool);
    if (tool === this.tool) return;
    this.#resolved = { name: selected, tools: this.#host.catalog?.tools };
    [this.tool, this.error, this.#pendingHash] = [tool, undefined, ''];
    this.#host.selected = selected;
    this.#host.dispatchEvent(new McpSelectEvent(tool, selected));
  }

  update(catalog: ToolCatalog | undefined): void {
    this.#link(!!this.#host.deepLink && this.#host.isConnected);
    const loading = !catalog?.loaded || catalog.servers.some(({ status }) => status === 'loading');
    if (this.#pendingHash) {
      // A hash that names no tool is the page's own, and is left alone.
      const linked = catalog?.tools.find((tool) => nameOf(tool) === this.#pendingHash);
      if (linked) this.choose(linked);
      else if (!loading) this.#pendingHash = '';
    }
    const name = this.#host.selected || undefined;
    if (name === this.#resolved.name && catalog?.tools === this.#resolved.tools) return;
    const before = name === this.#resolved.name ? this.error : undefined;
    this.#resolved = { name, tools: catalog?.tools };
    this.tool = this.error = undefined;
    try {
      if (name) this.tool = catalog?.resolve(name);
    } catch (cause) {
      const error = toUiError(cause);
      if (!loading) this.error = error.message === before?.message ? before : error;
    }
  }

  hostUpdated(): void {
    const name = this.tool && nameOf(this.tool);
    if (!this.#linking || this.#pendingHash || name === this.#written) return;
    const hash = name?.replace(/[^/]+/gu, (part) =>
      encodeURIComponent(part.replace(/\p{Cs}/gu, '')),
    );
    if (name || readHash() === this.#written) {
      const url = new URL(location.href);
      url.hash = hash ?? '';
      history.replaceState(history.state, '', url);
    }
    this.#written = name;
  }

  hostDisconnected(): void {
    this.#link(false);
  }

  #link(on: boolean): void {
    if (on === this.#linking) return;
    this.#linking = on;
    this.#pendingHash = on ? readHash() : '';
    if (on) addEventListener('hashchange', this.#onHashChange);
    else removeEventListener('hashchange', this.#onHashChange);
  }
}
