// The format between `fetchAdapter` and `createHandler`. docs/adapters.md describes it.
import { McpUiError, isErrorCode, type McpUiErrorCode } from '../core/errors.js';
import { asRecord } from '../core/json.js';

export const ROUTES = {
  servers: 'GET',
  tools: 'GET',
  resources: 'GET',
  resource: 'GET',
  'tool-call': 'POST',
  events: 'GET',
} as const;

export type Route = keyof typeof ROUTES;

export const EVENT_STREAM = 'text/event-stream';

/** A call streams `progress` and ends with `result` or `error`. `events` streams `change`. */
export type StreamEvent = 'progress' | 'result' | 'error' | 'change';

export interface WireError {
  error: { code: McpUiErrorCode; message: string; rpcCode?: number };
}

export const encodeError = ({ code, message, rpcCode }: McpUiError): WireError => ({
  error: { code, message, rpcCode },
});

export function decodeError(body: unknown): McpUiError | undefined {
  const { code, message, rpcCode } = asRecord(asRecord(body).error);
  if (!isErrorCode(code) || typeof message !== 'string') return undefined;
  return new McpUiError(code, message, typeof rpcCode === 'number' ? { rpcCode } : {});
}

/**
 * Reads the events of the kit's own streams, each an `event` line and one `data` line. A general
 * parser would take a twentieth of the script budget of the catalog's list.
 */
export async function* eventsOf({
  body,
}: Response): AsyncGenerator<{ event: string; data: string }> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let [event, unfinished] = ['', ''];
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = chunk.value.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      for (const line of lines) {
        if (line.startsWith('event:')) event = line.slice(6).trim();
        if (line.startsWith('data:')) yield { event, data: line.slice(5) };
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
