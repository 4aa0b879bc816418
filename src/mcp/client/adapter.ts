import type { FetchLike, OAuthClientProvider } from '@modelcontextprotocol/client';
import type { ChangeNotice, McpAdapter } from '../../core/adapter.js';
import { withControl } from '../../core/control.js';
import { errorFor } from '../../core/errors.js';
import { methodsFor } from '../../core/operations.js';
import { UserScope } from '../../core/user-scope.js';
import { Emitter } from '../../core/util/emitter.js';
import { onDemand } from '../../core/util/on-demand.js';
import { absoluteUrl } from '../../core/util/url.js';
import { Login } from '../oauth/login.js';
import type { OwnProvider } from '../oauth/own-provider.js';
import type { ClientPool } from './client-pool.js';
import type { SdkClient } from './client.js';
import type { ConnectOptions, SharingOptions } from './connect-options.js';
import type { ClientSource, LinkSource } from './server-link.js';

const loadPool = onDemand('ClientPool', () => import('./client-pool.js'));
const loadConnect = onDemand('connect', () => import('./connect.js'));
const loadOwnProvider = onDemand('OwnProvider', () => import('../oauth/own-provider.js'));

export interface ClientAdapter extends Required<Omit<McpAdapter, 'url'>> {
  readonly url?: string;
  /** Tells subscribers that a list has changed. Call it from your own notification handler. */
  notify(change: ChangeNotice): void;
  /** Closes the connections that the adapter opened. The host's own clients stay open. */
  close(): Promise<void>;
}

/**
 * An adapter over SDK clients, v1 or v2, by server id.
 * @example
 * const client = new Client({ name: 'my-product', version: '1' });
 * await client.connect(transport);
 * const adapter = clientAdapter({ shop: client });
 */
export function clientAdapter(
  clients: Record<string, ClientSource>,
  options: SharingOptions = {},
): ClientAdapter {
  const sources = Object.entries(clients).map(([id, source]): [string, LinkSource] => [
    id,
    typeof source === 'function'
      ? { connect: async () => ({ client: (await source()) as unknown as SdkClient }) }
      : { given: source },
  ]);
  return adapterOver(new Map(sources), options).adapter;
}

export interface ConnectAdapter extends ClientAdapter {
  /**
   * With `auth: 'oauth'`, opens the popup, so call it during a click. With `auth: 'bearer'`, takes
   * the token. With your own `authProvider`, lets it start a new login.
   */
  signIn(token?: string): Promise<void>;
  signOut(): void;
  /** Finishes the login of your own `authProvider`, with the query that the user came back with. */
  finishAuth(query: URLSearchParams | string): Promise<void>;
}

/**
 * An adapter over one Streamable HTTP endpoint. It connects on first use.
 * @example catalog.adapter = connectAdapter('https://mcp.example.com/mcp', { auth: 'oauth' });
 */
export function connectAdapter(url: string | URL, given: ConnectOptions = {}): ConnectAdapter {
  return adapterAt(url, given, loadConnect);
}

