import { expectSpelling } from './clean.js';
import { McpUiError, errorFor } from './errors.js';
import { MAX_LIST_BYTES, MAX_LIST_ITEMS, MAX_LIST_PAGES, MB } from './limits.js';
import { asRecord, asString, sizeOf, type JsonObject } from './util/json.js';
import { quote } from './util/text.js';

/**
 * The cursor for the next page of a list. An empty string ends the list, except from protocol
 * 2026-07-28 on, whose results are recognized by their `cacheScope` or `ttlMs`.
 */
export function nextCursorOf(page: JsonObject): string | undefined {
  const cursor = asString(page.nextCursor);
  return cursor || (page.cacheScope ?? page.ttlMs) != null ? cursor : undefined;
}

/**
 * Loads every page of a list, without duplicates. Some servers track the position themselves and
 * repeat one cursor, so a repeated cursor ends the list only if its page had nothing new.
 */
export async function collectPages<T>(
  server: string,
  field: string,
  fetchPage: (cursor: { cursor?: string }) => Promise<unknown>,
  keyed: (raw: unknown) => [key: string, item: T] | undefined,
  signal: AbortSignal,
): Promise<Map<string, T>> {
  const tooLong = (limit: string): McpUiError =>
    new McpUiError(
      'limit-exceeded',
      `Server ${quote(server)} lists more than ${limit}. Split it, or filter its list in the adapter.`,
    );
  const items = new Map<string, T>();
  const cursors = new Set<string>();
  let cursor: string | undefined;
  let bytes = 0;
  for (let pages = 0; pages < MAX_LIST_PAGES; pages++) {
    signal.throwIfAborted();
    const page = asRecord(await fetchPage(cursor === undefined ? {} : { cursor }));
    expectSpelling(page, `The list of server ${quote(server)}`, [field, 'nextCursor']);
    const list = page[field];
    if (!Array.isArray(list)) {
      throw errorFor('not-mcp', `Server ${quote(server)} sent a list with no "${field}" array.`);
    }
    if ((bytes += sizeOf(page)) > MAX_LIST_BYTES)
      throw tooLong(`${MAX_LIST_BYTES / MB} MB of ${field}`);
    const sizeBefore = items.size;
    for (const raw of list) {
      const entry = keyed(raw);
      if (entry && !items.has(entry[0])) items.set(...entry);
      if (items.size > MAX_LIST_ITEMS) throw tooLong(`${MAX_LIST_ITEMS} ${field}`);
    }
    cursor = nextCursorOf(page);
    if (cursor === undefined || (cursors.has(cursor) && items.size === sizeBefore)) return items;
    cursors.add(cursor);
  }
  throw tooLong(`${MAX_LIST_PAGES} pages of ${field}`);
}
