import type { ChangeNotice, RequestOptions, ServerInfo } from '../../core/adapter.js';
import { cleanServer } from '../../core/clean.js';
import { abortable, childOf, onAbort, pause } from '../../core/util/async.js';
import { keepOpen } from '../../core/util/backoff.js';
import { Emitter } from '../../core/util/emitter.js';
import { randomId } from '../../core/util/ids.js';
import { sendInTurn, sendLookup } from '../network/connections.js';
import { Fault, unreachable } from '../network/fault.js';
import { isClosed, isSdkClient, notSdkClient, type McpClient, type SdkClient } from './client.js';
import { OwnedConnection, isSessionLost, type Connected } from './connection.js';
import { failureOf } from './failure.js';
import { ClientNotices, kindsOf } from './notices.js';

/**
 * A connected client that the host owns, or a function that connects one. The function runs on first
 * use and again after the connection has ended, and the adapter owns what it returns.
 */
export type ClientSource = McpClient | (() => Promise<McpClient>);

export type LinkSource = { given: McpClient } | Connector;

interface Connector {
  connect(signal: AbortSignal): Promise<Connected>;
  /** The endpoint, if the kit does the HTTP itself. Only then does `watch` reconnect. */
  url?: URL;
}

/** `wait` is `tasks/result`, which stays open as long as a tool call but is safe to resend. */
export type RequestKind = 'read' | 'wait' | 'call' | 'call-that-may-ask';

interface Live {
  client: SdkClient;
  notices: ClientNotices;
  /** Absent for the host's own client. */
  owned?: OwnedConnection;
}

interface Attempt {
  live: Promise<Live>;
  waiters: number;
  controller: AbortController;
}

/** A list or read that failed for one of these reasons may well succeed on a new connection. */
const TRANSIENT = ['interrupted', 'unreachable'];

const sessionLost = (cause: unknown): Fault =>
  new Fault('unreachable', 'has ended this session.', {
    advice: 'Connect to it again.',
    effect: 'not-sent',
    cause,
  });

/** One server's connection. It opens on first use, and again after it has ended. */
export class ServerLink {
  readonly id: string;
  /** The connection serves one user, who may read the server's internal errors. */
  readonly isUsersOwn: boolean;
  readonly #connector: Connector | undefined;
  readonly #opened = new Emitter<Live>();
  #live: Live | undefined;
  /** The attempt to connect that new requests wait for. */
  #attempt: Attempt | undefined;
  /** Aborts when the link is closed, so that a connection which opens after that is discarded. */
  #lifetime = new AbortController();
  /** Whether a connection has failed or ended, so that notifications may have been missed. */
  #hadGap = false;
  /** A stand-in user id for a single-user connection. It is replaced at each sign-out. */
  #owner = randomId();

  constructor(id: string, source: LinkSource, isUsersOwn: boolean) {
    this.id = id;
    this.isUsersOwn = isUsersOwn;
    if ('connect' in source) this.#connector = source;
    else if (isSdkClient(source.given)) {
      const client = source.given as unknown as SdkClient;
      this.#live = { client, notices: ClientNotices.of({ client }) };
    } else this.#connector = { connect: () => Promise.reject(notSdkClient(id, source.given)) };
  }

  get info(): ServerInfo {
    const client = this.#live?.client;
    const instructions = client?.getInstructions?.();
    return cleanServer(this.id, { ...client?.getServerVersion(), instructions });
  }

