// A server may quote the token that it was sent, and its words go on to a page, a model and a log.
import type { FetchLike } from '@modelcontextprotocol/client';

/** In an error response, a shorter token is not hidden: it could be part of an ordinary word. */
const MIN_CHARS_IN_REFUSALS = 8;
/** In a result the bar is higher, since hiding a token such as `development` would corrupt the data. */
const MIN_CHARS_IN_DATA = 16;
/** A token that could also be a JSON number, which takes an exponent from 22 digits on. */
const NUMBER = /^\d{1,21}$/;
const ESCAPED_LETTER_OR_DIGIT = /\\u00(3\d|[4-7])/;

/** Any other header was given by the host or the user, and may hold a key. */
const PROTOCOL_HEADER = /^(accept|content-type|last-event-id|mcp-.*)$/;

const inJsonString = (text: string): string => JSON.stringify(text).slice(1, -1);

/** As it is, and as a URL or another JSON text would hold it: PHP escapes `/`, and .NET `+`. */
const spellingsOf = (token: string): string[] => [
  token,
  encodeURIComponent(token),
  token.replaceAll('/', '\\/'),
  token.replaceAll('+', '\\u002B'),
  token.replaceAll('/', '\\/').replaceAll('+', '\\u002B'),
];

/** A value may have a scheme, such as `Basic`, before its token. */
const tokensIn = (init: RequestInit): string[] =>
  [...new Headers(init.headers)].flatMap(([name, value]) =>
    PROTOCOL_HEADER.test(name) ? [] : value.split(' '),
  );

/** The text without the tokens that this request carried. JSON is searched without its escapes. */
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
