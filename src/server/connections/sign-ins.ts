// One user's sign-ins. All state is in the store, since each step may reach a different instance.
import type { FetchLike } from '@modelcontextprotocol/client';
import { errorFor } from '../../core/errors.js';
import { KB, SIGN_IN_TIMEOUT_MS } from '../../core/limits.js';
import { pause, within } from '../../core/util/async.js';
import { randomId, sha256 } from '../../core/util/ids.js';
import { sameJson } from '../../core/util/json.js';
import type { BegunSignIn } from '../../core/wire/connections.js';
import { supersedes, type Grant } from '../../mcp/oauth/grant.js';
import { LOGIN_TIMEOUT_MS, NeedsToken, failed } from '../../mcp/oauth/oauth-requests.js';
import {
  beginSignIn,
  finishSignIn,
  refresh,
  revoke,
  type PendingSignIn,
} from '../../mcp/oauth/oauth.js';
import { checkIssuer, currentGrant, hostClientFor, registrationsIn } from './oauth-clients.js';
import { serverIn, type Records, type StoredServer, type UserRecord } from './records.js';
import { bounded } from './responses.js';
import type { Lease } from './sealed-store.js';
import type { SignInKeeper } from './server-connection.js';
import type { Site } from './site.js';

/** An authorization server's answers are stored, and so must stay small. */
const MAX_LOGIN_ANSWER_BYTES = 64 * KB;
/** A renewal's lock time: the token request's timeout, and as long again to save the tokens. */
const RENEWAL_MS = 2 * LOGIN_TIMEOUT_MS;
const SAVE_AGAIN_MS = 250;
/** How long a sign-out or removal waits to notify the server. The request continues after that. */
export const GOODBYE_MS = 2_000;

const sameSignIn = (
  { servers }: UserRecord,
  { signInId }: StoredServer,
): StoredServer | undefined => servers.find((each) => each.signInId === signInId);

export class SignIns {
  readonly #site: Site;
  readonly #records: Records;
  readonly #user: string;

  constructor(site: Site, records: Records, user: string) {
    this.#site = site;
    this.#records = records;
    this.#user = user;
  }

