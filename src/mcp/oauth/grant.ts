import type {
  OAuthClientInformationMixed,
  OAuthDiscoveryState,
  OAuthTokens,
} from '@modelcontextprotocol/client';
import { errorFor } from '../../core/errors.js';
import { isToken } from './authorizer.js';

/** What a finished sign-in leaves behind. A pasted token has only `tokens`. */
export interface Grant {
  tokens?: OAuthTokens;
  /** On a backend, a key that the user has given for a header of the server's own. */
  headers?: Record<string, string>;
  /** When the access token expires, in milliseconds since 1970, if the authorization server has said so. */
  expiresAt?: number;
  client?: OAuthClientInformationMixed;
  discovery?: OAuthDiscoveryState;
  /** The scope that was asked for, which a server need not repeat in its answer. */
  scope?: string;
  /** The MCP server, as the authorization server was told of it. */
  resource?: string;
}

/** People paste a token with the spaces, quotes or "Bearer" that stood around it. */
export function pastedGrant(pasted = ''): Grant {
  const token = pasted
    .replace(/["']/g, '')
    .trim()
    .replace(/^(authorization:\s*)?bearer(\s+|$)/i, '');
  if (isToken(token)) return { tokens: { access_token: token, token_type: 'Bearer' } };
  throw errorFor(
    'sign-in-failed',
    'A token is one word, with no spaces or accents. Copy it again.',
  );
}

/**
 * Whether a new sign-in leaves the last one to be revoked. Many authorization servers keep one grant
 * for each user and client, and would end the new tokens with the old ones.
 */
export const supersedes = (next: Grant, last: Grant): boolean =>
  next.client?.client_id !== last.client?.client_id;
