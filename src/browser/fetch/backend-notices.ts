// Reads the handler's `events` route, a stream of servers' `list_changed` notifications.
import type { ChangeNotice, ServerInfo } from '../../core/adapter.js';
import { Emitter } from '../../core/util/emitter.js';
import { asArray, asRecord } from '../../core/util/json.js';
import { eventsOf, isEventStream } from '../../mcp/network/events.js';
import { NoticeStream, type StreamListener } from '../../mcp/network/notice-stream.js';
import { unexpected, type Backend } from './backend.js';

export class BackendNotices {
  readonly changes = new Emitter<ChangeNotice>(() => {
    this.#stream = this.#openStream();
    return () => {
      this.#stream?.stop();
      this.#stream = undefined;
    };
  });
  readonly serversOutdated = new Emitter<void>();

  readonly #backend: Backend;
  /** The servers in use. After a gap in the stream, each is reported as changed, to be safe. */
  readonly #known = new Set<string>();
  /** The kinds of list to report after a gap. Prompts join only once the page has listed some. */
  readonly #kinds = new Set<ChangeNotice['kind']>(['tools', 'resources']);
  #stream: NoticeStream | undefined;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  noteServer(server: string): void {
    this.#known.add(server);
  }

  noteList(change: ChangeNotice): void {
    this.#kinds.add(change.kind);
    this.#stream?.checkOnOpen(`${change.kind} ${change.server}`, () => this.changes.emit(change));
  }

  listServers(signal?: AbortSignal): Promise<ServerInfo[]> {
    this.#stream?.checkOnOpen('servers', () => this.serversOutdated.emit());
    return this.#fetchServers(signal);
  }

  announce(server: string): void {
    for (const kind of this.#kinds) this.changes.emit({ server, kind });
  }

  /** Opens the stream again, since it was opened with the previous user's credentials. */
  restart(): void {
    this.#known.clear();
    this.#stream?.stop();
    this.#stream &&= this.#openStream();
  }

  #openStream(): NoticeStream {
    return new NoticeStream({
      url: this.#backend.url,
      read: (signal, listener) => this.#read(signal, listener),
      catchUp: () => void this.#catchUp(),
    });
  }

  #read(signal: AbortSignal, listener: StreamListener): Promise<false | void> {
    return this.#backend.exchange('events', { signal, ifUnknown: false }, async (response) => {
      // 204 says that the adapter behind the handler has no notifications to give.
      if (response.status === 204) return false;
      if (!isEventStream(response)) {
        await response.body?.cancel();
        throw unexpected(response);
      }
      listener.onOpen();
      for await (const { event, data } of eventsOf(response)) {
        if (event !== 'change') continue;
        this.changes.emit(JSON.parse(data) as ChangeNotice);
        listener.onNotice();
      }
      return undefined;
    });
  }

  async #fetchServers(signal?: AbortSignal): Promise<ServerInfo[]> {
    const servers = await this.#backend.lookUp<ServerInfo[]>('servers', { signal });
    for (const server of asArray(servers)) this.#known.add(String(asRecord(server).id));
    return servers;
  }

  async #catchUp(): Promise<void> {
    await this.#fetchServers().catch(() => {});
    for (const server of [...this.#known]) this.announce(server);
  }
}
