// Signs the author in to servers that use OAuth. The tokens stay in this process, and end with it.
import { Hono } from 'hono';
import { toUiError } from '../../core/errors.js';
import { MAX_BODY_BYTES } from '../../core/limits.js';
import type { BegunSignIn } from '../../core/wire/connections.js';
import { encodeError } from '../../core/wire/routes.js';
import { Credentials } from '../../mcp/oauth/credentials.js';
import type { Grant } from '../../mcp/oauth/grant.js';
import type { ClientStore } from '../../mcp/oauth/oauth-client.js';
import { failed } from '../../mcp/oauth/oauth-requests.js';
import { beginSignIn, finishSignIn, refresh, type PendingSignIn } from '../../mcp/oauth/oauth.js';
import {
  errorResponse,
  isSameOrigin,
  readParams,
  unchecked,
} from '../../server/handler/request.js';

/** Stores no OAuth client registration: its redirect URL has a port, which may differ next run. */
const NO_CLIENTS: ClientStore = { get: async () => undefined, set: async () => {} };

export class SignIn {
  readonly url: URL;
  credentials = this.#credentialsFor({});

  #challenge: string | undefined;
  #pending: PendingSignIn | undefined;

  constructor(url: string) {
    this.url = new URL(url);
  }

  async begin(origin: string): Promise<BegunSignIn> {
    const { loginUrl, redirectUrl, state } = (this.#pending = await beginSignIn({
      serverUrl: this.url,
      redirectUrl: `${origin}/assets/mcp/oauth-callback.html`,
      client: undefined,
      clients: NO_CLIENTS,
      scope: undefined,
      last: this.credentials.grant,
      challenge: this.#challenge,
    }));
    return { loginUrl, redirectUrl, state };
  }

  async finish(query: string): Promise<void> {
    if (!this.#pending) throw failed('No sign-in is under way. Sign in again.');
    const grant = await finishSignIn(this.#pending, new URLSearchParams(query));
    this.#pending = undefined;
    this.credentials = this.#credentialsFor(grant);
  }

  #credentialsFor(grant: Grant): Credentials {
    return new Credentials(grant, {
      renew: (last) => refresh(last),
      onChallenge: (challenge) => (this.#challenge = challenge),
    });
  }
}

/** The two routes of `createConnections` that an element's Sign in button uses. */
export const signInRoutes = (
  signIns: Map<string, SignIn>,
  onSignIn: (server: string) => void,
): Hono =>
  new Hono()
    .on('POST', ['/connection-sign-in', '/connection-callback'], async (c) => {
      if (!isSameOrigin(c.req.raw)) return c.text('Another site may not sign in here.', 403);
      const fields = { server: unchecked, query: unchecked };
      const { server, query } = await readParams(c.req.raw, fields, MAX_BODY_BYTES);
      const signIn = signIns.get(String(server));
      if (!signIn) return c.notFound();
      if (c.req.path.endsWith('sign-in'))
        return c.json(await signIn.begin(new URL(c.req.url).origin));
      await signIn.finish(String(query));
      onSignIn(String(server));
      return c.json({});
    })
    .onError((error) => errorResponse(encodeError(toUiError(error))));
