import type { ProgramInfo } from '../../core/adapter.js';
import type { Policy } from '../../core/policy.js';
import type { RecordStore } from '../../core/store/call-store.js';

const MIN_SECRET_CHARS = 32;

/** A server that your product suggests. You vouch for it, so it may be on a private network. */
export interface OfferedServer {
  id: string;
  url: string;
  title?: string;
  /** Your OAuth client at its authorization server. Without it, the kit registers one. */
  oauthClientId?: string;
  oauthClientSecret?: string;
  /** The only authorization server it may name. By default, your client keeps the first seen. */
  issuer?: string;
  /** Exactly the scope to ask for. */
  oauthScope?: string;
}

export type AllowUrl = (url: URL) => boolean | undefined | Promise<boolean | undefined>;

export interface ConnectionsOptions {
  /** Where the records are kept: `fileStore` for one machine, or `postgresStore` or `redisStore`. */
  store: RecordStore;
  /** Encrypts the records: 32 characters or more. Of several, the first encrypts, any decrypts. */
  secret: string | readonly string[];
  /** Where the page serves `oauth-callback.html`, as a URL or a path. Only OAuth needs it. */
  redirectUrl?: string;
  /** Your client ID metadata document, for the authorization servers that take one. */
  clientMetadataUrl?: string;
  offered?: readonly OfferedServer[];
  /**
   * Asked before each request to a user's server or its authorization server. `true` allows it,
   * `false` refuses it, and `undefined` leaves it to the default: https to a public address.
   */
  allowUrl?: AllowUrl;
  /** This user's policy, as for `withPolicy`. It applies to the elements and the model alike. */
  policy?: (user: string) => Policy | Promise<Policy>;
  /** How long a user's connections stay open after their last use. */
  idleMs?: number;
  /** The client's name and version, as servers see them. */
  clientInfo?: ProgramInfo;
}

const isWebUrl = (url: unknown): boolean =>
  typeof url === 'string' && /^https?:\/\//i.test(url) && URL.canParse(url);

function problemOf(options: ConnectionsOptions): string | undefined {
  const { store, secret, redirectUrl, clientMetadataUrl } = options;
  const { offered = [], allowUrl, policy, idleMs = 1 } = options;
  const secrets = [secret].flat();
  const isSecret = (each: unknown): boolean =>
    typeof each === 'string' && each.length >= MIN_SECRET_CHARS;
  if (![store?.add, store?.set, store?.get, store?.delete].every((each) => each))
    return 'a store with add, set, get and delete, such as fileStore(folder)';
  if (!store.replace)
    return 'a store with replace(key, expected, value). The changelog of 0.2.0 shows how to add it';
  if (!secrets.length || !secrets.every(isSecret))
    return `a secret of ${MIN_SECRET_CHARS} characters or more. Make one with: openssl rand -hex 32`;
  if (redirectUrl && !isWebUrl(redirectUrl) && !/^\/[^/]/.test(redirectUrl))
    return 'a redirectUrl that starts with https:// or with /';
  if (!offered.every(({ id, url }) => typeof id === 'string' && id && isWebUrl(url)))
    return 'an id and a full URL for each offered server';
  if (!offered.every(({ issuer }) => issuer === undefined || isWebUrl(issuer)))
    return "a full URL as an offered server's issuer";
  if (clientMetadataUrl && !/^https:\/\/[^/]+\/[^#]+$/.test(clientMetadataUrl))
    return 'a clientMetadataUrl that starts with https:// and has a path';
  if (new Set(offered.map(({ id }) => id)).size < offered.length)
    return 'another id for each offered server';
  if (allowUrl && typeof allowUrl !== 'function') return 'allowUrl to be a function';
  if (policy && typeof policy !== 'function') return 'policy to be a function of the user';
  return idleMs >= 1 ? undefined : 'idleMs to be a positive number of milliseconds';
}

export function checkOptions(options: ConnectionsOptions): void {
  const problem = problemOf(options);
  if (problem) throw new TypeError(`createConnections needs ${problem}.`);
}
