// A user can enter any URL, and their server can name any authorization server. Unchecked, the
// backend would fetch its own network for them: a database, an admin page, or a cloud's credentials.
import { lookup } from 'node:dns/promises';
import type { LookupAddress, LookupOptions } from 'node:dns';
import type { LookupFunction } from 'node:net';
import type { FetchLike } from '@modelcontextprotocol/client';
import { asRecord } from '../../core/util/json.js';
import { Fault } from '../../mcp/network/fault.js';
import { addressIn, isPublicAddress } from './address.js';
import type { AllowUrl } from './options.js';

export const refused = (problem: string): Fault =>
  new Fault('address-refused', problem, { effect: 'not-sent' });

const notPublic = (): Fault => refused('is on a private network, which this site does not reach.');

async function publicAddressesOf(host: string, options?: LookupOptions): Promise<LookupAddress[]> {
  const found = await lookup(host, { ...options, all: true });
  if (found.every(({ address }) => isPublicAddress(address))) return found;
  throw notPublic();
}

/**
 * DNS rebinding can change a name's address after any earlier check, so the socket's own lookup is
 * checked.
 */
const publicLookup: LookupFunction = (host, options, done) => {
  publicAddressesOf(host, options).then(
    (found) => (options.all ? done(null, found) : done(null, found[0]!.address, found[0]!.family)),
    (error: Error) => done(error, []),
  );
};

/**
 * undici 7 installs itself as the global dispatcher if it loads before Node's own `fetch`, and
 * would then carry the host's requests too. So it is imported on the first request, after `new
 * Headers()` has made Node load its own copy.
 */
async function publicFetch(): Promise<FetchLike> {
  const { Agent, fetch } = await import('undici');
  // Turn off undici's timeouts, which a slow tool could exceed. The kit has its own.
  const dispatcher = new Agent({
    connect: { lookup: publicLookup },
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  // Undici's types are its own copies of the standard ones.
  return (url, init) =>
    fetch(url, { ...(init as object), dispatcher }) as unknown as Promise<Response>;
}

export class Guard {
  readonly #allowUrl: AllowUrl | undefined;
  #publicFetch: Promise<FetchLike> | undefined;

  constructor(allowUrl: AllowUrl | undefined) {
    // Bun 1 replaces undici with its own `fetch`, which ignores the dispatcher and so the guard.
    if (process.versions.bun)
      throw new TypeError(
        "createConnections needs Node. Under Bun, it cannot keep users' servers off your private network.",
      );
    this.#allowUrl = allowUrl;
  }

  /**
   * A `fetch` that refuses private addresses and follows no redirect. SDK 2.6 follows same-origin
   * redirects itself, and sends each through here again.
   */
  readonly fetch: FetchLike = async (given, init) => {
    const url = new URL(given);
    const request = { ...init, headers: new Headers(init?.headers), redirect: 'manual' } as const;
    if (await this.#isExempt(url)) return fetch(url, request);
    try {
      const send = await (this.#publicFetch ??= publicFetch());
      return await send(url, request);
    } catch (error) {
      const { cause } = asRecord(error);
      throw cause instanceof Fault ? cause : error;
    }
  };

  /** Throws if a request to this URL would be refused now. */
  async check(url: URL): Promise<void> {
    if (await this.#isExempt(url)) return;
    await publicAddressesOf(addressIn(url) ?? url.hostname).catch((error: unknown) => {
      // A failed DNS lookup passes here. It is reported later, as an unreachable server.
      if (error instanceof Fault) throw error;
    });
  }

  /** Whether `allowUrl` exempts the URL from the address check. Throws if the URL is refused. */
  async #isExempt(url: URL): Promise<boolean> {
    const verdict = await this.#allowUrl?.(new URL(url));
    if (verdict === true) return true;
    if (verdict !== undefined) throw refused('has an address that this site does not allow.');
    const address = addressIn(url);
    // An IP address in the URL skips the DNS lookup, and so the check there.
    if (address && !isPublicAddress(address)) throw notPublic();
    if (url.protocol !== 'https:') throw refused('must have an address that starts with https://.');
    return false;
  }
}
