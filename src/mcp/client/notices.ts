import type { ChangeNotice } from '../../core/adapter.js';
import { abortable, pause } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { NoticeStream, type StreamListener } from '../network/notice-stream.js';
import { isClosed, isModern, type SdkClient } from './client.js';
import { isSessionLost, type Connected } from './connection.js';
import { failureOf } from './failure.js';

type Kind = ChangeNotice['kind'];

const NOTICE_KINDS: Kind[] = ['tools', 'resources', 'prompts'];

/** The lists that may have changed while nobody was listening to this client. */
export const kindsOf = (client: SdkClient): Kind[] =>
  NOTICE_KINDS.filter((kind) => kind !== 'prompts' || client.getServerCapabilities()?.prompts);

/**
 * How long the notification stream stays open after a tool call, for the next one to reuse. A
 * server may refuse a new stream until it has seen the last one close.
 */
const LINGER_MS = 2_000;

const known = new WeakMap<SdkClient, ClientNotices>();

/**
 * A client's `list_changed` notifications. The SDK allows one handler per method, which the host
 * may need. So this listens as the fallback handler, and calls any earlier fallback too.
 */
export class ClientNotices {
  /** Several adapters can share one of the host's clients. */
  static of(connected: Connected, url?: URL, onSessionLost?: () => void): ClientNotices {
    const { client } = connected;
    if (!known.has(client)) known.set(client, new ClientNotices(connected, url, onSessionLost));
    return known.get(client)!;
  }

  readonly changes = new Emitter<Kind>(() => this.#listen());

  readonly #connected: Connected;
  readonly #url: URL | undefined;
  readonly #onSessionLost: (() => void) | undefined;
  #stream: NoticeStream | undefined;
  #listener: StreamListener | undefined;
  #isHooked = false;
  #hasSessionStream: boolean;

  private constructor(connected: Connected, url?: URL, onSessionLost?: () => void) {
    this.#connected = connected;
    this.#url = url;
    this.#hasSessionStream = !!connected.readSessionStream && !isModern(connected.client);
    this.#onSessionLost = onSessionLost;
  }

  noteList(kind: Kind): void {
    this.#stream?.checkOnOpen(kind, () => this.changes.emit(kind));
  }

  /** Keeps the notification stream open for a tool call: some servers send elicitations there. */
  async during<T>(call: () => Promise<T>): Promise<T> {
    if (!this.#hasSessionStream) return call();
    const unsubscribe = this.changes.keepRunning();
    try {
      return await (this.#stream?.during(call) ?? call());
    } finally {
      void pause(LINGER_MS).then(unsubscribe);
    }
  }

  #listen(): () => void {
    const { client } = this.#connected;
    this.#hook(client);
    const capabilities = client.getServerCapabilities();
    // The sessionless protocol sends notifications only on a stream that the client asks for.
    const hasStream = isModern(client)
      ? NOTICE_KINDS.some((kind) => capabilities?.[kind]?.listChanged)
      : this.#hasSessionStream;
    this.#stream = hasStream
      ? new NoticeStream({
          url: this.#url,
          read: (signal, listener) => this.#read(signal, listener),
          catchUp: () => kindsOf(client).forEach((kind) => this.changes.emit(kind)),
        })
      : undefined;
    return () => this.#stream?.stop();
  }

  /** Installs the fallback handler. It runs on first use, after the host has set any of its own. */
  #hook(client: SdkClient): void {
    if (this.#isHooked) return;
    this.#isHooked = true;
    const fallback = client.fallbackNotificationHandler;
    client.fallbackNotificationHandler = async (notification) => {
      const kind = NOTICE_KINDS.find(
        (each) => notification.method === `notifications/${each}/list_changed`,
      );
      if (kind) {
        this.changes.emit(kind);
        this.#listener?.onNotice();
      }
      await fallback?.call(client, notification);
    };
  }

  async #read(signal: AbortSignal, listener: StreamListener): Promise<false | void> {
    const { client, readSessionStream } = this.#connected;
    if (isClosed(client)) return false;
    this.#listener = listener;
    try {
      if (!isModern(client)) {
        this.#hasSessionStream = (await readSessionStream?.(signal, listener)) !== false;
        return this.#hasSessionStream ? undefined : false;
      }
      const stream = await client.listen(
        { toolsListChanged: true, resourcesListChanged: true, promptsListChanged: true },
        { signal },
      );
      listener.onOpen();
      await abortable(stream.closed, signal);
    } catch (error) {
      if (isSessionLost(error, client)) {
        // Some servers answer 400 or 404 only because they have no notification stream. A ping tells
        // whether the session is really gone.
        await client
          .ping()
          .catch((again: unknown) => isSessionLost(again, client) && this.#onSessionLost?.());
        return false;
      }
      throw failureOf(client.getServerVersion()?.name ?? '', error, false, client);
    }
  }
}
