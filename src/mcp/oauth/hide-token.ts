// A server may echo the token that it was sent, which would leak it to the page, a model or a log.
import type { FetchLike } from '@modelcontextprotocol/client';

/** In an error response, a shorter token is not hidden: it could be part of an ordinary word. */
const MIN_CHARS_IN_REFUSALS = 8;
/** Higher for results, where hiding a token such as `development` would corrupt the data. */
const MIN_CHARS_IN_DATA = 16;
/** A token that could be a JSON number in a result. From 22 digits on, numbers use exponents. */
const NUMBER = /^\d{1,21}$/;
const ESCAPED_LETTER_OR_DIGIT = /\\u00(3\d|[4-7])/;

/** Headers that hold no secret. Any other comes from the host or the user, and may be a key. */
const PROTOCOL_HEADER = /^(accept|content-type|last-event-id|mcp-.*)$/;

const inJsonString = (text: string): string => JSON.stringify(text).slice(1, -1);

/** The token as is, URL-encoded, and JSON-escaped as PHP (`/`) and .NET (`+`) do it. */
const spellingsOf = (token: string): string[] => [
  token,
  encodeURIComponent(token),
  token.replaceAll('/', '\\/'),
  token.replaceAll('+', '\\u002B'),
  token.replaceAll('/', '\\/').replaceAll('+', '\\u002B'),
];

/** The words of each header that may be secret, since `Basic` or the like may precede a token. */
const tokensIn = (init: RequestInit): string[] =>
  [...new Headers(init.headers)].flatMap(([name, value]) =>
    PROTOCOL_HEADER.test(name) ? [] : value.split(' '),
  );

/** Replaces this request's tokens in `text`. JSON is normalized first, so escapes hide none. */
export const withoutToken = (text: string, init: RequestInit, isRefusal = false): string =>
  tokensIn(init).reduce((rest, token) => without(rest, token, isRefusal), text);

function without(text: string, token: string, isRefusal: boolean): string {
  if (token.length < (isRefusal ? MIN_CHARS_IN_REFUSALS : MIN_CHARS_IN_DATA)) return text;
  if (!isRefusal && NUMBER.test(token)) return text;
  // Most texts cannot hold the token in any spelling, and this quick test saves parsing them.
  const longestWord = token.split(/[^a-z\d]/i).reduce((a, b) => (b.length > a.length ? b : a));
  if (!text.includes(longestWord) && !ESCAPED_LETTER_OR_DIGIT.test(text)) return text;
  const hide = (whole: string, spellings: string[]): string =>
    spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '[token]'), whole);
  try {
    return hide(JSON.stringify(JSON.parse(text)), spellingsOf(token).map(inJsonString));
  } catch {
    return hide(text, spellingsOf(token));
  }
}

/** Hides the token in HTTP error responses, whose body SDK 2.6 copies into its errors. */
export const hidingToken =
  (send: FetchLike): FetchLike =>
  async (url, init = {}) => {
    const response = await send(url, init);
    if (response.status < 400 || response.status > 599 || !tokensIn(init).length) return response;
    const hide = (text: string): string => withoutToken(text, init, true);
    return new Response(hide(await response.text().catch(() => '')), {
      status: response.status,
      headers: [...response.headers].map(([name, value]): [string, string] => [name, hide(value)]),
    });
  };
