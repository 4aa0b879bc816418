import type { Progress } from '@modelcontextprotocol/client';
import type { CallOptions, McpAdapter } from '../../core/adapter.js';
import { isListKind, noticeKindOf } from '../../core/cache/list-loader.js';
import { expectResult } from '../../core/clean.js';
import { withControl } from '../../core/control.js';
import { randomId } from '../../core/ids.js';
import type { JsonObject } from '../../core/json.js';
import {
  OPERATIONS,
  declaredParams,
  methodsFor,
  operationOf,
  resultIfUnknown,
  type Performer,
} from '../../core/operations.js';
import { eventsOf, isEventStream } from '../network/events.js';
import { cutOff } from '../network/fault.js';
import { Backend, jsonOf, type FetchAdapterOptions } from './backend.js';
import { BackendNotices } from './backend-notices.js';
import { readApp, readLists } from './combined-requests.js';
import { OpenQuestions } from './open-questions.js';
import { decodeError, type Route } from './wire.js';

export type { FetchAdapterOptions };

/** An adapter over the routes that `createHandler` serves under `baseUrl`. */
export function fetchAdapter(baseUrl: string | URL, options: FetchAdapterOptions = {}): McpAdapter {
  const backend = new Backend(baseUrl, options);
  const notices = new BackendNotices(backend);
  const questions = new OpenQuestions(backend);

  function call<T>(
    route: Route,
    params: JsonObject,
    { signal, caller, accepts, onProgress }: CallOptions,
  ): Promise<T> {
    const callId = randomId();
    const body = { ...params, caller, accepts, callId };
    // A closed connection alone may be a proxy's doing, so the handler would wait for a repeat.
    const cancel = (): void =>
      void backend.exchange('cancel', { body: { callId } }, jsonOf).catch(() => {});
    return backend.inTurn(route, signal, (turn) =>
      backend
        .exchange(route, { body, signal: turn }, (response) => resultOf<T>(response, onProgress))
        .finally(() => turn.aborted && cancel()),
    );
  }

  const perform: Performer = async (name, params, options = {}) => {
    const { route } = OPERATIONS[name];
    const { server } = params;
    const sent = { server, ...declaredParams(name, params) };
    if (isListKind(route)) notices.noteList({ server, kind: noticeKindOf(route) });
    else notices.noteServer(server);
    if (operationOf(name).hasEffects)
      return questions.track(sent, call<never>(route, sent, options));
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
    reconnect: () => notices.restart(),
    serversOutdated: notices.serversOutdated,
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

async function resultOf<T>(response: Response, onProgress: CallOptions['onProgress']): Promise<T> {
  if (!isEventStream(response)) return expectResult(await jsonOf<T>(response));
  for await (const { event, data } of eventsOf(response)) {
    if (event === 'progress') onProgress?.(JSON.parse(data) as Progress);
    if (event === 'result') return JSON.parse(data) as T;
    if (event === 'error') throw decodeError(JSON.parse(data)) ?? cutOff();
  }
  throw cutOff();
}
