import { interrupted } from './fault.js';

/** The longest usual pause between heartbeats, for a stream that does not state its own. */
const ASSUMED_HEARTBEAT_MS = 20_000;
/** Many servers send an SSE comment or two on opening, and no more. Those are not heartbeats. */
const OPENING_COMMENTS_MS = 1_000;
const MAX_MISSED_HEARTBEATS = 3;
const COMMENT = /^:(?: heartbeat (\d{1,7})|[ \w-]*)\r?\n/;

/**
 * Fails an event stream when its heartbeats stop, as they do when a network drops a connection
 * without closing it. This applies once the stream announces heartbeats, or repeats an SSE comment
 * after a pause. Any other stream may stay quiet.
 */
export function failOnSilence(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  let intervalMs: number | undefined;
  let firstCommentAt: number | undefined;
  let lastChunkAt = Date.now();

  function noteHeartbeat(chunk: Uint8Array): void {
    const [comment, stated] = COMMENT.exec(String.fromCharCode(...chunk.subarray(0, 32))) ?? [];
    const now = Date.now();
    const gap = now - lastChunkAt;
    lastChunkAt = now;
    if (!comment) return;
    firstCommentAt ??= now;
    if (Number(stated)) intervalMs ??= Number(stated);
    else if (now - firstCommentAt >= OPENING_COMMENTS_MS)
      intervalMs ??= Math.max(gap, ASSUMED_HEARTBEAT_MS);
  }

  async function read(): Promise<ReadableStreamReadResult<Uint8Array>> {
    let timer: ReturnType<typeof setInterval> | undefined;
    return new Promise<ReadableStreamReadResult<Uint8Array>>((resolve, reject) => {
      reader.read().then(resolve, reject);
      // Count ticks and not elapsed time, so that a tab which was frozen reads its backlog first.
      let missed = 0;
      if (!intervalMs) return;
      timer = setInterval(() => {
        if (++missed < MAX_MISSED_HEARTBEATS) return;
        reject(interrupted('went silent with its connection still open.'));
        reader.cancel().catch(() => {});
      }, intervalMs);
    }).finally(() => clearInterval(timer));
  }

  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await read();
      if (done) return stream.close();
      noteHeartbeat(value);
      stream.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}
