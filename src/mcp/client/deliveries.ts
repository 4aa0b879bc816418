// SDK 1.32 and 2.6 send a cancel, and the response to an elicitation, only once, and tell nobody if
// it is lost. This wraps a transport's `send`, retries both, and reports whether they arrived.
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { retryUntilDelivered } from '../../core/call/deliver.js';
import { within } from '../../core/util/async.js';
import { asRecord } from '../../core/util/json.js';

/** How long a cancel waits for its tool call to be delivered, so that it does not overtake it. */
const CALL_ARRIVAL_MS = 1_000;

const known = new WeakMap<Transport, Deliveries>();

/** Whether a retry is futile. TypeError is a network failure, and SDK v1's status is `code`. */
function isFinal(error: unknown): boolean {
  const { code, reason, status = code } = asRecord(error);
  const isTransient = error instanceof TypeError || reason === 'timeout';
  return !(isTransient || status === 408 || status === 429 || Number(status) >= 500);
}

export class Deliveries {
  static of(transport: Transport): Deliveries {
    if (!known.has(transport)) known.set(transport, new Deliveries(transport));
    return known.get(transport)!;
  }

  readonly #transport: Transport;
  readonly #send: Transport['send'];
  /** By request id, the calls whose delivery is not confirmed yet. */
  readonly #untaken = new Map<unknown, Promise<void>>();
  /** By the id of an elicitation or sampling request, what to call if our response is lost. */
  readonly #answers = new Map<unknown, (error: unknown) => void>();
  #onCancel: ((isHeard: Promise<boolean>) => void) | undefined;

  private constructor(transport: Transport) {
    this.#transport = transport;
    this.#send = transport.send.bind(transport);
    transport.send = (message, options) => this.#route(message, () => this.#send(message, options));
  }

  /** Aborts a request. Resolves with whether the server is known to have received the cancel. */
  async cancel(request: AbortController, reason: unknown): Promise<boolean> {
    let isHeard: Promise<boolean> | undefined;
    // Both SDKs send `notifications/cancelled` synchronously during `abort`. Protocol 2026-07-28
    // over HTTP only closes the request, and nothing tells whether the server has noticed.
    this.#onCancel = (sent) => (isHeard = sent);
    request.abort(reason);
    this.#onCancel = undefined;
    return isHeard ?? false;
  }

  /** Retries our response to this server request until it arrives. Returns an undo function. */
  watchAnswer(requestId: unknown, onLost: (error: unknown) => void): () => void {
    this.#answers.set(requestId, onLost);
    return () => this.#answers.delete(requestId);
  }

  #route(message: JSONRPCMessage, send: () => Promise<void>): Promise<void> {
    const { id, method, params } = asRecord(message);
    if (method === 'tools/call') return this.#sendTracked(id, send);
    if (method === 'notifications/cancelled' && this.#onCancel) {
      const isHeard = this.#sendCancel(asRecord(params).requestId, send);
      this.#onCancel(isHeard);
      return isHeard.then(() => {});
    }
    const onLost = method === undefined && this.#answers.get(id);
    if (!onLost) return send();
    this.#answers.delete(id);
    return retryUntilDelivered(send, isFinal).catch(onLost);
  }

  #sendTracked(id: unknown, send: () => Promise<void>): Promise<void> {
    const sending = send().finally(() => this.#untaken.delete(id));
    this.#untaken.set(id, sending);
    return sending;
  }

  /** A server silently ignores a cancel that overtakes its tool call or has no session. */
  async #sendCancel(id: unknown, send: () => Promise<void>): Promise<boolean> {
    const sending = this.#untaken.get(id);
    const taken = sending?.then(() => true);
    const isTaken = !taken || !!(await within(CALL_ARRIVAL_MS, taken));
    const isSessionless = 'terminateSession' in this.#transport && !this.#transport.sessionId;
    return retryUntilDelivered(send, isFinal).then(
      () => isTaken && !isSessionless,
      () => false,
    );
  }
}
