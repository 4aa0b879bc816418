import type { AuthProvider, FetchLike, OAuthClientProvider } from '@modelcontextprotocol/client';

/** What a connection needs to act for a user: a source of tokens, and a step around each request. */
export interface Authorizer {
  readonly provider: AuthProvider | OAuthClientProvider | undefined;
  around?(send: FetchLike, url: string | URL, init: RequestInit): Promise<Response>;
}

/** The token in a request's `Authorization` header, after `Bearer` or any other prefix. */
export const tokenIn = (init: RequestInit): string | undefined =>
  new Headers(init.headers).get('authorization')?.split(' ').at(-1);

/** Visible ASCII only. `fetch` may reject other text with an error that quotes the token. */
export const isToken = (text: string): boolean => /^[!-~]+$/.test(text);
