import { KB } from '../../core/limits.js';
import type { StreamEvent } from '../../core/wire/routes.js';
import { EVENT_STREAM } from '../../mcp/network/events.js';

/** Past this backlog, progress is dropped and a notification ends the stream. Results queue. */
const MAX_BACKLOG_BYTES = 256 * KB;

export type Send = (event: StreamEvent, data: unknown) => void;

/** A response that streams what `produce` sends. Its signal aborts when the client goes away. */
export function eventStream(
  request: Request,
  heartbeatMs: number,
  produce: (send: Send, signal: AbortSignal) => Promise<void>,
): Response {
  const encoder = new TextEncoder();
  const gone = new AbortController();
  let open = true;

  const body = new ReadableStream<Uint8Array>(
    {
      start(stream) {
        const write = (text: string): void => {
          if (open) stream.enqueue(encoder.encode(text));
        };
        const isBehind = (): boolean => (stream.desiredSize ?? 0) <= 0;
        const leave = (): void => gone.abort();
        const send: Send = (event, data) => {
          // A slow client can skip progress. After a change it is cut off, to reconnect and reload.
          if (event === 'progress' && isBehind()) return;
          write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
          if (event === 'change' && isBehind()) leave();
        };
        const heartbeat = setInterval(() => isBehind() || write(':\n\n'), heartbeatMs);
        const finish = (): void => {
          clearInterval(heartbeat);
          request.signal.removeEventListener('abort', leave);
          if (open) stream.close();
          open = false;
        };
        gone.signal.addEventListener('abort', finish);
        request.signal.addEventListener('abort', leave);
        if (request.signal.aborted) return leave();
        // HTTP servers send the headers only with the first chunk. This one also tells the page how
        // often to expect a heartbeat.
        write(`: heartbeat ${heartbeatMs}\n\n`);
        void produce(send, gone.signal).then(finish, finish);
      },
      cancel() {
        open = false;
        gone.abort();
      },
    },
    { highWaterMark: MAX_BACKLOG_BYTES, size: (chunk) => chunk.byteLength },
  );
  return new Response(body, {
    // These headers stop proxies from compressing or buffering the stream, which delays events.
    headers: {
      'content-type': EVENT_STREAM,
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
    },
  });
}
