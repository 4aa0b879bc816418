import type { McpUiError, McpUiErrorReason } from '../../core/errors.js';
import { warnOnce } from '../../core/util/warn.js';

const FOR_DEVELOPERS: (McpUiErrorReason | undefined)[] = [
  'cors',
  'blocked-by-page',
  'not-mcp',
  'bad-request',
  'bad-property',
];

/** The kit's events report what has happened. None can be cancelled. */
export class McpEvent extends Event {
  constructor(type: string) {
    super(type, { bubbles: true, composed: true });
  }
}

export class McpErrorEvent extends McpEvent {
  constructor(readonly error: McpUiError) {
    super('mcp-error');
  }
}

/** Makes the `mcp-error` event, and logs an error that only a developer can fix. */
export function errorEvent(error: McpUiError): McpErrorEvent {
  if (FOR_DEVELOPERS.includes(error.reason)) warnOnce(error.message);
  return new McpErrorEvent(error);
}

declare global {
  interface GlobalEventHandlersEventMap {
    'mcp-error': McpErrorEvent;
  }
}
