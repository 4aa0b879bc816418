// The browser's end of the `lists` route. The lists that are asked for in one task share a request,
// so a server that hangs takes none of the browser's few connections, and holds up no other server.
import { noticeKindOf, type ListKind } from '../../core/cache/list-loader.js';
import { childOf, onAbort, pause } from '../../core/util/async.js';
import { asRecord, type JsonObject } from '../../core/util/json.js';
import { decodeError } from '../../core/wire/routes.js';
import { sendLookup } from '../../mcp/network/connections.js';
import { eventsOf, isEventStream } from '../../mcp/network/events.js';
import type { BackendNotices } from './backend-notices.js';
import type { Backend } from './backend.js';

/** Proxies refuse URLs of about 8 kB. Past this, the request asks for every server. */
const MAX_QUERY_CHARS = 4_000;
/**
 * The handler sends its headers at once, and then whole events. A longer wait for either means that
 * a proxy is buffering, so each list is then fetched on its own route.
 */
const HELD_BACK_MS = 5_000;
const NEWLINE = 10;

interface WantedList {
  kind: ListKind;
  server: string;
  signal: AbortSignal | undefined;
  resolve(event: JsonObject | undefined): void;
}

export class BackendLists {
  readonly #backend: Backend;
  readonly #notices: BackendNotices;
  readonly #batch: WantedList[] = [];

  constructor(backend: Backend, notices: BackendNotices) {
    this.#backend = backend;
    this.#notices = notices;
  }

  /** A whole list from the shared request, or nothing if the caller must use the list's route. */
  async get(kind: ListKind, server: string, signal: AbortSignal | undefined): Promise<unknown> {
    const event = await new Promise<JsonObject | undefined>((resolve) => {
      if (!this.#batch.length) void pause(0).then(() => this.#send(this.#batch.splice(0)));
      this.#batch.push({ kind, server, signal, resolve });
    });
    const error = decodeError(event);
    if (error) throw error;
    return event?.result;
  }

  async #send(batch: WantedList[]): Promise<void> {
    const waiting = new Set(batch.filter(({ signal }) => !signal?.aborted));
    for (const { kind, server } of waiting)
      this.#notices.noteList({ server, kind: noticeKindOf(kind) });
    const request = new AbortController();
    const settle = (list: WantedList, event?: JsonObject): void => {
      list.resolve(event);
      if (waiting.delete(list) && !waiting.size) request.abort();
    };
    const kinds = [...new Set([...waiting].map(({ kind }) => kind))];
    const servers = [...new Set([...waiting].map(({ server }) => server))];
    if (kinds.length * servers.length > 1) {
      const stops = [...waiting].map((list) => onAbort(list.signal, () => settle(list)));
      await readLists(this.#backend, kinds, servers, request.signal, (event) => {
        for (const list of waiting)
          if (list.kind === event.kind && list.server === event.server) settle(list, event);
      });
      for (const stop of stops) stop();
    }
    for (const list of batch) list.resolve(undefined);
  }
}

/** Never rejects: a list that is missing here is fetched on its own, and gets its own error. */
async function readLists(
  backend: Backend,
  kinds: string[],
  servers: string[],
  signal: AbortSignal,
  onList: (event: JsonObject) => void,
): Promise<void> {
  const ids = JSON.stringify(servers);
  const query = {
    kinds: kinds.join(),
    servers: encodeURIComponent(ids).length > MAX_QUERY_CHARS ? undefined : ids,
  };

  async function read(lookup: AbortSignal): Promise<void> {
    const request = childOf(lookup);
    const awaitMore = (): ReturnType<typeof setTimeout> =>
      setTimeout(() => request.abort(), HELD_BACK_MS);
    let timer = awaitMore();
    const watched = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, out) {
        clearTimeout(timer);
        if (chunk.at(-1) !== NEWLINE) timer = awaitMore();
        out.enqueue(chunk);
      },
    });
    try {
      await backend.exchange('lists', { query, signal: request.signal }, async (response) => {
        if (!isEventStream(response)) return;
        const events = eventsOf(new Response(response.body?.pipeThrough(watched)));
        for await (const { event, data } of events)
          if (event === 'list') onList(asRecord(JSON.parse(data)));
      });
    } finally {
      clearTimeout(timer);
      request.abort();
    }
  }
  await sendLookup(signal, read).catch(() => {});
}
