// One connected client, and the requests that are under way on it.
import { McpUiError, messageOf } from '../../core/errors.js';
import { within } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { asRecord } from '../../core/util/json.js';
import type { StreamListener } from '../network/notice-stream.js';
import { isModern, send, type SdkClient } from './client.js';
import { statusOf } from './failure.js';

const PROBE_TIMEOUT_MS = 5_000;
const GOODBYE_MS = 1_000;

/** An SDK client, with extras that exist only if the kit created its transport. */
export interface Connected {
  client: SdkClient;
  /** Reads the session's notification stream. Resolves with `false` if the server has none. */
  readSessionStream?(signal: AbortSignal, listener: StreamListener): Promise<false | void>;
}

/** The server has forgotten the session, so it ran nothing. That is a 404, but many send 400. */
export const isSessionLost = (error: unknown, client: SdkClient): boolean =>
  !!client.transport?.sessionId && [400, 404].includes(statusOf(error) ?? 0);

/** The stdio transport of SDK 1.32 and 2.6 reports an oversized message only to `onerror`. */
function overflowIn(cause: Error): McpUiError | undefined {
  const [, bytes] = /^ReadBuffer exceeded maximum size of (\d+) bytes/.exec(messageOf(cause)) ?? [];
  if (!bytes) return undefined;
  const message = `The server sent a message over ${bytes} bytes, which closed its connection. Have it send less, or raise maxBufferSize on the StdioClientTransport.`;
  return new McpUiError('limit-exceeded', message, { cause });
}

/** A connection that the adapter has opened, and so must also end. */
export class OwnedConnection {
  /** Emits when the connection stops taking new requests. */
  readonly ended = new Emitter<void>();

  readonly #client: SdkClient;
  readonly #idle = new Emitter<void>();
  #requests = 0;
  #isProbing = false;
  #overflow: McpUiError | undefined;

  constructor({ client, readSessionStream }: Connected) {
    this.#client = client;
    const { onclose, onerror } = client;
    client.onclose = () => {
      this.ended.emit();
      onclose?.();
    };
    client.onerror = (error) => {
      this.#overflow ??= overflowIn(error);
      // The HTTP transport of SDK 1.32 and 2.6 does not fail a call whose server has died, so it
      // would wait out its whole timeout.
      if (!readSessionStream && !this.#isProbing) void this.#probe();
      onerror?.(error);
    };
  }

  async track<T>(request: Promise<T>): Promise<T> {
    this.#requests++;
    try {
      return await request;
    } catch (error) {
      throw this.#overflow ?? error;
    } finally {
      if (!--this.#requests) this.#idle.emit();
    }
  }

  /** Closes after the requests in flight have ended, so that none of them is cut off. */
  async retire(): Promise<void> {
    this.ended.emit();
    if (this.#requests) await this.#idle.next();
    await this.close().catch(() => {});
  }

  async close(): Promise<void> {
    this.ended.emit();
    const { transport } = this.#client;
    // An HTTP session stays on its server until the client deletes it.
    const { terminateSession } = asRecord(transport);
    if (typeof terminateSession === 'function') {
      await within(GOODBYE_MS, terminateSession.call(transport) as Promise<void>);
    }
    await this.#client.close();
  }

  /** Pings the server, and closes the connection only if the server or the session is gone. */
  async #probe(): Promise<void> {
    const client = this.#client;
    this.#isProbing = true;
    try {
      await send(
        client,
        isModern(client) ? 'server/discover' : 'ping',
        {},
        { timeout: PROBE_TIMEOUT_MS },
      );
    } catch (error) {
      // `fetch` rejects with a TypeError when it gets no answer at all.
      const isGone = isSessionLost(error, client) || error instanceof TypeError;
      if (isGone) await client.close().catch(() => {});
    } finally {
      this.#isProbing = false;
    }
  }
}
