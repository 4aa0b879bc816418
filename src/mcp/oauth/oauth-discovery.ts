// Finds an MCP server's authorization server, and validates its metadata.
import '../client/no-eval.js';
import {
  discoverOAuthServerInfo,
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { oneLine } from '../../core/util/text.js';
import { NeedsToken, corsHint, failed, isSecure, startFailure } from './oauth-requests.js';

export type Discovery = OAuthDiscoveryState & {
  authorizationServerMetadata: AuthorizationServerMetadata;
};

export const noAuthorizationServer = (): NeedsToken =>
  new NeedsToken(`This server names no login server, so it may need a token instead.${corsHint()}`);

/** Real authorization servers write their issuer URL both with and without a final slash. */
export const isSameIssuer = (a: string, b: string): boolean =>
  a.replace(/\/$/, '') === b.replace(/\/$/, '');

/** Where protocol 2025-03-26 puts the endpoints of a server that publishes no metadata. */
const defaultMetadata = ({ origin }: URL): AuthorizationServerMetadata => ({
  issuer: origin,
  authorization_endpoint: `${origin}/authorize`,
  token_endpoint: `${origin}/token`,
  registration_endpoint: `${origin}/register`,
  response_types_supported: ['code'],
});

/** `isAssumed`: the server has no metadata, so its default endpoints may not exist either. */
export async function discover(
  serverUrl: URL,
  resourceMetadataUrl: string | undefined,
  send: FetchLike,
): Promise<Discovery & { isAssumed: boolean }> {
  // SDK 2.6 does not tell missing metadata from metadata that failed to load, so this counts the
  // requests that did not end in a 404.
  let otherThan404 = 0;
  const fetchFn: FetchLike = async (url, init) => {
    otherThan404++;
    const response = await send(url, init);
    if (response.status === 404) otherThan404--;
    return response;
  };
  const found = await discoverOAuthServerInfo(serverUrl, {
    resourceMetadataUrl: resourceMetadataUrl ? new URL(resourceMetadataUrl) : undefined,
    skipIssuerMetadataValidation: true,
    fetchFn,
  }).catch((error: unknown) => {
    throw startFailure(error, "The login server's metadata cannot be used");
  });
  const isAssumed = !otherThan404;
  const metadata = isAssumed ? defaultMetadata(serverUrl) : found.authorizationServerMetadata;
  if (!metadata && !found.resourceMetadata) throw noAuthorizationServer();
  if (!metadata) throw failed(`The login server's metadata cannot be read.${corsHint()}`);
  const [named, asked] = [metadata.issuer, found.authorizationServerUrl];
  // With protocol 2025-03-26 a server names no issuer, so any on its own origin will do.
  const isOwn = !found.resourceMetadata && named.startsWith(`${serverUrl.origin}/`);
  if (!isOwn && !isSameIssuer(named, asked)) {
    const problem = `is that of ${oneLine(named, 200)}, and not of ${oneLine(asked, 200)}`;
    throw failed(`The login server's metadata ${problem} (issuer).`);
  }
  // The popup still has the page's origin, so a `javascript:` URL would run as the page.
  if (![metadata.authorization_endpoint, metadata.token_endpoint].every(isSecure))
    throw isAssumed
      ? noAuthorizationServer()
      : failed('The login server has an address that is not https.');
  return { ...found, resourceMetadataUrl, authorizationServerMetadata: metadata, isAssumed };
}