  /** `origin` is the page's, which completes a `redirectUrl` that is only a path. */
  async begin(id: string, origin: string): Promise<BegunSignIn> {
    const server = serverIn(await this.#records.read(), id);
    const { redirectUrl } = this.#site.options;
    if (!redirectUrl)
      throw errorFor('bad-property', 'To sign in with OAuth, createConnections needs redirectUrl.');
    const key = await this.#pendingKey(server);
    const need = {
      serverUrl: new URL(server.url),
      redirectUrl: new URL(redirectUrl, origin).href,
      client: hostClientFor(this.#site, server.url),
      clients: registrationsIn(this.#site),
      checkIssuer: (issuer: string) => checkIssuer(this.#site, server, issuer),
      // Success changes `signInId`, and so the key. A value here means an unfinished attempt.
      isRetry: !!(await this.#site.store.get(key).catch(() => undefined)),
      scope: this.#site.offeredAt(server.url)?.oauthScope,
      last: server.grant,
      challenge: server.challenge,
    };
    const pending = await beginSignIn(need, this.#fetchFor(server)).catch((error: unknown) => {
      if (!(error instanceof NeedsToken)) throw error;
      throw errorFor('sign-in-failed', error.message, { signIn: { server: id, method: 'bearer' } });
    });
    await this.#site.store.set(key, pending, SIGN_IN_TIMEOUT_MS);
    return { loginUrl: pending.loginUrl, redirectUrl: pending.redirectUrl, state: pending.state };
  }

  /** The pending sign-in's store key includes the user, so no other user can finish it. */
  async finish(id: string, answer: URLSearchParams): Promise<void> {
    const server = serverIn(await this.#records.read(), id);
    const key = await this.#pendingKey(server);
    const pending = await this.#site.store.locked(key, LOGIN_TIMEOUT_MS, async () => {
      const found = await this.#site.store.get<PendingSignIn>(key);
      if (found?.state !== answer.get('state'))
        throw failed('This sign-in has expired, or was not begun by you. Sign in again.');
      // Mark it as spent: an authorization server that gets a code twice revokes its tokens.
      await this.#site.store.set(key, { isSpent: true }, SIGN_IN_TIMEOUT_MS);
      return found;
    });
    const grant = await finishSignIn(pending, answer, this.#fetchFor(server));
    const isUnchanged = (record: UserRecord): StoredServer => {
      const current = sameSignIn(record, server);
      if (current) return current;
      throw failed('The server was changed during the sign-in. Sign in again.');
    };
    await this.#replace(isUnchanged, grant).catch(async (error: unknown) => {
      await this.revoke({ ...server, grant });
      throw error;
    });
  }

  /** Replaces the current sign-in with a pasted token, or with an empty grant to sign out. */
  replace(id: string, grant: Grant): Promise<void> {
    return this.#replace((record) => serverIn(record, id), grant);
  }

  revoke(server: StoredServer): Promise<void> {
    return within(GOODBYE_MS, revoke(currentGrant(this.#site, server), this.#fetchFor(server)));
  }

  /** Saves renewed tokens and status to the record, for as long as this sign-in is current. */
  keeperOf(server: StoredServer): SignInKeeper {
    const save = (fields: Partial<StoredServer>): Promise<unknown> =>
      this.#records.change((record) => Object.assign(sameSignIn(record, server) ?? {}, fields));
    return {
      renew: (grant) => this.#renew(server, grant),
      onChallenge: async (whole) => {
        const challenge = whole.slice(0, 2 * KB);
        const current = sameSignIn(await this.#records.read(), server);
        if (current && current.challenge !== challenge) await save({ challenge });
      },
      // Best effort: no request should wait for the status to be saved, or fail because of it.
      onProblem: (problem) => void save({ problem }).catch(() => {}),
    };
  }

  async #replace(pick: (record: UserRecord) => StoredServer, grant: Grant): Promise<void> {
    const last = await this.#records.change((record) => {
      const server = pick(record);
      const before = { ...server };
      Object.assign(server, { grant, signInId: randomId(), problem: undefined });
      return before;
    });
    if (supersedes(grant, last.grant)) await this.revoke(last);
  }

  /** A refresh token may work only once, so one instance renews and the others use its result. */
  async #renew(server: StoredServer, refused: Grant): Promise<Grant> {
    // A pasted token cannot be renewed. Keep it: it may work again, and the user may have no copy.
    if (!refused.discovery) return refused;
    return this.#site.store.locked(`renew:${server.signInId}`, RENEWAL_MS, async (lease) => {
      const current = sameSignIn(await this.#records.read(), server);
      if (!current || !sameJson(current.grant.tokens, refused.tokens)) return current?.grant ?? {};
      const grant = await refresh(currentGrant(this.#site, current), this.#fetchFor(server));
      if (await this.#save(current, grant, lease)) return grant;
      // The user has signed out meanwhile.
      await this.revoke({ ...server, grant });
      return {};
    });
  }

  /**
   * Saves renewed tokens, or resolves with `false` if the sign-in has ended. The stored refresh
   * token is spent by now, so a failing store is retried for as long as the lock lasts.
   */
  async #save(server: StoredServer, grant: Grant, lease: Lease): Promise<boolean> {
    try {
      return await this.#records.change((record) => {
        const current = sameSignIn(record, server);
        // A write that seemed to fail may have succeeded and been renewed since. Keep newer tokens.
        if (current && sameJson(current.grant.tokens, server.grant.tokens)) current.grant = grant;
        return !!current;
      });
    } catch (error) {
      if (!lease.hasTime()) throw error;
      await pause(SAVE_AGAIN_MS);
      return this.#save(server, grant, lease);
    }
  }

  async #pendingKey({ signInId }: StoredServer): Promise<string> {
    return `mcp-sign-in:${await sha256([this.#user, signInId])}`;
  }

  #fetchFor({ url }: StoredServer): FetchLike {
    return bounded(this.#site.fetchFor(url), MAX_LOGIN_ANSWER_BYTES);
  }
}
