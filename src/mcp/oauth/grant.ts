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
  /** On a backend, custom headers that the user has entered, such as `X-API-Key`. */
  headers?: Record<string, string>;
  /** When the access token expires, as for `Date.now()`, if the authorization server has said. */
  expiresAt?: number;
  client?: OAuthClientInformationMixed;
  discovery?: OAuthDiscoveryState;
  /** The requested OAuth scope, which the token response need not repeat. */
  scope?: string;
  /** OAuth's `resource` parameter: the URL of the MCP server that the token is for. */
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
 * Whether to revoke `last` after a new sign-in. Not if the client id is the same: many
 * authorization servers keep one grant per user and client, and would revoke the new tokens too.
 */
export const supersedes = (next: Grant, last: Grant): boolean =>
  next.client?.client_id !== last.client?.client_id;
