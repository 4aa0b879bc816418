// An approval can be open in two tabs, and a page can reload during a tool call. So each call has
// one entry in the store. The first request to write it decides the call, and the others read it.
import type { Ticket } from '../call/card.js';
import { asOutcome, type Outcome, type OutcomeReport } from '../call/outcome.js';
import { pause } from '../util/async.js';
import { sha256 } from '../util/ids.js';
import { withDeadlines, type CallStore } from './call-store.js';

export const APPROVAL_TTL_MS = 90 * 24 * 60 * 60_000;
/** For a tool call that needed no approval. Its entry only tells a reloaded card how it ended. */
export const UNASKED_TTL_MS = 24 * 60 * 60_000;
/** A running call's entry has a deadline, which its process renews, so a crash shows up soon. */
const LEASE_MS = 60_000;
const RENEW_MS = 10_000;
const POLL_MS = 300;

export class OutcomeLog {
  readonly #store: CallStore;
  readonly #key: Promise<string>;
  readonly #ttlMs: number;
  #lastWrite: Promise<unknown> = Promise.resolve();
  #renewal: ReturnType<typeof setInterval> | undefined;

  constructor(store: CallStore, { id, callId }: Ticket, ttlMs = APPROVAL_TTL_MS) {
    this.#store = withDeadlines(store);
    this.#key = sha256([id, callId]).then((hash) => `mcp-approval:${hash}`);
    this.#ttlMs = ttlMs;
  }

  async read(): Promise<OutcomeReport> {
    const entry = await this.#store.get(await this.#key);
    if (entry == null) return {};
    const [word, deadline] = entry.split(' ');
    return { outcome: asOutcome(word), isLive: Number(deadline) > Date.now() };
  }

  /** Writes the entry only if none exists yet, and says whether it did. */
  async claim(report: OutcomeReport): Promise<boolean> {
    return this.#store.add(await this.#key, entryFor(report), this.#ttlMs);
  }

  /**
   * Marks the call as running until `end`. `outcome` is what readers conclude if this process dies
   * first.
   */
  hold(outcome: Outcome): Promise<unknown> {
    const write = (): Promise<unknown> => this.#write({ outcome, isLive: true });
    clearInterval(this.#renewal);
    this.#renewal = setInterval(() => write().catch(() => {}), RENEW_MS);
    return write();
  }

  /** If this write fails, readers get the outcome given to `hold`, once its deadline passes. */
  async end(outcome: Outcome): Promise<void> {
    clearInterval(this.#renewal);
    await this.#write({ outcome }).catch(console.error);
  }

  /** Waits for a call that another request runs. */
  async ended(signal: AbortSignal | undefined): Promise<Outcome> {
    for (;;) {
      const { outcome = 'may-have-run', isLive } = await this.read();
      if (!isLive || signal?.aborted) return outcome;
      await pause(POLL_MS, signal);
    }
  }

  /** Writes go out in order, so that the last one stands. */
  #write(report: OutcomeReport): Promise<unknown> {
    const send = async (): Promise<unknown> =>
      this.#store.set(await this.#key, entryFor(report), this.#ttlMs);
    return (this.#lastWrite = this.#lastWrite.then(send, send));
  }
}

const entryFor = ({ outcome, isLive }: OutcomeReport): string =>
  isLive ? `${outcome} ${Date.now() + LEASE_MS}` : String(outcome);
