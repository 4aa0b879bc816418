// The browser's end of the `lists` and `app` routes. Neither ever rejects: what they do not bring is
// asked for alone, and that request gets an error of its own.
import { childOf } from '../../core/async.js';
import type { AppAnswer, AppName, ListListener } from '../../core/control.js';
import { asRecord } from '../../core/json.js';
import { sendLookup } from '../network/connections.js';
import { eventsOf, isEventStream } from '../network/events.js';
import type { Backend } from './backend.js';
import { decodeError } from './wire.js';

/** Proxies refuse URLs of about 8 kB. Past this, the request asks for every server. */
const MAX_QUERY_CHARS = 4_000;
/** The handler begins at once and sends whole events, so a longer wait for either is a proxy's doing. */
const HELD_BACK_MS = 5_000;
const NEWLINE = 10;

export const readApp = (
  backend: Backend,
  name: AppName,
  signal: AbortSignal,
): Promise<AppAnswer | undefined> =>
  backend.lookUp<AppAnswer>('app', { ...name }, signal).catch(() => undefined);

export async function readLists(
  backend: Backend,
  kinds: string[],
  servers: string[],
  signal: AbortSignal,
  onList: ListListener,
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
        for await (const { event, data } of events) if (event === 'list') passOn(data, onList);
      });
    } finally {
      clearTimeout(timer);
      request.abort();
    }
  }
  await sendLookup(signal, read).catch(() => {});
}

function passOn(data: string, onList: ListListener): void {
  const answer = asRecord(JSON.parse(data));
  const error = decodeError(answer);
  onList(String(answer.kind), String(answer.server), async () => {
    if (error) throw error;
    return answer.result;
  });
}
