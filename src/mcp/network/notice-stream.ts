import { messageOf } from '../../core/errors.js';
import { childOf, onAbort, pause } from '../../core/util/async.js';
import { keepOpen } from '../../core/util/backoff.js';
import { warnOnce } from '../../core/util/warn.js';
import { NOTICES_LOCK, QUESTIONS_LOCK, sharesStreams } from './connections.js';
import { lockAny } from './locks.js';
import { pageChanges, pageState } from './page.js';

/** How long a tool call waits for the stream to open, since an elicitation may come on it. */
const OPENING_MS = 1_000;
/** How often to reload lists while another tab has the stream, or a proxy buffers it. */
const POLL_MS = 30_000;

export interface StreamListener {
  onOpen(): void;
  onNotice(): void;
}

export interface NoticeSource {
  /** Where the stream comes from, if the kit itself fetches it. */
  url: URL | undefined;
  /** Reads the stream until it ends. Resolves with `false` if the server has none to give. */
  read(signal: AbortSignal, listener: StreamListener): Promise<false | void>;
  /** Reports everything as changed, since notifications are not replayed. */
  catchUp(): void;
}

/**
 * Keeps a stream of change notifications open while the page is visible. No change is lost: a list
 * that was loaded before the stream opened is reloaded, and after a disconnection all lists are.
 */
export class NoticeStream {
  readonly #source: NoticeSource;
  readonly #unsubscribe = pageChanges.subscribe(() => this.#followPage());
  /** `standby`: another tab has the lock. */
  #state: 'standby' | 'connecting' | 'open' | 'hidden' | 'refused' | 'stopped' = 'hidden';
  #run: AbortController | undefined;
  #lock: string | undefined;
  #calls = 0;
  /** Resolves when the stream has opened or ended, or after `OPENING_MS`. */
  #opening: Promise<void> | undefined;
  readonly #checks = new Map<string, () => void>();

  constructor(source: NoticeSource) {
    this.#source = source;
    if (pageState() === 'visible') this.#start();
  }

  /** Notes that a list is being asked for. If the stream is not open, `check` runs once it is. */
  checkOnOpen(list: string, check: () => void): void {
    // A stream that was refused is tried again with each new list, since the user may have signed in
    // meanwhile.
    if (this.#state === 'refused') this.#start();
    if (this.#state !== 'open') this.#checks.set(list, check);
  }

  /**
   * Keeps the stream open during a call, even in a hidden tab. A server before 2026-07-28 may send an
   * elicitation on it.
   */
  async during<T>(call: () => Promise<T>): Promise<T> {
    if (!this.#calls++ && (this.#state === 'hidden' || this.#state === 'standby')) this.#start();
    try {
      await this.#opening;
      return await call();
    } finally {
      if (!--this.#calls && this.#state !== 'stopped') {
        if (this.#lock !== NOTICES_LOCK && sharesStreams(this.#source.url)) this.#end('hidden');
        this.#followPage();
      }
    }
  }

  stop(): void {
    this.#unsubscribe();
    this.#end('stopped');
  }

  #followPage(): void {
    const page = pageState();
    if (page === 'hidden' && this.#calls) return;
    if (page !== 'visible') return this.#end('hidden');
    if (this.#state !== 'hidden') return;
    this.#start();
    this.#catchUp();
  }

  #start(): void {
    this.#run?.abort();
    const { signal } = (this.#run = new AbortController());
    const opening = childOf(signal);
    this.#opening = pause(OPENING_MS, opening.signal);
    void this.#listen(signal, () => opening.abort());
  }

  #end(state: 'hidden' | 'refused' | 'stopped'): void {
    this.#state = state;
    this.#lock = undefined;
    this.#run?.abort();
  }

  #catchUp(): void {
    this.#checks.clear();
    this.#source.catchUp();
  }

  async #listen(signal: AbortSignal, endOpening: () => void): Promise<void> {
    const poll = setInterval(() => this.#state !== 'open' && this.#catchUp(), POLL_MS);
    onAbort(signal, () => clearInterval(poll));
    let wasOpen = false;
    try {
      const { url } = this.#source;
      const otherTabs = sharesStreams(url) ? await this.#awaitLock(url, signal) : undefined;
      const onNotice = (): void => {
        if (!signal.aborted) otherTabs?.postMessage('changed');
      };
      const onOpen = (): void => {
        if (signal.aborted) return;
        this.#state = 'open';
        endOpening();
        // Other tabs hear of changes only through this stream, so they must check for any that they
        // have missed.
        onNotice();
        if (wasOpen) this.#catchUp();
        for (const check of this.#checks.values()) check();
        this.#checks.clear();
        wasOpen = true;
      };
      this.#state = 'connecting';
      await keepOpen(signal, async () => {
        const outcome = await this.#source.read(signal, { onOpen, onNotice }).finally(() => {
          if (!signal.aborted) this.#state = 'connecting';
        });
        if (outcome === false && !signal.aborted) this.stop();
      });
    } catch (refusal) {
      if (signal.aborted) return;
      this.#end('refused');
      warnOnce(`Lists will not update by themselves. ${messageOf(refusal)}`);
      // The user may have been signed out. Reloading the lists makes the elements show that.
      if (wasOpen) this.#catchUp();
    }
  }

  /**
   * Takes a stream lock until the signal aborts. While it waits, the tab that has the stream relays
   * changes. That tab may have another user, so its message says only that something changed.
   */
  async #awaitLock(url: URL, signal: AbortSignal): Promise<BroadcastChannel> {
    this.#state = 'standby';
    const otherTabs = new BroadcastChannel(`mcp-web-components ${url.href}`);
    onAbort(signal, () => otherTabs.close());
    otherTabs.onmessage = () => this.#catchUp();
    const names = this.#calls ? [NOTICES_LOCK, QUESTIONS_LOCK] : [NOTICES_LOCK];
    const { name, release } = await lockAny(url.origin, names, signal);
    if (signal.aborted) release();
    signal.throwIfAborted();
    onAbort(signal, release);
    this.#lock = name;
    otherTabs.onmessage = null;
    return otherTabs;
  }
}
