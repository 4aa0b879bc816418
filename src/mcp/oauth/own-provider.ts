import type { FetchLike, OAuthClientProvider } from '@modelcontextprotocol/client';
import { errorFor } from '../../core/errors.js';
import { signedOut } from '../network/fault.js';
import { tokenIn, type Authorizer } from './authorizer.js';
import { loadOAuth } from './load-oauth.js';
import type { OwnLogin } from './oauth-in-page.js';

/**
 * Wraps the host's OAuth provider to allow one login at a time. SDK 2.6 starts a login for every
 * refused request, and each overwrites the client and PKCE verifier of the login in progress.
 */
export class OwnProvider implements Authorizer {
  readonly provider: OAuthClientProvider;

  readonly #url: URL;
  readonly #given: OAuthClientProvider;
  readonly #send: FetchLike | undefined;
  /** The server's last refusal, and the token that it was for. */
  #refusal: { challenge: string | undefined; token: string | undefined } | undefined;
  #requests = 0;
  /** The login that is under way, with the token that the provider had when it began. */
  #pending: { token: string | undefined; state?: string } | undefined;
  /** A sign-out or code exchange in progress. Requests wait for it before they read tokens. */
  #changing: Promise<unknown> | undefined;
  /** Requests to the authorization server that are under way, by URL and body. */
  readonly #posts = new Map<string, Promise<Response>>();

  constructor(url: URL, given: OAuthClientProvider, send: FetchLike | undefined) {
    this.#url = url;
    this.#given = given;
    this.#send = send;
    const overrides: Record<PropertyKey, unknown> = {
      state: () => this.#begin(),
      tokens: async (...args: Parameters<OAuthClientProvider['tokens']>) => {
        await this.#changing;
        return given.tokens(...args);
      },
    };
    // The target is empty, because a proxy may not replace the members of a frozen object.
    this.provider = new Proxy({} as OAuthClientProvider, {
      has: (_, key) => key in given,
      get(_, key) {
        if (Object.hasOwn(overrides, key)) return overrides[key];
        const value: unknown = Reflect.get(given, key);
        return typeof value === 'function' ? (value.bind(given) as unknown) : value;
      },
    });
  }

  get hasSentRequests(): boolean {
    return this.#requests > 0;
  }

  async around(send: FetchLike, url: string | URL, init: RequestInit): Promise<Response> {
    const isForLogin =
      init.method === 'POST' && !new Headers(init.headers).get('accept')?.includes('event-stream');
    if (isForLogin) return this.#postOnce(send, url, init);
    this.#requests++;
    const response = await send(url, init);
    const challenge = response.headers.get('www-authenticate') ?? undefined;
    if (response.status === 401 || response.status === 403)
      this.#refusal = { challenge, token: tokenIn(init) };
    return response;
  }

  /** Lets the next refused request start a login again. */
  abandon(): void {
    this.#pending = undefined;
  }

  signOut(): Promise<void> {
    this.abandon();
    return this.#change(async () => {
      const tokens = await this.#given.tokens();
      await this.#given.invalidateCredentials?.('tokens');
      if (!tokens) return;
      loadOAuth()
        .then(({ revokeOwn }) => revokeOwn(this.#login, tokens))
        .catch(() => {});
    });
  }

  async finish(answer: URLSearchParams): Promise<void> {
    const expected = this.#pending?.state;
    if (expected !== undefined && answer.get('state') !== expected) {
      throw errorFor('sign-in-failed', 'The answer was not for this sign-in (state). Try again.');
    }
    await this.#change(async () => {
      // Mark a login as pending even after a page load, so that a declined one does not restart.
      this.#pending ??= { token: (await this.#given.tokens())?.access_token };
      await (await loadOAuth()).finishOwn(this.#login, answer);
      this.abandon();
    });
  }

  get #login(): OwnLogin {
    const challenge = this.#refusal?.challenge;
    return { provider: this.#given, serverUrl: this.#url, challenge, send: this.#send };
  }

  /** The SDK asks for `state` just before it saves a verifier and redirects. */
  async #begin(): Promise<string | undefined> {
    const token = (await this.provider.tokens())?.access_token;
    // The current token has not been refused, so the failed request predates the last login.
    const isLate = token !== undefined && token !== this.#refusal?.token;
    // A new token means that the page has finished the pending login by itself.
    const isPending = this.#pending && (token === undefined || token === this.#pending.token);
    if (isLate || isPending) throw signedOut();
    const pending: { token: string | undefined; state?: string } = (this.#pending = { token });
    return (pending.state = await this.#given.state?.());
  }

  #change(work: () => Promise<void>): Promise<void> {
    const done = work();
    this.#changing = done.catch(() => {});
    return done;
  }

  /** Merges identical POSTs, so that parallel 401s register once and use a refresh token once. */
  async #postOnce(send: FetchLike, url: string | URL, init: RequestInit): Promise<Response> {
    const key = `${String(url)} ${init.body as string}`;
    let post = this.#posts.get(key);
    if (!post)
      this.#posts.set(key, (post = send(url, init).finally(() => this.#posts.delete(key))));
    return (await post).clone();
  }
}