  userOf({ user }: Pick<RequestOptions, 'user'>): string | undefined {
    return user ?? (this.isUsersOwn ? this.#owner : undefined);
  }

  /** Runs `work` on a connected client. It retries only where that cannot run a tool twice. */
  async use<T>(
    kind: RequestKind,
    signal: AbortSignal | undefined,
    work: (client: SdkClient, signal: AbortSignal, owned?: OwnedConnection) => Promise<T>,
    onQueued?: (isQueued: boolean) => void,
    retriedFor: string[] = [],
  ): Promise<T> {
    const isCall = kind === 'call' || kind === 'call-that-may-ask';
    let live: Live | undefined;
    try {
      const { client, notices, owned } = (live = await this.#open(signal));
      const inFlight = (request: AbortSignal): Promise<T> => {
        if (isClosed(client)) throw unreachable('not-sent');
        return work(client, request, owned);
      };
      const send = (): Promise<T> =>
        isCall || kind === 'wait'
          ? sendInTurn(this.#connector?.url, signal, inFlight, onQueued)
          : sendLookup(signal, inFlight);
      const turn = kind === 'call-that-may-ask' ? notices.during(send) : send();
      return await (owned?.track(turn) ?? turn);
    } catch (cause) {
      // SDK 1.32 and 2.6 report an abort as a timeout.
      signal?.throwIfAborted();
      const isLost = !!live && isSessionLost(cause, live.client);
      const fault = isLost ? sessionLost(cause) : cause;
      const error = failureOf(this.id, fault, isCall, live?.client, this.isUsersOwn);
      if (isLost) void live?.owned?.retire();
      const isSafe = isLost || (!isCall && TRANSIENT.includes(error.reason ?? ''));
      const failureKind = isLost ? 'session' : 'connection';
      if (!isSafe || !live?.owned || retriedFor.includes(failureKind)) throw error;
      return this.use(kind, signal, work, onQueued, [...retriedFor, failureKind]);
    }
  }

  noteList(kind: ChangeNotice['kind']): void {
    this.#live?.notices.noteList(kind);
  }

  /** Reports list changes until the signal aborts, across reconnections. */
  watch(listener: (kind: ChangeNotice['kind']) => void, signal: AbortSignal): void {
    let detach: (() => void) | undefined;
    let listed: ChangeNotice['kind'][] = [];
    const attach = ({ client, notices, owned }: Live): void => {
      listed = kindsOf(client);
      const stopListening = notices.changes.subscribe(listener);
      const stopWaiting = owned?.ended.subscribe(stopListening);
      detach = () => {
        stopListening();
        stopWaiting?.();
      };
    };
    if (this.#live) attach(this.#live);
    const stop = this.#opened.subscribe((live) => {
      attach(live);
      if (this.#hadGap) kindsOf(live.client).forEach((kind) => listener(kind));
    });
    onAbort(signal, () => {
      stop();
      detach?.();
    });
    // If the server refuses to reconnect, the user is signed out. Reporting the lists as changed
    // makes subscribers reload them, get the same refusal, and drop their copies.
    const onRefusal = (): void => listed.splice(0).forEach((kind) => listener(kind));
    if (this.#connector?.url) this.#stayConnected(signal, onRefusal).catch(() => {});
  }

  /** Ends the connection. The next request opens another. */
  async close(): Promise<void> {
    await this.#leave()?.close();
  }

  /** Like `close`, but the requests under way may finish. */
  async retire(): Promise<void> {
    this.#owner = randomId();
    await this.#leave()?.retire();
  }

  /** Reconnects as the same user. A connection that is still opening first serves its waiters. */
  async renew(): Promise<void> {
    if (this.#attempt) await Promise.allSettled([this.#attempt.live]).then(() => pause(0));
    await this.#live?.owned?.retire();
  }

  #leave(): OwnedConnection | undefined {
    this.#lifetime.abort(unreachable('not-sent'));
    this.#lifetime = new AbortController();
    this.#attempt = undefined;
    return this.#live?.owned;
  }

  /** Reconnects whenever the connection ends. After a refusal or `close`, it waits for a request. */
  async #stayConnected(signal: AbortSignal, onRefusal: () => void): Promise<void> {
    while (!signal.aborted) {
      const wanted = childOf(signal);
      const stop = onAbort(this.#lifetime.signal, () => wanted.abort());
      await keepOpen(wanted.signal, async () => {
        const { owned } = await this.#open(wanted.signal).catch((error: unknown) => {
          throw failureOf(this.id, error, false);
        });
        await owned?.ended.next(wanted.signal);
      }).catch(onRefusal);
      stop();
      wanted.release();
      if (!this.#live) await this.#opened.next(signal);
    }
  }

  async #open(signal: AbortSignal | undefined): Promise<Live> {
    signal?.throwIfAborted();
    if (this.#live) return this.#live;
    const attempt = (this.#attempt ??= this.#connect());
    attempt.waiters++;
    let stop: (() => void) | undefined;
    // A later attempt may get through while this one hangs.
    const opened = new Promise<Live>((resolve) => (stop = this.#opened.subscribe(resolve)));
    try {
      return await abortable(Promise.race([attempt.live, opened]), signal);
    } finally {
      stop?.();
      // A caller has given up, so this attempt may be hung. The next request starts a new one.
      if (this.#attempt === attempt) this.#attempt = undefined;
      if (!--attempt.waiters) attempt.controller.abort();
    }
  }

  #connect(): Attempt {
    const lifetime = this.#lifetime.signal;
    const controller = childOf(lifetime);
    const connector = this.#connector!;
    const live = sendLookup(controller.signal, (signal) => connector.connect(signal))
      .finally(controller.release)
      .then(
        (connected) => this.#adopt(connected, lifetime),
        (error: unknown) => {
          this.#hadGap ||= !controller.signal.aborted;
          throw error;
        },
      );
    return { live, waiters: 0, controller };
  }

  #adopt(connected: Connected, lifetime: AbortSignal): Live {
    if (!isSdkClient(connected.client)) {
      // The adapter owns what `connect` returns, so close it: it may have started a process.
      Promise.resolve(connected.client)
        .then((client) => client.close())
        .catch(() => {});
      throw notSdkClient(this.id, connected.client);
    }
    const owned = new OwnedConnection(connected);
    if (lifetime.aborted || this.#live) {
      void owned.retire();
      lifetime.throwIfAborted();
      return this.#live!;
    }
    const notices = ClientNotices.of(connected, this.#connector?.url, () => void owned.retire());
    const live = (this.#live = { client: connected.client, notices, owned });
    owned.ended.subscribe(() => {
      if (this.#live !== live) return;
      this.#live = undefined;
      this.#hadGap = true;
    });
    this.#opened.emit(live);
    this.#hadGap = false;
    return live;
  }
}
