import type { FetchLike } from '@modelcontextprotocol/client';
import type { Policy } from '../../core/policy.js';
import { isRecord } from '../../core/util/json.js';
import { Fault } from '../../mcp/network/fault.js';
import { Guard } from './guard.js';
import type { ConnectionsOptions, OfferedServer } from './options.js';
import { SealedStore } from './sealed-store.js';

/** What all users share: the host's options, its store, and the guard on outbound requests. */
export class Site {
  readonly options: ConnectionsOptions;
  readonly store: SealedStore;
  readonly offered: OfferedServer[];
  readonly #guard: Guard;

  constructor(options: ConnectionsOptions) {
    this.options = options;
    this.store = new SealedStore(options.store, [options.secret].flat());
    this.offered = (options.offered ?? []).map((each) => ({
      ...each,
      url: new URL(each.url).href,
    }));
    this.#guard = new Guard(options.allowUrl);
  }

  /**
   * Looks an offered server up by URL and never by id, so that a user's own server cannot get its
   * exemption from the guard or its client secret.
   */
  offeredAt(url: string): OfferedServer | undefined {
    return this.offered.find((each) => each.url === url);
  }

  async policyFor(user: string): Promise<Policy> {
    const policy = this.options.policy ? await this.options.policy(user) : {};
    if (isRecord(policy)) return policy;
    throw new TypeError('The policy of createConnections must return an object. {} allows all.');
  }

  /** The `fetch` for one server and its authorization server. Offered servers skip the guard. */
  fetchFor(url: string): FetchLike {
    return this.offeredAt(url) ? (...request) => fetch(...request) : this.#guard.fetch;
  }

  async checkAddress(url: URL): Promise<void> {
    if (this.offeredAt(url.href)) return;
    await this.#guard.check(url).catch((error: unknown) => {
      throw error instanceof Fault ? error.toError('This server', false) : error;
    });
  }
}
