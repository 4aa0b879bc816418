import type { McpAdapter } from '../../core/adapter.js';
import { isListKind, noticeKindOf } from '../../core/cache/list-loader.js';
import { withControl } from '../../core/control.js';
import {
  OPERATIONS,
  declaredParams,
  methodsFor,
  operationOf,
  resultIfUnknown,
  type Performer,
} from '../../core/operations.js';
import { Backend, jsonOf, type FetchAdapterOptions } from './backend.js';
import { BackendCalls } from './backend-calls.js';
import { BackendNotices } from './backend-notices.js';
import { readApp, readLists } from './combined-requests.js';
import type { Route } from './wire.js';

export type { FetchAdapterOptions };

/** An adapter over the routes that `createHandler` serves under `baseUrl`. */
export function fetchAdapter(baseUrl: string | URL, options: FetchAdapterOptions = {}): McpAdapter {
  const backend = new Backend(baseUrl, options);
  const notices = new BackendNotices(backend);
  const calls = new BackendCalls(backend);
  const signedIn = new Set<string>();

  const perform: Performer = async (name, params, options = {}) => {
    const { route } = OPERATIONS[name];
    const { server } = params;
    const sent = { server, ...declaredParams(name, params) };
    if (isListKind(route)) notices.noteList({ server, kind: noticeKindOf(route) });
    else notices.noteServer(server);
    if (operationOf(name).hasEffects) return calls.send(sent, options) as never;
    return backend.lookUp<never>(route, sent, options.signal, resultIfUnknown(name));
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
      ask: (route, sent) => backend.exchange(route as Route, sent, jsonOf<never>),
      noteChange: (server) => notices.announce(server),
      signedIn,
    },
    combined: {
      methods,
      app: (name, signal) => readApp(backend, name, signal),
      lists(kinds, servers, signal, onList) {
        for (const kind of kinds.filter(isListKind))
          for (const server of servers) notices.noteList({ server, kind: noticeKindOf(kind) });
        return readLists(backend, kinds, servers, signal, onList);
      },
    },
  });
}
