import { McpUiError } from '../core/errors.js';
import { quote } from '../core/text.js';

export const overLimit = (server: string, limit: string): McpUiError =>
  new McpUiError('limit-exceeded', `Server ${quote(server)} went over the limit of ${limit}.`);

export interface QuotaRule {
  perServer: number;
  /** More than `perServer`, so that one server cannot leave the others with nothing. */
  perUser: number;
  words(limit: number): string;
}

/** One server's part of something that all of a user's servers share. */
export class Quota {
  readonly #server: string;
  readonly #rule: QuotaRule;
  readonly #ofUser: { used: number };
  readonly #amounts = new Map<unknown, number>();
  #used = 0;

  constructor(server: string, rule: QuotaRule, ofUser: { used: number }) {
    this.#server = server;
    this.#rule = rule;
    this.#ofUser = ofUser;
  }

  get(holder: unknown): number {
    return this.#amounts.get(holder) ?? 0;
  }

  /** Sets how much one holder takes. It throws, and changes nothing, if that does not fit. */
  set(holder: unknown, amount: number): void {
    const { perServer, perUser, words } = this.#rule;
    const more = amount - this.get(holder);
    if (this.#used + more > perServer) throw overLimit(this.#server, words(perServer));
    if (this.#ofUser.used + more > perUser)
      throw overLimit(this.#server, `${words(perUser)}, for all of your servers together`);
    this.#used += more;
    this.#ofUser.used += more;
    if (amount) this.#amounts.set(holder, amount);
    else this.#amounts.delete(holder);
  }

  clear(): void {
    for (const holder of this.#amounts.keys()) this.set(holder, 0);
  }
}
