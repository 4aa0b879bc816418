// The OAuth clients that all of a site's users share: the host's own, and those that the kit registers.
import type { OAuthClientInformationMixed as Client } from '@modelcontextprotocol/client';
import { sha256 } from '../../core/util/ids.js';
import { oneLine } from '../../core/util/text.js';
import type { Grant } from '../../mcp/oauth/grant.js';
import type { ClientStore } from '../../mcp/oauth/oauth-client.js';
import { isSameIssuer } from '../../mcp/oauth/oauth-discovery.js';
import { failed } from '../../mcp/oauth/oauth-requests.js';
import type { StoredServer } from './records.js';
import type { Site } from './site.js';

const REGISTRATION_TTL_MS = 90 * 24 * 3_600_000;

const issuerOf = ({ discovery }: Grant): string =>
  discovery?.authorizationServerMetadata?.issuer ?? '';

/** The host's OAuth client for this server, or else the host's client ID metadata document. */
export function hostClientFor(site: Site, url: string): Client | undefined {
  const { oauthClientId, oauthClientSecret } = site.offeredAt(url) ?? {};
  const { clientMetadataUrl } = site.options;
  if (oauthClientId)
    return { client_id: oauthClientId, client_secret: oauthClientSecret || undefined };
  return clientMetadataUrl ? { client_id: clientMetadataUrl } : undefined;
}

export function registrationsIn({ store }: Site): ClientStore {
  const keyOf = async (key: string): Promise<string> => `mcp-client:${await sha256(key)}`;
  return {
    // A registration that cannot be read or decrypted counts as missing, so a new one is made.
    get: async (key) => store.get<Client>(await keyOf(key)).catch(() => undefined),
    set: async (key, client) => store.set(await keyOf(key), client, REGISTRATION_TTL_MS),
  };
}

/** Refuses an unexpected authorization server, which would be sent the host's client secret. */
export async function checkIssuer(site: Site, server: StoredServer, named: string): Promise<void> {
  const { url, grant } = server;
  const { issuer, oauthClientId } = site.offeredAt(url) ?? {};
  if (!issuer && !oauthClientId) return;
  const first = grant.client?.client_id === oauthClientId ? issuerOf(grant) : named;
  const expected =
    issuer ?? (await site.store.pin(`mcp-issuer:${await sha256([url, oauthClientId])}`, first));
  if (isSameIssuer(named, expected)) return;
  throw failed(
    `This server names the login server ${oneLine(named, 200)}, and this site uses it only with ${expected}. If it has moved, the site must set the server's issuer.`,
  );
}

/** The stored grant, updated for the host's current client secret and `issuer` option. */
export function currentGrant(site: Site, { url, grant }: StoredServer): Grant {
  const client = hostClientFor(site, url);
  if (!client || client.client_id !== grant.client?.client_id) return grant;
  const { issuer = issuerOf(grant) } = site.offeredAt(url) ?? {};
  return { ...grant, client: isSameIssuer(issuer, issuerOf(grant)) ? client : undefined };
}