/** `load` imports the code that connects. A backend's version also falls back to HTTP+SSE. */
export function adapterAt(
  url: string | URL,
  given: ConnectOptions,
  load: typeof loadConnect,
): ConnectAdapter {
  // A relative URL has no host during server rendering, where the adapter is made but not used.
  const endpoint = absoluteUrl(url, 'http://localhost');
  const options = { ...given };
  const { authProvider, auth, headers } = given;
  const own =
    authProvider && 'tokens' in authProvider
      ? ownProvider(endpoint, authProvider, given.fetch)
      : undefined;
  // An adapter with its own `authProvider` or `headers` must not get the page user's token too.
  const login = auth || !(authProvider || headers) ? Login.for(endpoint) : undefined;
  login?.configure(given);

  const source: LinkSource = {
    url: endpoint,
    async connect(signal) {
      const [connect, guarded] = await Promise.all([load(), own?.()]);
      const authorizer = login?.credentials ?? guarded ?? { provider: authProvider };
      return connect(endpoint, { ...options, authorizer }, signal);
    },
  };
  const id = given.id ?? endpoint.host;
  const base = adapterOver(new Map([[id, source]]), given, load);
  const adapter: ConnectAdapter = {
    ...base.adapter,
    url: endpoint.href,
    async callTool(...call) {
      const credentials = login?.method && login.credentials;
      const result = await base.adapter.callTool(...call);
      return credentials ? credentials.refuseIfChallenged(id, result) : result;
    },
    async signIn(token) {
      if (login?.method) return login.start({ token });
      if (!own)
        throw errorFor(
          'bad-property',
          'To sign in, connectAdapter needs auth or an OAuth authProvider.',
        );
      (await own()).abandon();
      scope.noteSignIn();
    },
    signOut() {
      void own?.().then((loaded) => loaded.signOut());
      scope.changeUser();
    },
    async finishAuth(query) {
      if (!own)
        throw errorFor('bad-property', 'finishAuth is for an OAuth authProvider of your own.');
      const guarded = await own();
      // Requests sent without the new token must be repeated. After a full-page redirect none has
      // been sent yet, and a reconnect would abort those that are waiting for the token.
      const isOutdated = guarded.hasSentRequests;
      await guarded.finish(new URLSearchParams(query));
      if (isOutdated) scope.noteSignIn();
    },
  };
  withControl(adapter, {
    reconnect() {
      const cancelled = base.reconnect();
      login?.revokeAfter(cancelled);
    },
    signIn: login,
    soleServer: id,
    configure(settings) {
      login?.configure(settings);
      options.clientInfo ??= settings.clientInfo;
      // A server before 2026-07-28 learns the client's capabilities only in `initialize`, so sampling
      // needs a new connection.
      if (settings.canSample && !options.canSample) base.renew();
      options.canSample ||= settings.canSample;
    },
  });
  const scope = UserScope.of(adapter);
  return adapter;
}

/** Few hosts pass their own OAuth provider, so its wrapper is imported on first use. */
function ownProvider(
  url: URL,
  given: OAuthClientProvider,
  send?: FetchLike,
): () => Promise<OwnProvider> {
  let own: OwnProvider | undefined;
  return async () => {
    const Own = await loadOwnProvider();
    return (own ??= new Own(url, given, send));
  };
}

/** Imports `ClientPool` on first use, and runs `preload` in parallel with that import. */
function adapterOver(
  sources: Map<string, LinkSource>,
  { singleUser = !!globalThis.document }: SharingOptions,
  preload?: () => Promise<unknown>,
): { adapter: ClientAdapter; reconnect(): Promise<void>; renew(): void } {
  let pool: ClientPool | undefined;
  let loading: Promise<ClientPool> | undefined;
  let watching: AbortController | undefined;
  const notify = (change: ChangeNotice): void => changes.emit(change);

  async function load(): Promise<ClientPool> {
    preload?.().catch(() => {});
    const Pool = await loadPool().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    pool = new Pool(sources, singleUser);
    if (watching) pool.watch(notify, watching.signal);
    return pool;
  }
  const withPool = async <T>(use: (loaded: ClientPool) => T | Promise<T>): Promise<T> =>
    use(pool ?? (await (loading ??= load())));

  const changes = new Emitter<ChangeNotice>(() => {
    watching = new AbortController();
    // A failed import is ignored here: the first request imports again, and reports any error.
    if (pool) pool.watch(notify, watching.signal);
    else withPool(() => {}).catch(() => {});
    return () => {
      watching?.abort();
      watching = undefined;
    };
  });

  const adapter: ClientAdapter = {
    ...methodsFor((name, params, options) =>
      withPool((loaded) => loaded.perform(name, params, options)),
    ),
    listServers: (options) => withPool((loaded) => loaded.servers(options)),
    subscribe: (listener) => changes.subscribe(listener),
    notify,
    close: async () => (pool ?? (await loading?.catch(() => undefined)))?.close(),
  };
  return { adapter, reconnect: async () => pool?.retire(), renew: () => pool?.renew() };
}
