// A result's `structuredContent` can be any JSON value, but ext-apps often accepts only an object.
// An app then gets `{ result: value }`, as a client of protocol 2025-11-25 would from a server.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { INTERNAL_ERROR } from '../../../../core/errors.js';
import { pause } from '../../../../core/util/async.js';
import { asRecord, isRecord } from '../../../../core/util/json.js';

/** An app without an SDK may never answer, and must not be kept waiting for that. */
const PATIENCE_MS = 1_000;

/** In the reply to an app's own call, ext-apps 1 and 2 both need an object. */
export function withObjectContent(result: CallToolResult): CallToolResult {
  const { structuredContent } = result;
  return structuredContent === undefined || isRecord(structuredContent)
    ? result
    : { ...result, structuredContent: { result: structuredContent } };
}

/** In `ui/notifications/tool-result`, only ext-apps 1 needs an object. Other apps get the value as it is. */
export async function deliverResult(
  bridge: AppBridge,
  result: CallToolResult,
  send: (result: CallToolResult) => void,
): Promise<void> {
  const wrapped = withObjectContent(result);
  if (wrapped === result) return send(result);
  const answer = usesFirstSdk(bridge);
  if (await Promise.race([answer, pause(PATIENCE_MS)])) return send(wrapped);
  send(result);
  // An app that was too busy to answer in time has just dropped that result.
  if (await answer) send(wrapped);
}

/**
 * ext-apps 1 and 2 make the same handshake. They differ over a ping that asks for a task, which has
 * no effect on any app, and which only version 1 answers with an internal error.
 */
const usesFirstSdk = (bridge: AppBridge): Promise<boolean> =>
  bridge.request({ method: 'ping', params: { task: {} } }).then(
    () => false,
    (error: unknown) => asRecord(error).code === INTERNAL_ERROR,
  );
