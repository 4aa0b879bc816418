import type { McpUiError } from '../core/errors.js';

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

declare global {
  interface GlobalEventHandlersEventMap {
    'mcp-error': McpErrorEvent;
  }
}
