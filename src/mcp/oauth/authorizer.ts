import type { AuthProvider, FetchLike, OAuthClientProvider } from '@modelcontextprotocol/client';

/** What a connection needs to act for a user: a source of tokens, and a step around each request. */
export interface Authorizer {
  readonly provider: AuthProvider | OAuthClientProvider | undefined;
  around?(send: FetchLike, url: string | URL, init: RequestInit): Promise<Response>;
}

/** The token that a request carries, under any scheme. */
export const tokenIn = (init: RequestInit): string | undefined =>
  new Headers(init.headers).get('authorization')?.split(' ').at(-1);

/** `fetch` refuses any other text as a header, with an error that quotes it. */
export const isToken = (text: string): boolean => /^[!-~]+$/.test(text);
