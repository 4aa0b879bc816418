// A token or named headers, as a user pastes them or a host passes them.
import { errorFor, type McpUiError } from '../../core/errors.js';
import { KB } from '../../core/limits.js';
import { isRecord } from '../../core/util/json.js';
import { oneLine, quote } from '../../core/util/text.js';
import { pastedGrant, type Grant } from '../../mcp/oauth/grant.js';

const MAX_CHARS = 16 * KB;
/** Matches `Name: value`. Tokens can hold colons, so it needs the space or a well-known name. */
const LINE = /^(?:([^:]+):\s|(x-[\w-]+|api[_-]?key|authorization):)(.*)$/is;
/** What surrounds a header in a command line or a JSON file. */
const WRAPPING = /^(-H|--header)\s|["']|,$/g;
/** HTTP, proxy and MCP headers, with which a user could reroute a request or forge its sender. */
const RESERVED =
  /^((accept|content|mcp|proxy|sec|x-forwarded|x-mcp-web-components)(-.*)?|connection|cookie|expect|forwarded|host|keep-alive|last-event-id|origin|te|trailer|transfer-encoding|upgrade|via|x-real-ip)$/i;

export interface Credential {
  /** A bearer token, or a whole `Name: value` line. */
  token?: string;
  /** Headers to send with every request, such as `{ 'X-API-Key': key }`. */
  headers?: Record<string, string>;
}

const invalid = (message: string): McpUiError => errorFor('sign-in-failed', message);

export const hasCredential = ({ tokens, headers }: Grant): boolean => !!(tokens ?? headers);

/** The header's name, if the grant is exactly one custom header and no token. */
export function soleHeaderOf({ tokens, headers = {} }: Grant): string | undefined {
  const [name, second] = Object.keys(headers);
  return tokens || second ? undefined : name;
}

/** Validates a pasted credential. A bare token goes in `defaultHeader`, if that is given. */
export function grantFor({ token, headers }: Credential, defaultHeader?: string): Grant {
  const pasted = token || '';
  const named = headers ?? {};
  if (
    typeof pasted !== 'string' ||
    !isRecord(named) ||
    JSON.stringify([pasted, named]).length > MAX_CHARS
  )
    throw invalid(
      `A token is text, and headers are an object, of at most ${MAX_CHARS} characters.`,
    );
  const entries = Object.entries(named);
  const text = pasted.trim().replace(WRAPPING, '').trim();
  const [, spaced, usual, value = text] = LINE.exec(text) ?? [];
  const isBearer = /^(authorization:\s*)?bearer\s/i.test(text);
  const name = isBearer ? undefined : (spaced ?? usual ?? defaultHeader);
  if (pasted && name) entries.push([name, value]);
  return {
    ...(pasted && !name && pastedGrant(text)),
    ...(entries.length > 0 && { headers: Object.fromEntries(entries.map(checkedHeader)) }),
  };
}

function checkedHeader([givenName, givenValue]: [string, unknown]): [string, string] {
  const name = givenName.trim();
  const value = typeof givenValue === 'string' ? givenValue.trim() : '';
  const shown = quote(oneLine(name, 60));
  if (!/^[a-z\d][\w.-]*$/i.test(name))
    throw invalid(`${shown} is not the name of a header. One looks like X-API-Key.`);
  if (RESERVED.test(name))
    throw invalid(`The header ${shown} belongs to HTTP or MCP, so it cannot be set.`);
  // Printable ASCII only. `fetch` may reject other text with an error that quotes the secret.
  if (/^[ -~]+$/.test(value)) return [name, value];
  throw invalid(`The value of ${shown} must be one line of text, with no accents. Copy it again.`);
}
