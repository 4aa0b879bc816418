// What a user's server sends is read by the backend, which all users share.
import type { FetchLike } from '@modelcontextprotocol/client';
import { Fault } from '../adapters/network/fault.js';
import { secretIn } from '../adapters/sdk/sign-in/hide-token.js';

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
        throw new Fault('server-error', problem, '', 'may-have-run');
      },
    });
    return withBody(response, response.body?.pipeThrough(counter));
  };

/** A server may quote the token in a result too, which goes on to the browser and to the model. */
export const hidingTokenInResults =
  (send: FetchLike): FetchLike =>
  async (url, init = {}) => {
    const response = await send(url, init);
    const token = secretIn(init);
    if (!token) return response;
    let held = '';
    const hider = new TransformStream<string, string>({
      transform(chunk, stream) {
        const text = (held + chunk).replaceAll(token, '[token]');
        // The end of an unfinished line may be the start of the token.
        const lineStart = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
        const end = Math.max(lineStart, text.length - token.length);
        held = text.slice(end);
        stream.enqueue(text.slice(0, end));
      },
      flush: (stream) => stream.enqueue(held),
    });
    const text = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(hider);
    return withBody(response, text?.pipeThrough(new TextEncoderStream()));
  };
