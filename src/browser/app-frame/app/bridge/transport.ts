import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { McpUiError } from '../../../../core/errors.js';
import { MAX_VIEW_STATE_BYTES } from '../../../../core/limits.js';
import { asRecord, isRecord, withoutNulls, type JsonObject } from '../../../../core/util/json.js';
import { McpErrorEvent } from '../../../ui/events.js';
import { McpTrafficEvent } from '../../events.js';
import type { AppHost } from './app-host.js';

const INVALID_REQUEST = -32600;
const INVALID_PARAMS = -32602;

/**
 * Carries JSON-RPC between `AppBridge` and the relay's port. ext-apps 2.2 never answers a
 * malformed request, so those are answered here.
 */
export class RelayTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;

  readonly #host: AppHost;
  readonly #isReady: () => boolean;
  readonly #onInitialize: () => void;
  #state: 'new' | 'greeted' | 'closed' = 'new';
  #unread = false;
  /** The app's handshake request, until it is answered. */
  #handshake: JsonObject | undefined;
  /** Messages held until `ui/initialize` is answered, since some apps send more without waiting. */
  #backlog: JsonObject[] | undefined;

  constructor(host: AppHost, isReady: () => boolean, onInitialize: () => void) {
    this.#host = host;
    this.#isReady = isReady;
    this.#onInitialize = onInitialize;
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    const early =
      'method' in message && message.method !== 'notifications/progress' && !this.#isReady();
    if (this.#state === 'closed' || early) return;
    this.#host.post(JSON.stringify(message));
    this.#host.emit(new McpTrafficEvent('to-app', message));
    if ('method' in message) return;
    if (this.#handshake && this.#handshake.id === message.id) {
      this.#host.onHandshake(
        this.#handshake,
        'error' in message ? message.error.message : undefined,
      );
      this.#handshake = undefined;
    }
    this.#release();
  }

  async close(): Promise<void> {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    this.onclose?.();
  }

  /** The SDK could not parse the current message, so `#deliver` replies with an error. */
  markUnread(): void {
    this.#unread = true;
  }

  receive(json: string): void {
    let message: JsonObject;
    try {
      message = withoutNulls(asRecord(JSON.parse(json)));
    } catch {
      return;
    }
    this.#host.emit(new McpTrafficEvent('from-app', message as JSONRPCMessage));
    this.#deliver(withContentList(message));
  }

  #release(): void {
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    for (const message of backlog) this.#deliver(message);
  }

  #deliver(message: JsonObject): void {
    if (this.#state === 'closed') return;
    if (this.#backlog) return void this.#backlog.push(message);
    const { id, method, params } = message;
    const isRequest = id !== undefined && !('result' in message || 'error' in message);
    const refuse = (code: number, text: string): void => {
      if (isRequest)
        void this.send({ jsonrpc: '2.0', id: id as string, error: { code, message: text } });
    };

    if (method === 'ui/initialize' || (method === 'initialize' && this.#state === 'new'))
      this.#handshake = message;
    if (method === 'ui/initialize' && isRequest) {
      this.#state = 'greeted';
      this.#onInitialize();
      this.#backlog = [];
    } else if (this.#state === 'new' && method !== 'ping' && isRequest) {
      return refuse(INVALID_REQUEST, 'Send ui/initialize first.');
    } else if (method === 'ui/set-view-state' && isRecord(params) && isTooLarge(params.state)) {
      const text = `View state is over the limit of ${MAX_VIEW_STATE_BYTES} bytes (limit-exceeded).`;
      this.#host.emit(new McpErrorEvent(new McpUiError('limit-exceeded', text)));
      return refuse(INVALID_PARAMS, text);
    }
    this.#unread = false;
    this.onmessage?.(message as JSONRPCMessage);
    if (this.#unread) refuse(INVALID_REQUEST, 'This is not a valid JSON-RPC request.');
  }
}

/** The specification allows a single content block, but ext-apps 2.2 accepts only an array. */
function withContentList(message: JsonObject): JsonObject {
  const params = asRecord(message.params);
  const takesList = message.method === 'ui/message' || message.method === 'ui/update-model-context';
  return takesList && isRecord(params.content)
    ? { ...message, params: { ...params, content: [params.content] } }
    : message;
}

const isTooLarge = (state: unknown): boolean =>
  new TextEncoder().encode(JSON.stringify(state)).length > MAX_VIEW_STATE_BYTES;
