// OAuth for browsers and backends, built on the SDK's discovery, PKCE and token requests. It is
// stateless: each step returns plain data, so the next step can run in another process.
import '../client/no-eval.js';
import {
  OAuthError,
  checkResourceAllowed,
  computeScopeUnion,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  refreshAuthorization,
  resourceUrlFromServerUrl,
  selectClientAuthMethod,
  startAuthorization,
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthTokens,
} from '@modelcontextprotocol/client';
import { errorFor, isUiError } from '../../core/errors.js';
import { randomId } from '../../core/util/ids.js';
import { asRecord, asString } from '../../core/util/json.js';
import { oneLine } from '../../core/util/text.js';
import { Fault } from '../network/fault.js';
import { isToken } from './authorizer.js';
import type { Grant } from './grant.js';
import { clientFor, type ClientNeed } from './oauth-client.js';
import {
  discover,
  isSameIssuer,
  noAuthorizationServer,
  type Discovery,
} from './oauth-discovery.js';
import {
  errorCodeOf,
  exchangeFailure,
  failed,
  isSecure,
  loginFetch,
  startFailure,
} from './oauth-requests.js';

/** After one of these OAuth errors, the refresh token may still be good. */
const PASSING_ERRORS = ['server_error', 'temporarily_unavailable', 'too_many_requests'];

export interface SignInNeed extends ClientNeed {
  /** Exactly the scope to ask for. Without it, the server's challenge or metadata decides. */
  scope: string | undefined;
  /** The current grant, whose scope is requested again so that the user loses no permission. */
  last: Grant;
  /** The server's last `WWW-Authenticate`. */
  challenge: string | undefined;
  /** The scope that one refused tool call lacked. `challenge` may be from a later request. */
  missingScope?: string;
  /** Throws if the host's client is not meant for the authorization server that the server names. */
  checkIssuer?(issuer: string): Promise<void>;
}

/** A sign-in that has begun, and waits for the user to return from the login page. */
export interface PendingSignIn {
  loginUrl: string;
  redirectUrl: string;
  state: string;
  verifier: string;
  grant: Grant & Required<Pick<Grant, 'client'>> & { discovery: Discovery };
}

export const readChallenge = (challenge = ''): { resourceMetadataUrl?: URL; scope?: string } =>
  extractWWWAuthenticateParams(
    new Response(null, { headers: { 'www-authenticate': challenge.replace(/[^ -~]/g, '') } }),
  );

export async function beginSignIn(need: SignInNeed, send?: FetchLike): Promise<PendingSignIn> {
  const { serverUrl, redirectUrl, last } = need;
  const fetchFn = loginFetch(send);
  const asked = readChallenge(need.challenge);
  const metadataUrl = asked.resourceMetadataUrl?.href ?? last.discovery?.resourceMetadataUrl;
  const { isAssumed, ...discovery } = await discover(serverUrl, metadataUrl, fetchFn);
  const metadata = discovery.authorizationServerMetadata;
  const resource = resourceOf(serverUrl, discovery);
  const scope = need.scope || scopeFor(discovery, last.scope, need.missingScope ?? asked.scope);
  await need.checkIssuer?.(metadata.issuer);
  const client = await clientFor({ ...need, scope }, metadata, fetchFn).catch((error: unknown) => {
    throw isAssumed ? noAuthorizationServer() : error;
  });
  const state = randomId();
  const { authorizationUrl, codeVerifier } = await startAuthorization(metadata.issuer, {
    metadata,
    clientInformation: client,
    redirectUrl,
    scope,
    state,
    resource,
    skipOfflineAccessConsentPrompt: !!need.scope,
  }).catch((error: unknown) => {
    throw startFailure(error, 'The login server cannot be used');
  });
  const grant = { client, discovery, scope, resource };
  return { loginUrl: authorizationUrl.href, redirectUrl, state, verifier: codeVerifier, grant };
}

/**
 * The `resource` to ask a token for. It must match the server's URL, or a server could have the user
 * fetch it a token that is meant for another.
 */
function resourceOf(serverUrl: URL, { resourceMetadata }: Discovery): string {
  const requestedResource = resourceUrlFromServerUrl(serverUrl);
  // Leave out the URL's query: it may hold an API key, which the authorization server must not see.
  const resource = resourceMetadata?.resource ?? serverUrl.origin + serverUrl.pathname;
  if (checkResourceAllowed({ requestedResource, configuredResource: resource })) return resource;
  throw failed(`The server's metadata is for another address: ${oneLine(resource, 200)}`);
}

function scopeFor(discovery: Discovery, ...needed: (string | undefined)[]): string | undefined {
  const scope =
    computeScopeUnion(...needed) ?? discovery.resourceMetadata?.scopes_supported?.join(' ');
  // Many authorization servers give a refresh token only for this scope.
  const canStay =
    discovery.authorizationServerMetadata.scopes_supported?.includes('offline_access');
  return scope && canStay ? computeScopeUnion(scope, 'offline_access') : scope || undefined;
}

