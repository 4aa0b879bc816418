import type { CatalogTool } from '../../core/catalog/types.js';
import { McpEvent } from '../ui/events.js';

export class McpSelectEvent extends McpEvent {
  readonly server: string | undefined;
  readonly name: string;

  /** `selected` is the element's new value for that property. */
  constructor(
    readonly tool: CatalogTool,
    readonly selected: string,
  ) {
    super('mcp-select');
    this.server = tool.server;
    this.name = tool.name;
  }
}

export class McpOpenEvent extends McpEvent {
  /** `selected` is the element's new value for that property. */
  constructor(
    readonly kind: 'server' | 'resource' | 'template' | 'prompt' | 'example',
    readonly server: string,
    readonly selected: string,
  ) {
    super('mcp-open');
  }
}

declare global {
  interface GlobalEventHandlersEventMap {
    'mcp-select': McpSelectEvent;
    'mcp-open': McpOpenEvent;
  }
}
