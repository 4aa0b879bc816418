// A result's `structuredContent` can be any JSON value, but ext-apps often accepts only an object.
// An app then gets `{ result: value }`, as a client of protocol 2025-11-25 would from a server.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { INTERNAL_ERROR } from '../../../../core/errors.js';
import { pause } from '../../../../core/util/async.js';
import { asRecord, isRecord } from '../../../../core/util/json.js';

/** How long to wait for the reply to `usesFirstSdk`. An app without an SDK may never send one. */
const PATIENCE_MS = 1_000;

/** In the reply to an app's own `tools/call`, ext-apps 1 and 2 both need an object. */
export function withObjectContent(result: CallToolResult): CallToolResult {
  const { structuredContent } = result;
  return structuredContent === undefined || isRecord(structuredContent)
    ? result
    : { ...result, structuredContent: { result: structuredContent } };
}

/** In `ui/notifications/tool-result`, only ext-apps 1 needs an object, so only it gets one. */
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
  // A late reply may still reveal ext-apps 1, which has dropped the unwrapped result.
  if (await answer) send(wrapped);
}

/**
 * Detects ext-apps 1, whose handshake is the same as version 2's. A `ping` with a `task` param has
 * no effect on any app, and only version 1 answers it with an internal error.
 */
const usesFirstSdk = (bridge: AppBridge): Promise<boolean> =>
  bridge.request({ method: 'ping', params: { task: {} } }).then(
    () => false,
    (error: unknown) => asRecord(error).code === INTERNAL_ERROR,
  );
