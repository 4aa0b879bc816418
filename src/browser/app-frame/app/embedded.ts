// Some servers put an app's HTML into the result, as an embedded `ui://` resource.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { asRecord, asString, type JsonObject } from '../../../core/util/json.js';

const isApp = (block: unknown): unknown => {
  const { uri, mimeType, text, blob } = asRecord(asRecord(block).resource);
  return (
    /^ui:\/\//.test(asString(uri) ?? '') &&
    /^text\/html\s*(;|$)/i.test(asString(mimeType) ?? '') &&
    (text || blob)
  );
};

export const embeddedAppOf = (result: CallToolResult | undefined): JsonObject | undefined =>
  asRecord(result?.content.find(isApp)).resource as JsonObject | undefined;

const rests = new WeakMap<CallToolResult, CallToolResult | undefined>();

/** What is left of a result without its embedded app. Cached, so Lit sees the same object. */
export function withoutEmbeddedApp(result: CallToolResult): CallToolResult | undefined {
  if (!rests.has(result)) {
    const app = result.content.find(isApp);
    const content = result.content.filter((block) => block !== app);
    rests.set(result, content.length ? { ...result, content } : undefined);
  }
  return rests.get(result);
}
