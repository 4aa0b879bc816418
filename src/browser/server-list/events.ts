import { McpEvent } from '../ui/events.js';

export type ServersChange = 'add' | 'remove' | 'update' | 'sign-in' | 'sign-out';

export class McpServersChangeEvent extends McpEvent {
  constructor(
    readonly server: string,
    readonly change: ServersChange,
  ) {
    super('mcp-servers-change');
  }
}

declare global {
  interface GlobalEventHandlersEventMap {
    'mcp-servers-change': McpServersChangeEvent;
  }
}
