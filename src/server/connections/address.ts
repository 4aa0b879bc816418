// A server's address, as people paste it. Nothing here sends a request.
import ipaddr from 'ipaddr.js';
import { errorFor } from '../../core/errors.js';

const MAX_URL_CHARS = 2_000;
const MAX_NAME_CHARS = 24;
/** The IPv6 range in use on the internet. ipaddr.js calls some unassigned ranges unicast too. */
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
const THIS_MACHINE = /^(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/i;
/** Tells a host from a JWT, which has dots too: a host ends in a word or a small number. */
const HOST = /^[^/?#]+\.(\p{L}{2,24}|xn--[a-z\d-]{1,59}|\d{1,3})\.?(:\d+)?([/?#]|$)/iu;
const MASK = '***';
const SECRET_NAME = /key|token|secret|auth|pass|sig|code/i;
const MIN_SECRET_CHARS = 16;

export function readUrl(pasted: unknown): URL {
  const given = typeof pasted === 'string' || pasted instanceof URL ? String(pasted) : '';
  // Documents and chats put quotes, brackets, full stops and invisible characters around an address.
  const text = given
    .slice(0, 2 * MAX_URL_CHARS)
    .replace(/\p{Cf}/gu, '')
    .replace(/^[\s"'`<(“‘]+|[\s"'`>)”’.,;]+$/g, '');
  const whole = withScheme(text);
  const url = whole && URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || /\s/.test(text)) {
    const message = "Enter the server's address, such as https://mcp.example.com/mcp.";
    throw errorFor('bad-address', message);
  }
  if (url.username || url.password)
    throw errorFor('bad-address', 'Leave the name and password out, and add a token instead.');
  if (url.search.includes(MASK))
    throw errorFor('bad-address', `Enter the address's key again, in place of ${MASK}.`);
  url.hash = '';
  if (url.href.length <= MAX_URL_CHARS) return url;
  throw errorFor('bad-address', `An address can have at most ${MAX_URL_CHARS} characters.`);
}

/** Adds `http(s)://` to a host. Other text may be a mispasted token, which must not reach DNS. */
function withScheme(text: string): string | undefined {
  if (/^https?:\/\//i.test(text)) return text;
  if (THIS_MACHINE.test(text)) return `http://${text}`;
  return HOST.test(text) ? `https://${text}` : undefined;
}

/** Masks likely API keys in a URL's query, so that they never reach the browser. */
export function maskedUrl(href: string): string {
  const url = new URL(href);
  url.search = url.search.replace(/([^?&=]*=)?([^?&]+)/g, (whole, name = '', value: string) =>
    SECRET_NAME.test(name) || value.length >= MIN_SECRET_CHARS ? name + MASK : whole,
  );
  return url.href;
}

/** The IP address that a URL has in place of a name, if it has one. */
export function addressIn({ hostname }: URL): string | undefined {
  const bare = hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(bare) ? bare : undefined;
}

/** Whether an IP address is on the internet, and not on this machine or its own network. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6));
}

/** A short name for a server, such as `notion` for `mcp.notion.com`. */
export function nameFor(url: URL): string {
  const labels = addressIn(url) ? [] : url.hostname.split('.').filter(Boolean);
  const label = labels.find((each) => !['www', 'mcp', 'api'].includes(each)) ?? 'server';
  return label.replace(/[^a-z\d]+/g, '-').slice(0, MAX_NAME_CHARS);
}
