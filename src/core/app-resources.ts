import { APP_MIME_TYPE, type McpAdapter, type ReadParams } from './adapter.js';
import { abortable, within } from './async.js';
import { Directory } from './directory.js';
import { McpUiError, isUiError, messageOf } from './errors.js';
import { asArray, asRecord, asString, isRecord, withoutNulls, type JsonObject } from './json.js';
import { MAX_APP_HTML_BYTES, MAX_HTML_CACHE_BYTES, MB } from './limits.js';
import { collectPages } from './paging.js';
import { SharedCache } from './shared-cache.js';
import { bytesFromBase64, quote } from './text.js';

export interface AppResource {
  html: string;
  /** The resource's `_meta.ui`, not yet validated. */
  meta: JsonObject;
  ttlMs?: number;
}

const LISTING_TIMEOUT_MS = 10_000;
/** JSON-RPC's "resource not found", and the "invalid params" that newer servers send for it. */
const NOT_FOUND = [-32002, -32602];

const stores = new WeakMap<McpAdapter, AppResources>();
const keyOf = ({ server, uri }: ReadParams): string => JSON.stringify([server, uri]);
const uiMetaOf = (item: unknown): unknown => asRecord(asRecord(item)._meta).ui;

/** The app HTML of one adapter, cached by server and URI. */
export class AppResources {
  static of(adapter: McpAdapter): AppResources {
    let store = stores.get(adapter);
    if (!store) stores.set(adapter, (store = new AppResources(adapter)));
    return store;
  }

  readonly #adapter: McpAdapter;
  readonly #listings = new SharedCache<Map<string, unknown>>();
  readonly #apps = new SharedCache<AppResource>({
    maxBytes: MAX_HTML_CACHE_BYTES,
    measure: ({ html, ttlMs }) => ({ bytes: html.length * 2, ttlMs }),
  });

  private constructor(adapter: McpAdapter) {
    this.#adapter = adapter;
    // A redeployed server may announce only its tools, so either kind of notice counts.
    Directory.of(adapter).invalidations.subscribe(({ server }) => {
      this.#apps.drop((key) => (JSON.parse(key) as string[])[0] === server);
      this.#listings.drop((key) => key === server);
    });
  }

  read(params: ReadParams, signal: AbortSignal): Promise<AppResource> {
    return this.#apps.get(keyOf(params), (shared) => this.#loadWithListing(params, shared), {
      signal,
    });
  }

  forget(params: ReadParams): void {
    this.#apps.drop((key) => key === keyOf(params));
    this.#listings.drop((key) => key === params.server);
  }

  /** Most reads carry no metadata, so the listing that may have it is asked for alongside. */
  async #loadWithListing(params: ReadParams, signal: AbortSignal): Promise<AppResource> {
    if (!params.uri.startsWith('ui://')) throw badResource(params, 'is not a ui:// URI.');
    const listing = new AbortController();
    try {
      const [reading, listed] = [
        this.#load(params, signal),
        this.#listedMeta(params, listing.signal),
      ];
      const { meta, ...app } = await abortable(reading, signal);
      return { ...app, meta: withoutNulls(asRecord(meta ?? (await abortable(listed, signal)))) };
    } finally {
      listing.abort();
    }
  }

  async #load(
    params: ReadParams,
    signal: AbortSignal,
  ): Promise<Omit<AppResource, 'meta'> & { meta: unknown }> {
    const { uri } = params;
    let result: JsonObject;
    try {
      result = asRecord(await this.#adapter.readResource(params, { signal }));
    } catch (cause) {
      const code = isUiError(cause) ? cause.rpcCode : asRecord(cause).code;
      if (!NOT_FOUND.includes(code as number)) throw cause;
      throw badResource(params, `was not found. ${messageOf(cause)}`, cause);
    }
    const contents = asArray(result.contents).filter(isRecord);
    const apps = contents.filter((item) => isAppType(item.mimeType));
    const content = apps.find((item) => item.uri === uri) ?? apps[0];
    if (!content) {
      const found = contents[0] && `has the type ${quote(String(contents[0].mimeType))}`;
      throw badResource(params, `${found ?? 'is empty'}. An app must be ${APP_MIME_TYPE}.`);
    }
    const html = htmlOf(content, params);
    const meta = uiMetaOf(content) ?? uiMetaOf(result);
    const ttlMs = typeof result.ttlMs === 'number' ? result.ttlMs : undefined;
    return { html, meta, ttlMs };
  }

  /** A listing is optional: without one the app runs with nothing declared. */
  async #listedMeta({ server, uri }: ReadParams, signal: AbortSignal): Promise<unknown> {
    const listResources = this.#adapter.listResources?.bind(this.#adapter);
    if (!listResources) return undefined;
    const load = (shared: AbortSignal): Promise<Map<string, unknown>> =>
      collectPages(
        server,
        'resources',
        (cursor) => listResources({ server, ...cursor }, { signal: shared }),
        (raw) => [String(asRecord(raw).uri), uiMetaOf(raw)],
        shared,
      );
    const listing = await within(LISTING_TIMEOUT_MS, server, signal, (deadline) =>
      this.#listings.get(server, load, { signal: deadline }),
    ).catch(() => undefined);
    return listing?.get(uri);
  }
}

const badResource = ({ server, uri }: ReadParams, problem: string, cause?: unknown): McpUiError =>
  new McpUiError('bad-resource', `${quote(uri)} of server ${quote(server)} ${problem}`, { cause });

function isAppType(mimeType: unknown): boolean {
  const [type, ...parameters] = String(mimeType).toLowerCase().replace(/[\s"]/g, '').split(';');
  return type === 'text/html' && parameters.includes('profile=mcp-app');
}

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

/** A code unit takes one to three bytes of UTF-8, so only text in between is encoded to see. */
const exceedsLimit = (text: string): boolean =>
  text.length > MAX_APP_HTML_BYTES ||
  (text.length * 3 > MAX_APP_HTML_BYTES &&
    new TextEncoder().encode(text).length > MAX_APP_HTML_BYTES);
