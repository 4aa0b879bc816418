import type { AuthProvider, OAuthClientProvider } from '@modelcontextprotocol/client';
import type { ChangeNotice, McpAdapter } from '../core/adapter.js';
import { Emitter } from '../core/emitter.js';
import { toUiError } from '../core/errors.js';
import type { ClientPool } from './client-pool.js';
import type { ClientSource } from './server-link.js';

export type { McpClient } from './sdk-client.js';
export type { ClientSource };

export interface ClientAdapter extends Required<Omit<McpAdapter, 'url'>> {
  readonly url?: string;
  /** Passes on a change that the page's own notification handler received. */
  notify(change: ChangeNotice): void;
  /** Closes the connections that the adapter opened. The page's own clients stay open. */
  close(): Promise<void>;
}

export interface ConnectOptions {
  /** The server's id. Defaults to the URL's host. */
  id?: string;
  headers?: HeadersInit;
  authProvider?: AuthProvider | OAuthClientProvider;
}

/** An adapter over SDK clients, v1 or v2, by server id. */
export const clientAdapter = (clients: Record<string, ClientSource>): ClientAdapter =>
  adapterOver(clients, false);

/** An adapter over one Streamable HTTP endpoint. It connects on first use. */
export function connectAdapter(url: string | URL, options: ConnectOptions = {}): ClientAdapter {
  // A relative URL has no host during server rendering, where the adapter is made but not used.
  const page = globalThis.document?.baseURI ?? globalThis.location?.href ?? 'http://localhost';
  const endpoint = new URL(url, page);
  const connect: ClientSource = async () =>
    (await import('./streamable-http.js')).connect(endpoint, options);
  return { ...adapterOver({ [options.id ?? endpoint.host]: connect }, true), url: endpoint.href };
}

/** Loads the pool on first use, so that a page with another adapter never pays for its code. */
function adapterOver(clients: Record<string, ClientSource>, reconnect: boolean): ClientAdapter {
  let pool: ClientPool | undefined;
  let watching: AbortController | undefined;
  const watch = (): void => watching && pool?.watch(notify, watching.signal, reconnect);
  const notify = (change: ChangeNotice): void => changes.emit(change);
  const changes = new Emitter<ChangeNotice>(() => {
    watching = new AbortController();
    watch();
    // The same failure shows on the next request, which also loads again.
    load().catch(() => {});
    return unwatch;
  });

  function unwatch(): void {
    watching?.abort();
    watching = undefined;
  }

  async function load(): Promise<ClientPool> {
    if (pool) return pool;
    const { ClientPool } = await import('./client-pool.js').catch((error: unknown) => {
      throw toUiError(error);
    });
    if (!pool) {
      pool = new ClientPool(clients);
      watch();
    }
    return pool;
  }

  return {
    listServers: async (options) => (await load()).servers(options),
    listTools: async (params, options) => (await load()).list('tools', params, options),
    listResources: async (params, options) => (await load()).list('resources', params, options),
    readResource: async (params, options) => (await load()).read(params, options),
    callTool: async (params, options) => (await load()).call(params, options),
    subscribe: (listener) => changes.subscribe(listener),
    notify,
    async close() {
      unwatch();
      // A request that is still waiting for the pool would connect after an earlier close.
      await (await load()).close();
    },
  };
}
