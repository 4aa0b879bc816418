// Picks the OAuth client to sign in as: the host's, or one that the kit registers dynamically.
import '../client/no-eval.js';
import {
  isHttpsUrl,
  registerClient,
  resolveClientMetadata,
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthClientInformationMixed,
} from '@modelcontextprotocol/client';
import { NeedsToken, startFailure } from './oauth-requests.js';

type Client = OAuthClientInformationMixed;

/** Remembers client registrations, since some authorization servers limit their number. */
export interface ClientStore {
  get(key: string): Promise<Client | undefined>;
  set(key: string, client: Client): Promise<void>;
}

export interface ClientNeed {
  serverUrl: URL;
  /** The host's own client: one that it has registered, or the URL of its metadata document. */
  client: Client | undefined;
  clients: ClientStore;
  /**
   * The last sign-in failed or was abandoned, so register a new client. An authorization server
   * that has forgotten the stored one shows its error only to the user, and never redirects back.
   */
  isRetry?: boolean;
  redirectUrl: string;
  scope: string | undefined;
}

/** In the specification's order: the host's client, its metadata document, then a registration. */
export async function clientFor(
  { serverUrl, client: given, clients, isRetry, redirectUrl, scope }: ClientNeed,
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
    throw new NeedsToken(`The login server ${problem}.${advice}`);
  }

  // A client may ask only for the scope that it was registered with. Each MCP server gets its own
  // client, or the user's consent for one server could be reused for another without asking.
  const key = JSON.stringify([metadata.issuer, serverUrl.origin, redirectUrl, scope]);
  const known = await clients.get(key);
  if (known && !isRetry) return known;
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
    // The authorization server may limit registrations, and the stored client may still work.
    if (known) return known;
    throw startFailure(error, 'The login server refused to register a client', advice);
  });
  await clients.set(key, client);
  return client;
}

/** A public client, unless the authorization server takes only clients with a secret. */
function authMethodFor(metadata: AuthorizationServerMetadata): string {
  const offered = metadata.token_endpoint_auth_methods_supported ?? [];
  const usable = ['none', 'client_secret_post', 'client_secret_basic'];
  return usable.find((method) => offered.includes(method)) ?? 'none';
}
