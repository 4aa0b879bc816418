// The `fetch` under the SDK's HTTP transport. SDK 2.6 opens a session's notification stream by itself
// and never closes it, cannot tell why a browser failed a request, and does not detect a silent
// stream.
import type { JSONRPCMessage, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { INPUT_KINDS } from '../../core/call/input.js';
import { asRecord } from '../../core/util/json.js';
import { diagnose, isCrossOrigin, type FailedRequest } from '../network/diagnose.js';
import { eventsOf, isEventStream } from '../network/events.js';
import { Fault } from '../network/fault.js';
import type { StreamListener } from '../network/notice-stream.js';
import { failOnSilence } from '../network/silence.js';
import { statusOf } from './failure.js';
import { CALL_HEADER } from './question-router.js';

const CORS_ADVICE =
  "Allow this origin and MCP's request headers on the server, or reach it through api-url.";

const FIRST_SESSIONLESS = '2026-07-28';

const noStream = (): Response => new Response(null, { status: 405 });

export interface HttpListener {
  /** Sends a request with the user's credentials. */
  fetch(url: string | URL, init: RequestInit): Promise<Response>;
  /** Sends a request without adding or renewing credentials. */
  bareFetch(url: string, init: RequestInit): Promise<Response>;
  /** An elicitation or sampling request has arrived on this tool call's response stream. */
  onServerRequest(requestId: unknown, callId: string): void;
}

export class HttpLink {
  readonly #listener: HttpListener;
  readonly #url: URL;
  readonly #failed = new WeakMap<object, FailedRequest>();
  /** Set while the kit itself asks for the session's stream. */
  #streamRequest: { signal: AbortSignal; response?: Response } | undefined;

  constructor(url: URL, listener: HttpListener) {
    this.#listener = listener;
    this.#url = url;
  }

  readonly fetch = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const headers = new Headers(init.headers);
    const isStreamRequest =
      init.method === 'GET' &&
      /event-stream/.test(headers.get('accept') ?? '') &&
      !headers.has('last-event-id');
    if (!isStreamRequest) {
      const callId = headers.get(CALL_HEADER);
      headers.delete(CALL_HEADER);
      const response = await this.#send(url, { ...init, headers });
      if (!response.body || !isEventStream(response)) return response;
      const body = failOnSilence(response.body);
      return new Response(callId ? body.pipeThrough(this.#requestSpotter(callId)) : body, response);
    }
    const request = this.#streamRequest;
    if (!request) return noStream();
    const response = await this.#send(url, { ...init, signal: request.signal });
    if (!response.ok) return response;
    // The kit reads the stream itself. SDK 2.6 takes a 405 to mean that there is none, and so does
    // not reconnect it.
    request.response = response;
    return noStream();
  };

  async readSessionStream(
    transport: StreamableHTTPClientTransport,
    signal: AbortSignal,
    listener: StreamListener,
  ): Promise<false | void> {
    const request: { signal: AbortSignal; response?: Response } = (this.#streamRequest = {
      signal,
    });
    // The SDK makes the request, since it has the session id and the token.
    await transport.resumeStream('').finally(() => {
      if (this.#streamRequest === request) this.#streamRequest = undefined;
    });
    const { response } = request;
    if (!response || !isEventStream(response)) return false;
    listener.onOpen();
    for await (const { event = 'message', data } of eventsOf(response)) {
      if (event === 'message' && data) transport.onmessage?.(JSON.parse(data) as JSONRPCMessage);
    }
  }

  /** Finds the real cause of a failure, such as CORS, which the browser hides from the SDK. */
  async explain(error: unknown, transport: StreamableHTTPClientTransport): Promise<unknown> {
    const request =
      this.#failed.get(asRecord(error)) ?? this.#failed.get(asRecord(asRecord(error).cause));
    return request ? diagnose(error, request) : (this.#hiddenSession(error, transport) ?? error);
  }

  /** Detects CORS hiding `Mcp-Session-Id`: `initialize` succeeds, and the next request fails. */
  #hiddenSession(error: unknown, transport: StreamableHTTPClientTransport): Fault | undefined {
    const isGreeted = (transport.protocolVersion ?? FIRST_SESSIONLESS) < FIRST_SESSIONLESS;
    const isRefused = [400, 404].includes(statusOf(error) ?? 0);
    if (!isCrossOrigin(this.#url) || !isGreeted || transport.sessionId || !isRefused)
      return undefined;
    const advice = 'Add Mcp-Session-Id to its Access-Control-Expose-Headers.';
    return new Fault('cors', 'uses a session, whose id this page may not read (CORS).', {
      advice,
      effect: 'not-sent',
      cause: error,
    });
  }

  /** Links each elicitation to the tool call whose stream carried it. SDK 2.6 does not say. */
  #requestSpotter(callId: string): TransformStream<Uint8Array, Uint8Array> {
    const decoder = new TextDecoder();
    const parser = createParser({
      onEvent: ({ data }) => {
        if (!/elicitation\\?\/create|sampling\\?\/createMessage/.test(data)) return;
        const { id, method } = asRecord(JSON.parse(data));
        if (INPUT_KINDS.has(method)) this.#listener.onServerRequest(id, callId);
      },
    });
    return new TransformStream({
      transform(chunk, stream) {
        parser.feed(decoder.decode(chunk, { stream: true }));
        stream.enqueue(chunk);
      },
    });
  }

  async #send(url: string | URL, init: RequestInit): Promise<Response> {
    try {
      return await this.#listener.fetch(url, init);
    } catch (error) {
      // The error is thrown unchanged: after a CORS failure, SDK 2.6 falls back to `initialize` only
      // for a TypeError.
      if (error instanceof TypeError) {
        this.#failed.set(error, {
          url: new URL(url),
          init,
          fetch: this.#listener.bareFetch,
          corsAdvice: CORS_ADVICE,
        });
      }
      throw error;
    }
  }
}