/** `answer` is the query string of the authorization server's redirect back. */
export async function finishSignIn(
  { state, verifier, redirectUrl, grant }: PendingSignIn,
  answer: URLSearchParams,
  send?: FetchLike,
): Promise<Grant> {
  if (answer.get('state') !== state)
    throw failed('The answer was not for this sign-in (state). Try again.');
  const metadata = grant.discovery.authorizationServerMetadata;
  const tokens = await exchangeAuthorization(metadata.issuer, {
    metadata,
    clientInformation: grant.client,
    authorizationCode: codeIn(answer, metadata),
    iss: metadata.issuer,
    codeVerifier: verifier,
    redirectUri: redirectUrl,
    resource: grant.resource,
    fetchFn: loginFetch(send),
  }).catch((error: unknown) => {
    throw exchangeFailure(error);
  });
  return withTokens(grant, tokens);
}

/**
 * The code in an authorization response. Its `iss` is checked first (RFC 9207), so that not even an
 * error is taken from another authorization server.
 */
export function codeIn(
  answer: URLSearchParams,
  metadata: AuthorizationServerMetadata | undefined,
): string {
  const iss = answer.get('iss');
  const isExpected =
    iss === null
      ? !asRecord(metadata).authorization_response_iss_parameter_supported
      : isSameIssuer(iss, metadata?.issuer ?? iss);
  if (!isExpected) {
    const [named, asked] = [iss ?? 'no login server', metadata?.issuer ?? ''];
    throw failed(`The answer names ${oneLine(named, 200)}, and not ${oneLine(asked, 200)} (iss).`);
  }
  const [error, code] = [answer.get('error'), answer.get('code')];
  if (error === 'access_denied')
    throw errorFor('declined', 'The sign-in was refused, so the server gave no access.');
  if (!error && code) return code;
  const words = answer.get('error_description') ?? error ?? 'no code';
  throw failed(`The login server answered: ${oneLine(words, 200)}`);
}

function withTokens(grant: Grant, tokens: OAuthTokens): Grant {
  if (!isToken(tokens.access_token)) throw failed('The login server sent no usable token.');
  const seconds = tokens.expires_in ?? 0;
  return { ...grant, tokens, expiresAt: seconds > 0 ? Date.now() + seconds * 1000 : undefined };
}

/** Resolves with a grant that has no tokens if the user has to sign in again. */
export async function refresh(grant: Grant, send?: FetchLike): Promise<Grant> {
  const { tokens, client, discovery } = grant;
  const refreshToken = tokens?.refresh_token;
  const signedOut = { ...grant, tokens: undefined };
  if (!refreshToken || !client || !discovery) return signedOut;
  const post = loginFetch(send);
  const fetchFn: FetchLike = async (url, init) => {
    const response = await post(url, init);
    // A 5xx or 429 says nothing about the grant, so its error code must not sign the user out.
    return response.status >= 500 || response.status === 429
      ? Response.json({ error: 'server_error' }, { status: 503 })
      : response;
  };
  const ask = (scope?: string): Promise<OAuthTokens> =>
    refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      clientInformation: client,
      resource: grant.resource ?? discovery.resourceMetadata?.resource,
      refreshToken,
      scope,
      fetchFn,
    });
  try {
    // Some authorization servers require `scope` here. Others reject it, so retry without it.
    const renewed = await ask(grant.scope).catch((error: unknown) => {
      if (grant.scope && /^invalid_(scope|request)$/.test(errorCodeOf(error) ?? '')) return ask();
      throw error;
    });
    return withTokens(grant, renewed);
  } catch (error) {
    const isRefused = error instanceof OAuthError && !PASSING_ERRORS.includes(error.code);
    if (isRefused || isUiError(error)) return signedOut;
    // The grant may still be good, so it is kept for a retry.
    const problem = 'needs a new token, and its login server gave none.';
    throw new Fault('unreachable', problem, {
      advice: 'Retry, or sign out and in again.',
      effect: 'not-sent',
    });
  }
}

/** Never rejects: the kit forgets the tokens whatever the authorization server says. */
export async function revoke(
  { tokens, client, discovery }: Grant,
  send?: FetchLike,
): Promise<void> {
  const metadata = discovery?.authorizationServerMetadata;
  const endpoint = asString(asRecord(metadata).revocation_endpoint);
  if (!endpoint || !isSecure(endpoint) || !tokens || !client) return;
  const { client_id, client_secret } = client;
  const method = selectClientAuthMethod(
    client,
    metadata?.token_endpoint_auth_methods_supported ?? [],
  );
  const fetchFn = loginFetch(send);
  // Revoke both: not every authorization server revokes the access token with the refresh token.
  const requests = [tokens.refresh_token, tokens.access_token].map(async (token) => {
    if (!token) return;
    const body = new URLSearchParams({ token, client_id });
    const headers = new Headers();
    if (method === 'client_secret_post') body.set('client_secret', client_secret ?? '');
    if (method === 'client_secret_basic')
      headers.set('authorization', `Basic ${btoa(`${client_id}:${client_secret}`)}`);
    // `keepalive`, since a page often navigates away right after a sign-out.
    await fetchFn(endpoint, { method: 'POST', headers, body, redirect: 'error', keepalive: true });
  });
  await Promise.allSettled(requests);
}
