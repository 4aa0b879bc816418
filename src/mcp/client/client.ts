// What the kit needs from a client of SDK v1 or v2, without importing either.
import type { Client, Progress } from '@modelcontextprotocol/client';
import { errorFor } from '../../core/errors.js';
import { asArray, asRecord, type JsonObject } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { ANY_RESULT, resultAsSent } from './workarounds.js';

/** A connected `Client` of `@modelcontextprotocol/sdk` 1 or `@modelcontextprotocol/client` 2. */
export interface McpClient {
  request(...args: never[]): Promise<unknown>;
  getServerCapabilities(): object | undefined;
  getServerVersion(): { name: string; title?: string } | undefined;
  close(): Promise<void>;
}

/** The members that the kit uses behave alike in SDK v1 and v2, so v2's type serves for both. */
export type SdkClient = Omit<Client, 'getProtocolEra'> & Partial<Pick<Client, 'getProtocolEra'>>;

export interface SendOptions {
  signal?: AbortSignal;
  timeout?: number;
  onprogress?: (progress: Progress) => void;
  allowInputRequired?: boolean;
  headers?: Record<string, string>;
}

/** Whether the connection uses the sessionless protocol of 2026-07-28 or later. */
export const isModern = (client: SdkClient): boolean => client.getProtocolEra?.() === 'modern';

/** SDK 1.32 and 2.6 have no flag for a closed connection, but drop their `transport`. */
export const isClosed = (client: SdkClient): boolean => 'transport' in client && !client.transport;

export const isOverHttp = (client: SdkClient): boolean =>
  client.transport?.hasPerRequestStream === true;

export async function send<T>(
  client: SdkClient,
  method: string,
  params: JsonObject,
  options: SendOptions,
): Promise<T> {
  const result = resultAsSent(await client.request({ method, params }, ANY_RESULT, options));
  // Servers on Python's SDK 1 often send a stray `meta` beside `_meta`. Other hosts ignore it, but
  // the kit would take it as a sign that a backend has misspelled its keys.
  const { tools, contents } = asRecord(result);
  for (const each of [result, ...asArray(tools), ...asArray(contents)]) delete asRecord(each).meta;
  return result as T;
}

const SDK_METHODS = ['request', 'getServerCapabilities'];

/** Detects another library's MCP client, whose failures would look like a dead server. */
export const isSdkClient = (given: unknown): boolean =>
  SDK_METHODS.every((name) => typeof asRecord(given)[name] === 'function');

export function notSdkClient(server: string, given: unknown): Error {
  const { toolsFromDefinitions, tools, then } = asRecord(given);
  const found =
    typeof (toolsFromDefinitions ?? tools) === 'function'
      ? 'a client of @ai-sdk/mcp, which passes on no change notices or progress'
      : then
        ? 'a promise'
        : 'something that is not a client of the MCP SDK';
  return errorFor(
    'bad-property',
    `For server ${quote(server)}, clientAdapter was given ${found}. Give it a connected Client of @modelcontextprotocol/client or a function that returns one, or use connectAdapter with the server's URL.`,
  );
}
