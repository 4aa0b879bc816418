import type { FetchLike } from '@modelcontextprotocol/client';
import { tokenIn } from './authorizer.js';

/** Anything shorter is no secret, and could be part of an ordinary word. */
const MIN_TOKEN_LENGTH = 8;

export function secretIn(init: RequestInit): string | undefined {
  const token = tokenIn(init) ?? '';
  return token.length < MIN_TOKEN_LENGTH ? undefined : token;
}

/** A server may quote the token when it refuses a request, and the SDK puts that in its errors. */
export const hidingToken =
  (send: FetchLike): FetchLike =>
  async (url, init = {}) => {
    const response = await send(url, init);
    const token = secretIn(init);
    if (response.status < 400 || response.status > 599 || !token) return response;
    const hide = (text: string): string => text.replaceAll(token, '[token]');
    return new Response(hide(await response.text().catch(() => '')), {
      status: response.status,
      headers: [...response.headers].map(([name, value]): [string, string] => [name, hide(value)]),
    });
  };
