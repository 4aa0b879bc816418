import type { AuthProvider, OAuthClientProvider } from '@modelcontextprotocol/client';
import type { ChangeNotice, ListParams, McpAdapter } from '../core/adapter.js';
import { Emitter } from '../core/emitter.js';
import { McpUiError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { CALL_SILENCE_TIMEOUT_MS } from '../core/limits.js';
import { quote } from '../core/text.js';
import { send } from './sdk-client.js';
import { ServerLink, type ClientSource } from './server-link.js';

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

function adapterOver(clients: Record<string, ClientSource>, reconnect: boolean): ClientAdapter {
  const links = new Map(
    Object.entries(clients).map(([id, source]) => [id, new ServerLink(id, source)]),
  );
  let watching: AbortController | undefined;
  const changes: Emitter<ChangeNotice> = new Emitter(() => {
    const controller = (watching = new AbortController());
    for (const [server, link] of links) {
      link.watch((kind) => changes.emit({ server, kind }), controller.signal, reconnect);
    }
    return () => controller.abort();
  });

  function linkTo(server: string): ServerLink {
    const link = links.get(server);
    if (link) return link;
    throw new McpUiError('unknown-tool', `There is no server ${quote(server)}. Check its id.`);
  }

  const list = async <T>(
    kind: ChangeNotice['kind'],
    { server, cursor }: ListParams,
    signal?: AbortSignal,
  ): Promise<T> =>
    linkTo(server).use(
      async (client) => {
        const capabilities = client.getServerCapabilities();
        if (capabilities && !capabilities[kind]) return { [kind]: [] } as T;
        const params = cursor === undefined ? {} : { cursor };
        return send(client, `${kind}/list`, params, { signal }) as Promise<T>;
      },
      signal,
      true,
    );

  return {
    async listServers(options) {
      options?.signal?.throwIfAborted();
      return [...links].map(([id, { title }]) => (title ? { id, title } : { id }));
    },
    listTools: (params, options) => list('tools', params, options?.signal),
    listResources: (params, options) => list('resources', params, options?.signal),

    readResource: async ({ server, uri }, { signal } = {}) =>
      linkTo(server).use(
        (client) => send(client, 'resources/read', { uri }, { signal }) as Promise<never>,
        signal,
        true,
      ),

    async callTool({ server, name, arguments: args = {} }, { signal, onProgress } = {}) {
      const params: JsonObject = { name, arguments: args };
      const options = {
        signal,
        // Progress is always asked for, since it is what keeps a long call alive.
        onprogress: onProgress ?? ((): void => {}),
        resetTimeoutOnProgress: true,
        timeout: CALL_SILENCE_TIMEOUT_MS,
      };
      return linkTo(server).use(
        (client) => send(client, 'tools/call', params, options) as Promise<never>,
        signal,
        false,
      );
    },

    subscribe: (listener) => changes.subscribe(listener),
    notify: (change) => changes.emit(change),
    async close() {
      watching?.abort();
      await Promise.all([...links.values()].map((link) => link.close()));
    },
  };
}
