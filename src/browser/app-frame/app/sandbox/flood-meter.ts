// Limits the rate of an app's messages, without mistaking a backlog for a flood.
//
// While the page is stalled, an app's messages queue up, and then they all arrive at once. No
// timestamp can say when they were sent: the relay may have stalled too, or the app may have forged
// it. So an app earns its allowance by the page's clock, and loses what it has saved up as soon as
// the page is seen to be running with no backlog.
import { MAX_APP_BACKLOG, MAX_APP_MESSAGES_PER_SECOND } from '../../../../core/limits.js';

const CHECK_MS = 250;
/** An app that stalled with the page needs a moment to send what it had put off. */
const RECOVERY_MS = 2_000;

export class FloodMeter {
  readonly #timer = setInterval(() => this.#check(), CHECK_MS);
  #allowance = MAX_APP_MESSAGES_PER_SECOND;
  #earnedAt = performance.now();
  #stalledAt = -Infinity;
  #lastCheck = { at: this.#earnedAt, allowance: this.#allowance };

  /** Counts one message, and says whether it is within the limit. */
  admit(): boolean {
    this.#earn();
    return --this.#allowance >= 0;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #earn(): void {
    const now = performance.now();
    const earned = ((now - this.#earnedAt) / 1000) * MAX_APP_MESSAGES_PER_SECOND;
    // A hidden tab's throttled timers look like an endless stall, so the allowance is capped.
    this.#allowance = Math.min(this.#allowance + earned, MAX_APP_BACKLOG);
    this.#earnedAt = now;
  }

  #check(): void {
    this.#earn();
    if (this.#earnedAt - this.#lastCheck.at > 2 * CHECK_MS) this.#stalledAt = this.#earnedAt;
    const wasStalled = this.#earnedAt - this.#stalledAt < RECOVERY_MS;
    const isCatchingUp = this.#allowance < this.#lastCheck.allowance;
    if (!wasStalled && !isCatchingUp) {
      this.#allowance = Math.min(this.#allowance, MAX_APP_MESSAGES_PER_SECOND);
    }
    this.#lastCheck = { at: this.#earnedAt, allowance: this.#allowance };
  }
}
