import { McpEvent } from '../ui/events.js';

export class McpInputEvent extends McpEvent {
  /** `values` lacks the fixed arguments, and any field whose text cannot be read yet. */
  constructor(readonly values: Record<string, unknown>) {
    super('mcp-input');
  }
}

declare global {
  interface GlobalEventHandlersEventMap {
    'mcp-input': McpInputEvent;
  }
}
