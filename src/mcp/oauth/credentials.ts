import type { AuthProvider, FetchLike } from '@modelcontextprotocol/client';
import { errorFor } from '../../core/errors.js';
import { asArray, asRecord, asString } from '../../core/util/json.js';
import { oneLine, quote } from '../../core/util/text.js';
import { tokenIn, type Authorizer } from './authorizer.js';
import type { Grant } from './grant.js';

/** Whoever stores a sign-in: the page, or the backend. */
export interface GrantKeeper {
  /** Returns the grant to use after the access token has expired or was refused. */
  renew(grant: Grant): Promise<Grant>;
  /** Gets the `WWW-Authenticate` of a refusal, which says where to sign in and for what scope. */
  onChallenge(challenge: string): unknown;
  /** The token was renewed, or is gone. */
  onChange?(): void;
  /** The server has refused a token, and no renewal has helped. */
  onRefusal?(): void;
}

/**
 * The tokens of one sign-in. A connection keeps those that it was opened with, so one user's
 * request is never retried with the next user's token, and its late 401 cannot sign that user out.
 */
export class Credentials implements Authorizer {
  grant: Grant;

  /** Cleared when this sign-in ends or is replaced, which stops renewals and callbacks. */
  #keeper: GrantKeeper | undefined;
  #renewing: Promise<void> | undefined;
  #wasAccepted = false;

  constructor(grant: Grant, keeper: GrantKeeper) {
    this.grant = grant;
    this.#keeper = keeper;
  }

  get token(): string | undefined {
    return this.grant.tokens?.access_token;
  }

  /** Whether the server has ever served a request with these tokens. */
  get wasAccepted(): boolean {
    return this.#wasAccepted;
  }

  readonly provider: AuthProvider = {
    token: async () => {
      // Not every server answers an expired token with HTTP 401.
      const { tokens, expiresAt = Infinity } = this.grant;
      if (tokens?.refresh_token && expiresAt <= Date.now()) await this.#renew();
      return this.token;
    },
  };

  /**
   * Sends a request, and on a 401 renews the token and sends it again. The `onUnauthorized` of SDK
   * 2.6 cannot do that, as it is not told which token was refused.
   */
  async around(send: FetchLike, url: string | URL, init: RequestInit): Promise<Response> {
    const sent = tokenIn(init);
    let response = await send(url, init);
    if (response.status === 401 && sent) {
      if (sent === this.token) await this.#renew();
      if (this.token && this.token !== sent && this.#keeper) {
        const headers = new Headers(init.headers);
        headers.set('authorization', `Bearer ${this.token}`);
        void response.body?.cancel().catch(() => {});
        response = await send(url, { ...init, headers });
      }
      if (response.status === 401) this.#keeper?.onRefusal?.();
    }
    if (response.ok && sent) this.#wasAccepted = true;
    const challenge = !response.ok && response.headers.get('www-authenticate');
    if (challenge) await this.#keeper?.onChallenge(challenge);
    return response;
  }

  /** Servers that were written for ChatGPT ask for a sign-in in a tool's result, with HTTP 200. */
  async refuseIfChallenged<Result>(server: string, result: Result): Promise<Result> {
    const { isError, content, _meta } = asRecord(result);
    const challenge = asString([asRecord(_meta)['mcp/www_authenticate']].flat()[0]);
    if (!isError || !challenge) return result;
    await this.#keeper?.onChallenge(challenge);
    const words = oneLine(asString(asRecord(asArray(content)[0]).text) ?? '', 200);
    throw errorFor(
      this.token && challenge.includes('insufficient_scope') ? 'forbidden' : 'signed-out',
      `Server ${quote(server)} asks for a sign-in. ${words}`.trim(),
      { effect: 'ended' },
    );
  }

  /**
   * Stops renewing, and resolves with the final grant once any renewal in flight has ended. The
   * token is kept, so that a connection can still close its session.
   */
  async end(): Promise<Grant> {
    this.#keeper = undefined;
    await this.#renewing?.catch(() => {});
    return this.grant;
  }

  /** Requests that fail together share one renewal: a refresh token may be good only once. */
  #renew(): Promise<void> | undefined {
    return (this.#renewing ??= this.#keeper
      ?.renew(this.grant)
      .then((renewed) => {
        this.grant = renewed;
        this.#keeper?.onChange?.();
      })
      .finally(() => (this.#renewing = undefined)));
  }
}
