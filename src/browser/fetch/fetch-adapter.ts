import type { McpAdapter } from '../../core/adapter.js';
import { isListKind } from '../../core/cache/list-loader.js';
import { withControl, type AppAnswer } from '../../core/control.js';
import {
  OPERATIONS,
  declaredParams,
  methodsFor,
  resultIfUnknown,
  type Performer,
} from '../../core/operations.js';
import type { JsonObject } from '../../core/util/json.js';
import { methodOf, type RouteName } from '../../core/wire/routes.js';
import { BackendCalls } from './backend-calls.js';
import { BackendLists } from './backend-lists.js';
import { BackendNotices } from './backend-notices.js';
import { Backend, jsonOf, type Exchange, type FetchAdapterOptions } from './backend.js';

export type { FetchAdapterOptions };

/**
 * An adapter over the routes that `createHandler` serves under `baseUrl`.
 * @example
 * frame.adapter = fetchAdapter('/api/mcp', {
 *   headers: async () => ({ authorization: `Bearer ${await getToken()}` }),
 * });
 */
export function fetchAdapter(baseUrl: string | URL, options: FetchAdapterOptions = {}): McpAdapter {
  const backend = new Backend(baseUrl, options);
  const notices = new BackendNotices(backend);
  const calls = new BackendCalls(backend);
  const lists = new BackendLists(backend, notices);
  const signedIn = new Set<string>();

  const perform: Performer = async (name, params, options = {}) => {
    const { route } = OPERATIONS[name];
    const { server } = params;
    const { signal } = options;
    const sent: JsonObject = { server, ...declaredParams(name, params) };
    notices.noteServer(server);
    if (name === 'callTool') return calls.send(sent, options) as never;
    const isFirstPage = isListKind(route) && sent.cursor === undefined;
    const whole = isFirstPage && (await lists.get(route, server, signal));
    if (whole) return whole as never;
    const carried =
      methodOf(name) === 'GET' ? { query: sent as Exchange['query'] } : { body: sent };
    return backend.lookUp<never>(route, { ...carried, signal, ifUnknown: resultIfUnknown(name) });
  };

  const methods = methodsFor(perform);
  const adapter: McpAdapter = {
    get url(): string {
      return backend.url.href;
    },
    ...methods,
    listServers: (request) => notices.listServers(request?.signal),
    subscribe: (listener) => notices.changes.subscribe(listener),
  };
  return withControl(adapter, {
    reconnect(change) {
      if (change === 'user') signedIn.clear();
      notices.restart();
    },
    serversOutdated: notices.serversOutdated,
    backend: {
      ask: (route, sent) => backend.exchange(route as RouteName, sent, jsonOf<never>),
      noteChange: (server) => notices.announce(server),
      signedIn,
    },
    appRoute: {
      methods,
      read: (name, signal) =>
        backend.lookUp<AppAnswer>('app', { query: { ...name }, signal }).catch(() => undefined),
    },
  });
}
