// The client that the kit signs in as: one that the host has registered, or one of its own.
import '../no-eval.js';
import {
  exchangeAuthorization,
  isHttpsUrl,
  registerClient,
  resolveClientMetadata,
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthClientInformationMixed,
} from '@modelcontextprotocol/client';
import { randomId } from '../../../core/ids.js';
import { errorCodeOf, failed, startFailure } from './oauth-requests.js';

type Client = OAuthClientInformationMixed;

/** Where registrations are remembered. Some login servers take only so many. */
export interface ClientStore {
  get(key: string): Promise<Client | undefined>;
  set(key: string, client: Client): Promise<void>;
}

export interface ClientNeed {
  serverUrl: URL;
  /** The host's own client, if it has one. */
  client: Client | undefined;
  clients: ClientStore;
  redirectUrl: string;
  scope: string | undefined;
}

export async function clientFor(
  { serverUrl, client: given, clients, redirectUrl, scope }: ClientNeed,
  metadata: AuthorizationServerMetadata,
  fetchFn: FetchLike,
): Promise<Client> {
  const isDocument = given && !given.client_secret && isHttpsUrl(given.client_id);
  if (given && (!isDocument || metadata.client_id_metadata_document_supported)) return given;
  const advice = globalThis.location
    ? ' If it takes no new clients, register one and set oauth-client-id.'
    : ' Use a token, or ask this site to offer the server with a client of its own.';
  if (!metadata.registration_endpoint) {
    const problem = isDocument ? 'takes no URL as a client id' : 'has no way to register a client';
    throw failed(`The login server ${problem}.${advice}`);
  }

  // A client may ask only for the scope that it was registered with. Each server gets its own, or
  // a login server could skip the consent for one because the user has given it for another.
  const key = JSON.stringify([metadata.issuer, serverUrl.origin, redirectUrl, scope]);
  const known = await clients.get(key);
  if (known && (await isRegistered(known, redirectUrl, metadata, fetchFn))) return known;
  const clientMetadata = resolveClientMetadata({
    redirectUrl,
    clientMetadata: {
      client_name: new URL(redirectUrl).host,
      redirect_uris: [redirectUrl],
      response_types: ['code'],
      token_endpoint_auth_method: authMethodFor(metadata),
    },
  });
  const options = { metadata, clientMetadata, scope, fetchFn };
  const client = await registerClient(metadata.issuer, options).catch((error: unknown) => {
    throw startFailure(error, 'The login server refused to register a client', advice);
  });
  await clients.set(key, client);
  return client;
}

/** A public client, unless the login server takes only clients with a secret. */
function authMethodFor(metadata: AuthorizationServerMetadata): string {
  const offered = metadata.token_endpoint_auth_methods_supported ?? [];
  const usable = ['none', 'client_secret_post', 'client_secret_basic'];
  return usable.find((method) => offered.includes(method)) ?? 'none';
}

/**
 * A login server that has forgotten a client says so only to the user, on a page that leads nowhere.
 * Its token endpoint tells beforehand, since it checks the client before it looks at the code.
 */
function isRegistered(
  client: Client,
  redirectUri: string,
  metadata: AuthorizationServerMetadata,
  fetchFn: FetchLike,
): Promise<boolean> {
  return exchangeAuthorization(metadata.issuer, {
    metadata,
    clientInformation: client,
    authorizationCode: randomId(),
    codeVerifier: randomId() + randomId(),
    iss: metadata.issuer,
    redirectUri,
    fetchFn,
  }).then(
    () => true,
    (error: unknown) => !/^(invalid|unauthorized)_client$/.test(errorCodeOf(error) ?? ''),
  );
}
