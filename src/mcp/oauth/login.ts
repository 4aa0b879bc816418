// The user's sign-in to one server, which every adapter and element with that URL shares.
import type { FetchLike } from '@modelcontextprotocol/client';
import type {
  AdapterSignIn,
  AuthMethod,
  AuthSettings,
  SignIn,
  SignInRequest,
} from '../../core/control.js';
import { errorFor, toUiError, type McpUiError } from '../../core/errors.js';
import { DELIVERY_TIMEOUT_MS } from '../../core/limits.js';
import { abortable, within } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { asRecord, asString, withoutNulls } from '../../core/util/json.js';
import { Credentials } from './credentials.js';
import { pastedGrant, supersedes, type Grant } from './grant.js';
import { loadOAuth } from './load-oauth.js';
import { closingOnFailure, openPopup, redirectUrlFor } from './open-popup.js';

type Settings = AuthSettings & { fetch?: FetchLike };

const NEEDS_BROWSER =
  "auth: 'oauth' opens a popup, and so needs a browser. On a backend, use createConnections or pass an authProvider.";

const shared = new Map<string, Login>();

export class Login implements AdapterSignIn {
  /** A backend serves many users, so there each adapter has a login of its own. */
  static for(url: URL): Login {
    if (!globalThis.document) return new Login(url);
    if (!shared.has(url.href)) shared.set(url.href, new Login(url));
    return shared.get(url.href)!;
  }

  readonly changes = new Emitter<'signed-in' | 'signed-out' | 'status'>();

  readonly #url: URL;
  #settings: Settings = {};
  #credentials: Credentials;
  /** The server's last `WWW-Authenticate`, which says where to sign in and for what scope. */
  #challenge: string | undefined;
  #attempt: SignIn['attempt'];
  #flow: AbortController | undefined;
  readonly #cancelling = new Set<Promise<void>>();

  private constructor(url: URL) {
    this.#url = url;
    this.#credentials = this.#storedCredentials();
  }

  get method(): AuthMethod | undefined {
    return this.#settings.auth;
  }

  get credentials(): Credentials {
    return this.#credentials;
  }

  get isSignedIn(): boolean {
    return !!this.#credentials.token;
  }

  get attempt(): SignIn['attempt'] {
    return this.#attempt;
  }

  configure({ auth, oauthClientId, oauthRedirectUrl, oauthScope, fetch }: Settings): void {
    const isOn = auth === 'oauth' || auth === 'bearer';
    const given = { ...(isOn && { auth, oauthClientId, oauthRedirectUrl, oauthScope }), fetch };
    this.#settings = { ...this.#settings, ...withoutNulls(given) };
  }

  async start({ view, token, refusal }: SignInRequest): Promise<void> {
    this.#flow?.abort();
    const { signal } = (this.#flow = new AbortController());
    const fail = (error: McpUiError): void => void (signal.aborted || this.#setAttempt(error));
    const finish = (grant: Grant): void => {
      signal.throwIfAborted();
      const isOther = supersedes(grant, this.#credentials.grant);
      const last = this.#replace(grant);
      if (isOther) this.#revoke(last);
    };
    try {
      if (this.method !== 'oauth') return finish(pastedGrant(token));
      if (!globalThis.document) throw errorFor('bad-property', NEEDS_BROWSER);
      const { oauthClientId, oauthRedirectUrl, oauthScope, fetch } = this.#settings;
      const redirectUrl = redirectUrlFor(oauthRedirectUrl);
      const opened = openPopup(view ?? window);
      this.#setAttempt('waiting');
      const { runInPopup, signIn } = await closingOnFailure(opened, abortable(loadOAuth(), signal));
      const need = {
        serverUrl: this.#url,
        redirectUrl,
        client: oauthClientId ? { client_id: oauthClientId } : undefined,
        scope: oauthScope,
        last: this.#credentials.grant,
        challenge: this.#challenge,
        missingScope: asString(asRecord(refusal?.cause).requiredScope),
      };
      await runInPopup(opened, signal, (visit) => {
        const finished = signIn(need, visit, fetch).then(finish);
        // The sign-in can still fail after `runInPopup` has wrongly reported the popup as closed.
        finished.catch((error: unknown) => fail(toUiError(error)));
        return finished;
      });
    } catch (cause) {
      signal.throwIfAborted();
      const error = toUiError(cause);
      fail(error);
      throw error;
    }
  }

  signOut(): void {
    this.#flow?.abort();
    this.#revoke(this.#replace({}));
  }

  restore(): void {
    this.#flow?.abort();
    void this.#credentials.end();
    this.#credentials = this.#storedCredentials();
    this.#setAttempt(undefined);
  }

  /** Delays revoking a token until its tool calls are cancelled, since a cancel needs it. */
  revokeAfter(cancelled: Promise<void>): void {
    this.#cancelling.add(cancelled);
    void cancelled.finally(() => this.#cancelling.delete(cancelled));
  }

  #revoke(ended: Promise<Grant>): void {
    within(DELIVERY_TIMEOUT_MS, Promise.all(this.#cancelling))
      .then(() => ended)
      .then(
        async (grant) => grant.discovery && (await loadOAuth()).revoke(grant, this.#settings.fetch),
      )
      .catch(() => {});
  }

  /** Resolves with the grant that was replaced. */
  #replace(grant: Grant): Promise<Grant> {
    const ended = this.#credentials.end();
    this.#challenge = undefined;
    this.#credentials = this.#credentialsFor(grant, 'new');
    this.#attempt = undefined;
    this.#store();
    this.changes.emit(grant.tokens ? 'signed-in' : 'signed-out');
    return ended;
  }

  #storedCredentials(): Credentials {
    const stored = this.#withStorage((storage, key) => asRecord(JSON.parse(storage.getItem(key)!)));
    return this.#credentialsFor(stored ?? {}, 'restored');
  }

  #credentialsFor(grant: Grant, age: 'new' | 'restored'): Credentials {
    const credentials = new Credentials(grant, {
      renew: async (last) =>
        last.tokens?.refresh_token
          ? (await loadOAuth()).refresh(last, this.#settings.fetch)
          : { ...last, tokens: undefined },
      onChallenge: (challenge) => (this.#challenge = challenge),
      onChange: () => {
        this.#store();
        this.changes.emit('status');
      },
      onRefusal: () => {
        // An OAuth token that has merely expired needs no explanation.
        const hasExpired = grant.discovery && (age === 'restored' || credentials.wasAccepted);
        if (hasExpired || this.#attempt === 'waiting') return;
        this.#setAttempt(errorFor('sign-in-failed', 'The server refused this token.'));
      },
    });
    return credentials;
  }

  #setAttempt(attempt: SignIn['attempt']): void {
    this.#attempt = attempt;
    this.changes.emit('status');
  }

  #store(): void {
    const { grant } = this.#credentials;
    this.#withStorage((storage, key) => {
      // If the storage is full, the last user's tokens must not stay in it.
      storage.removeItem(key);
      if (grant.tokens) storage.setItem(key, JSON.stringify(grant));
    });
  }

  /** If the browser blocks `sessionStorage`, a sign-in lasts only until the page unloads. */
  #withStorage<T>(use: (storage: Storage, key: string) => T): T | undefined {
    try {
      return use(window.sessionStorage, `mcp-web-components sign-in ${this.#url.href}`);
    } catch {
      return undefined;
    }
  }
}
