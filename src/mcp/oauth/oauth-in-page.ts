// What `connectAdapter` needs of OAuth. It is loaded on first use.
import '../client/no-eval.js';
import {
  auth,
  discoverOAuthServerInfo,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import type { Grant } from './grant.js';
import type { ClientStore } from './oauth-client.js';
import { exchangeFailure, loginFetch } from './oauth-requests.js';
import {
  beginSignIn,
  codeIn,
  finishSignIn,
  readChallenge,
  refresh,
  revoke,
  type SignInNeed,
} from './oauth.js';
import { runInPopup, type Visit } from './popup.js';

const STORAGE_KEY = 'mcp-web-components client ';

/** An OAuth client registration belongs to the site and not to a user, so all tabs share it. */
function stored<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY + key) ?? '');
  } catch {
    return undefined;
  }
}

function store(key: string, value: unknown): void {
  try {
    if (value) localStorage.setItem(STORAGE_KEY + key, JSON.stringify(value));
    else localStorage.removeItem(STORAGE_KEY + key);
  } catch {
    // Storage is blocked or full, so the next sign-in registers again.
  }
}

const clients: ClientStore = {
  get: async (key) => stored(key),
  set: async (key, client) => store(key, client),
};

async function signIn(
  need: Omit<SignInNeed, 'clients'>,
  visit: Visit,
  send: FetchLike | undefined,
): Promise<Grant> {
  const unfinished = `unfinished ${need.serverUrl.origin}`;
  const pending = await beginSignIn({ ...need, clients, isRetry: stored(unfinished) }, send);
  store(unfinished, true);
  const grant = await finishSignIn(pending, await visit(pending.loginUrl, pending.state), send);
  store(unfinished, false);
  return grant;
}

/** An `authProvider` that the host has passed, with the MCP server that it signs in to. */
export interface OwnLogin {
  provider: OAuthClientProvider;
  serverUrl: URL;
  challenge: string | undefined;
  send: FetchLike | undefined;
}

/** Fetches the authorization server's metadata, unless the provider has stored it. */
async function discoveryOf(own: OwnLogin): Promise<OAuthDiscoveryState> {
  const options = { ...readChallenge(own.challenge), fetchFn: loginFetch(own.send) };
  return (await own.provider.discoveryState?.()) ?? discoverOAuthServerInfo(own.serverUrl, options);
}

/** Finishes the login that the host's own `authProvider` has sent the user to. */
async function finishOwn(own: OwnLogin, answer: URLSearchParams): Promise<void> {
  try {
    await auth(own.provider, {
      serverUrl: own.serverUrl,
      resourceMetadataUrl: readChallenge(own.challenge).resourceMetadataUrl,
      authorizationCode: codeIn(answer, (await discoveryOf(own)).authorizationServerMetadata),
      iss: answer.get('iss') ?? undefined,
      fetchFn: loginFetch(own.send),
    });
  } catch (error) {
    throw exchangeFailure(error);
  }
}

async function revokeOwn(own: OwnLogin, tokens: Grant['tokens']): Promise<void> {
  const client = await own.provider.clientInformation();
  await revoke({ tokens, client, discovery: await discoveryOf(own) }, own.send);
}

export const oauth = { runInPopup, signIn, refresh, revoke, finishOwn, revokeOwn };
