import type { CallToolResult, ReadResourceResult } from '@modelcontextprotocol/client';
import type {
  CallOptions,
  CallParams,
  ChangeNotice,
  ListParams,
  ReadParams,
  RequestOptions,
  ServerInfo,
} from '../core/adapter.js';
import { McpUiError } from '../core/errors.js';
import { CALL_SILENCE_TIMEOUT_MS } from '../core/limits.js';
import { quote } from '../core/text.js';
import { send } from './sdk-client.js';
import { ServerLink, type ClientSource } from './server-link.js';

/** Turns an adapter's operations into MCP requests to the right server. */
export class ClientPool {
  readonly #links = new Map<string, ServerLink>();

  constructor(clients: Record<string, ClientSource>) {
    for (const [id, source] of Object.entries(clients)) {
      this.#links.set(id, new ServerLink(id, source));
    }
  }

  servers({ signal }: RequestOptions = {}): ServerInfo[] {
    signal?.throwIfAborted();
    return [...this.#links].map(([id, { title }]) => (title ? { id, title } : { id }));
  }

  list<T>(
    kind: ChangeNotice['kind'],
    { server, cursor }: ListParams,
    { signal }: RequestOptions = {},
  ): Promise<T> {
    return this.#linkTo(server).use(
      async (client) => {
        const capabilities = client.getServerCapabilities();
        if (capabilities && !capabilities[kind]) return { [kind]: [] } as T;
        const params = cursor === undefined ? {} : { cursor };
        return send<T>(client, `${kind}/list`, params, { signal });
      },
      signal,
      true,
    );
  }

  read({ server, uri }: ReadParams, { signal }: RequestOptions = {}): Promise<ReadResourceResult> {
    return this.#linkTo(server).use(
      (client) => send(client, 'resources/read', { uri }, { signal }),
      signal,
      true,
    );
  }

  call(
    { server, name, arguments: args = {} }: CallParams,
    { signal, onProgress }: CallOptions = {},
  ): Promise<CallToolResult> {
    const options = {
      signal,
      // Progress is always asked for, since it is what keeps a long call alive.
      onprogress: onProgress ?? ((): void => {}),
      resetTimeoutOnProgress: true,
      timeout: CALL_SILENCE_TIMEOUT_MS,
    };
    return this.#linkTo(server).use(
      (client) => send(client, 'tools/call', { name, arguments: args }, options),
      signal,
      false,
    );
  }

  watch(listener: (change: ChangeNotice) => void, signal: AbortSignal, reconnect: boolean): void {
    for (const [server, link] of this.#links) {
      link.watch((kind) => listener({ server, kind }), signal, reconnect);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#links.values()].map((link) => link.close()));
  }

  #linkTo(server: string): ServerLink {
    const link = this.#links.get(server);
    if (link) return link;
    throw new McpUiError('unknown-tool', `There is no server ${quote(server)}. Check its id.`);
  }
}
