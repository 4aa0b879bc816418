// Reads an app's HTML and metadata from its server, and checks them.
import type { Resource } from '@modelcontextprotocol/client';
import {
  APP_MIME_TYPE,
  type McpAdapter,
  type ReadParams,
  type RequestOptions,
} from '../adapter.js';
import { expectSpelling } from '../clean.js';
import { McpUiError, isUiError, messageOf } from '../errors.js';
import { MAX_APP_HTML_BYTES, MB } from '../limits.js';
import { abortable, withTimeout } from '../util/async.js';
import {
  asArray,
  asRecord,
  asString,
  isRecord,
  withoutNulls,
  type JsonObject,
} from '../util/json.js';
import { bytesFromBase64, quote } from '../util/text.js';
import type { CachedValue, LoadOptions } from './cached-value.js';
import { reuseOf, type Loaded } from './reuse.js';

export interface AppResource {
  html: string;
  /** The resource's `_meta.ui`, not yet validated. */
  meta: JsonObject;
}

const LISTING_TIMEOUT_MS = 10_000;
/** "Resource not found", and the "invalid params" that replaces it in protocol 2026-07-28. */
const NOT_FOUND = [-32002, -32602];

const uiMetaOf = (item: unknown): unknown => asRecord(asRecord(item)._meta).ui;

export async function loadAppResource(
  adapter: McpAdapter,
  params: ReadParams,
  listing: CachedValue<ReadonlyMap<string, Resource>>,
  { holder, prefetch, ...options }: LoadOptions & RequestOptions,
): Promise<Loaded<AppResource>> {
  if (!params.uri.startsWith('ui://')) throw badResource(params, 'is not a ui:// URI.');
  const { signal } = options;
  const done = new AbortController();
  let listed: Promise<ReadonlyMap<string, Resource> | undefined> | undefined;
  try {
    let result = prefetch && asRecord(await prefetch);
    if (!result?.contents) {
      const reading = readResource(adapter, params, options);
      // Many servers put an app's `_meta.ui` only in `resources/list`, so fetch that in parallel.
      // If the list fails, the app runs with no declared domains or permissions.
      listed = withTimeout(LISTING_TIMEOUT_MS, params.server, done.signal, (deadline) =>
        listing.read({ signal: deadline, holder }),
      ).catch(() => undefined);
      result = await abortable(reading, signal);
    }
    const content = appContentOf(result, params);
    const html = htmlOf(content, params);
    const meta =
      uiMetaOf(content) ??
      uiMetaOf(result) ??
      uiMetaOf((await abortable(listed, signal))?.get(params.uri));
    return { value: { html, meta: withoutNulls(asRecord(meta)) }, ...reuseOf(result) };
  } finally {
    done.abort();
  }
}

async function readResource(
  adapter: McpAdapter,
  params: ReadParams,
  options: RequestOptions,
): Promise<JsonObject> {
  try {
    return asRecord(await adapter.readResource(params, options));
  } catch (cause) {
    const code = isUiError(cause) ? cause.rpcCode : asRecord(cause).code;
    if (!NOT_FOUND.includes(code as number)) throw cause;
    throw badResource(params, `was not found. ${messageOf(cause)}`, cause);
  }
}

function appContentOf(result: JsonObject, params: ReadParams): JsonObject {
  const contents = asArray(result.contents).filter(isRecord);
  for (const item of contents) expectSpelling(item, quote(params.uri), ['mimeType', '_meta']);
  const apps = contents.filter((item) => isAppType(item.mimeType));
  const content = apps.find((item) => item.uri === params.uri) ?? apps[0];
  if (content) return content;
  const found = contents[0] && `has the type ${quote(String(contents[0].mimeType))}`;
  throw badResource(params, `${found ?? 'is empty'}. An app must be ${APP_MIME_TYPE}.`);
}

const badResource = ({ server, uri }: ReadParams, problem: string, cause?: unknown): McpUiError =>
  new McpUiError('bad-resource', `${quote(uri)} of server ${quote(server)} ${problem}`, { cause });

function isAppType(mimeType: unknown): boolean {
  const [type, ...parameters] = String(mimeType).toLowerCase().replace(/[\s"]/g, '').split(';');
  return type === 'text/html' && parameters.includes('profile=mcp-app');
}

/** Builds an app from resource contents that are already at hand, with no `resources/read`. */
export const appFrom = (content: JsonObject, server: string): AppResource => ({
  html: htmlOf(content, { server, uri: String(content.uri) }),
  meta: withoutNulls(asRecord(uiMetaOf(content))),
});

function htmlOf(content: JsonObject, params: ReadParams): string {
  const text = asString(content.text);
  const blob = asString(content.blob) ?? '';
  if (text ? exceedsLimit(text) : blob.length * 0.75 > MAX_APP_HTML_BYTES + 2) {
    throw new McpUiError(
      'limit-exceeded',
      `${quote(params.uri)} is over the limit of ${MAX_APP_HTML_BYTES / MB} MB for app HTML.`,
    );
  }
  if (text) return text.replace(/^\ufeff/, '');
  if (!blob) throw badResource(params, 'has neither text nor a blob.');
  try {
    return new TextDecoder().decode(bytesFromBase64(blob));
  } catch (cause) {
    throw badResource(params, 'has a blob that is not base64.', cause);
  }
}

/** A code unit is 1 to 3 bytes of UTF-8, so text is encoded only if its length cannot decide. */
const exceedsLimit = (text: string): boolean =>
  text.length > MAX_APP_HTML_BYTES ||
  (text.length * 3 > MAX_APP_HTML_BYTES &&
    new TextEncoder().encode(text).length > MAX_APP_HTML_BYTES);
