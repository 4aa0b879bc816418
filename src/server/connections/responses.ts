// Wrappers that measure a response as it arrives, so that a limit can end it before it fills the
// backend's memory.
import type { FetchLike } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { pacer } from '../../core/util/pacing.js';
import { isEventStream } from '../../mcp/network/events.js';
import { Fault } from '../../mcp/network/fault.js';

/** The least `retry:` delay of an event stream. SDK 2.6 would obey `retry: 0` in a tight loop. */
const MIN_RETRY_MS = 500;

const withBody = ({ status, headers }: Response, body: ReadableStream | undefined): Response =>
  new Response(body, { status, headers: [...headers] });

/** Ends a response that grows past `maxBytes`, counted after decompression. */
export const bounded =
  (send: FetchLike, maxBytes: number): FetchLike =>
  async (url, init) => {
    const response = await send(url, init);
    let bytes = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        bytes += chunk.length;
        if (bytes <= maxBytes) return stream.enqueue(chunk);
        const problem = `sent more than ${maxBytes} bytes in one answer.`;
        throw new Fault('server-error', problem);
      },
    });
    return withBody(response, response.body?.pipeThrough(counter));
  };

export interface MessageListener {
  /** Gets the size so far of the message that is arriving, after decompression. It may throw. */
  onBytes(bytes: number): void;
  /** Gets a whole message before it is parsed, and returns the text to pass on. It may throw. */
  onMessage(text: string): string;
  onEnd(): void;
}

/** Passes a response on one message at a time: each event of a stream, or else the whole body. */
export function byMessage(
  response: Response,
  { method = 'GET' }: RequestInit,
  listener: MessageListener,
): Response {
  // SDK 2.6 reads the response to a GET as an event stream, whatever its content type.
  const isStream = response.ok && (method === 'GET' || isEventStream(response));
  const decoder = new TextDecoder();
  const encoder = new TextEncoder();
  const pace = pacer();
  let bytes = 0;
  const chunks: Uint8Array[] = [];
  const complete: { fields: string; data?: string }[] = [];
  const parser = createParser({
    onEvent({ id, event, data }) {
      bytes = 0;
      complete.push({ fields: line('id', id) + line('event', event), data });
    },
    onComment: (text) => complete.push({ fields: line('', text) }),
    onRetry: (ms) => complete.push({ fields: line('retry', String(Math.max(ms, MIN_RETRY_MS))) }),
  });
  const messages = new TransformStream<Uint8Array, Uint8Array>(
    {
      async transform(chunk, stream) {
        listener.onBytes((bytes += chunk.length));
        if (!isStream) return void chunks.push(chunk);
        parser.feed(decoder.decode(chunk, { stream: true }));
        for (const { fields, data } of complete.splice(0)) {
          const passed = listener.onMessage(data ?? '');
          await pace();
          stream.enqueue(encoder.encode(`${fields}${line('data', data && passed)}\n`));
        }
        listener.onBytes(bytes);
      },
      async flush(stream) {
        if (isStream) return;
        const passed = listener.onMessage(decoder.decode(Buffer.concat(chunks.splice(0))));
        await pace();
        stream.enqueue(encoder.encode(passed));
      },
    },
    undefined,
    // Read ahead, so that `onEnd` is reached even if nobody reads the response.
    { highWaterMark: 1 },
  );
  const passedOn = withBody(response, response.body ? messages.readable : undefined);
  const end = (): void => {
    // A stored error can keep these closures alive, so free any unfinished message.
    chunks.length = complete.length = 0;
    parser.reset();
    listener.onEnd();
  };
  Promise.resolve(response.body?.pipeTo(messages.writable)).then(end, end);
  return passedOn;
}

const line = (field: string, value: string | undefined): string =>
  value === undefined ? '' : `${field}: ${value.replaceAll('\n', `\n${field}: `)}\n`;

/**
 * Counts the values of a JSON text without parsing it, since `{}` takes twenty times its length in
 * memory. `batched` is the number of objects in a top-level array.
 */
export function valuesIn(json: string): { values: number; batched: number } {
  const isBatch = /^\s*\[/.test(json);
  let [values, batched, depth] = [1, 0, 0];
  for (let i = 0; i < json.length; i++) {
    const char = json[i];
    if (char === '"') {
      while (++i < json.length && json[i] !== '"') if (json[i] === '\\') i++;
    } else if (char === ',') values++;
    else if (char === '}' || char === ']') depth--;
    else if (char === '{' || char === '[') {
      if (++depth === 2 && isBatch) batched++;
      values++;
    }
  }
  return { values, batched };
}
