import type { CallToolResult, JSONRPCMessage, LoggingLevel } from '@modelcontextprotocol/client';
import type { CallObserver, SentCall } from '../../core/call/send.js';
import { McpEvent } from '../ui/events.js';
import type { DisplayMode } from './types.js';

export class McpReadyEvent extends McpEvent {
  /** `hasApp` is false for a plain result. */
  constructor(readonly hasApp: boolean) {
    super('mcp-ready');
  }
}

export class McpResizeEvent extends McpEvent {
  constructor(readonly height: number) {
    super('mcp-resize');
  }
}

export class McpDisplayModeEvent extends McpEvent {
  constructor(readonly mode: DisplayMode) {
    super('mcp-display-mode');
  }
}

export class McpToolCallEvent extends McpEvent implements SentCall {
  declare readonly server: string;
  declare readonly name: string;
  declare readonly arguments: Record<string, unknown>;
  /** The app's own metadata for the call, if it sent any. */
  declare readonly _meta?: Record<string, unknown>;
  declare readonly caller: 'user' | 'app';

  constructor(call: SentCall, type = 'mcp-tool-call') {
    super(type);
    Object.assign(this, call);
  }
}

export class McpToolResultEvent extends McpToolCallEvent {
  constructor(
    call: SentCall,
    readonly result: CallToolResult,
  ) {
    super(call, 'mcp-tool-result');
  }
}

export const callEvents = (emit: (event: Event) => void): CallObserver => ({
  onSend: (call) => emit(new McpToolCallEvent(call)),
  onResult: (call, result) => emit(new McpToolResultEvent(call, result)),
});

export class McpRowSelectEvent extends McpEvent {
  /** `row` is the whole record, including fields that no column shows. */
  constructor(readonly row: Record<string, unknown>) {
    super('mcp-row-select');
  }
}

export class McpLogEvent extends McpEvent {
  constructor(
    readonly level: LoggingLevel,
    readonly data: unknown,
    readonly logger?: string,
  ) {
    super('mcp-log');
  }
}

export class McpBlockedEvent extends McpEvent {
  /** `directive` is a CSP directive, or the app's metadata field from which `uri` was dropped. */
  constructor(
    readonly directive: string,
    readonly uri: string,
  ) {
    super('mcp-blocked');
  }
}

export class McpTrafficEvent extends McpEvent {
  constructor(
    readonly direction: 'to-app' | 'from-app',
    readonly message: JSONRPCMessage,
  ) {
    super('mcp-traffic');
  }
}

export class McpAppToolsChangeEvent extends McpEvent {
  constructor() {
    super('mcp-app-tools-change');
  }
}

export class McpCloseEvent extends McpEvent {
  constructor() {
    super('mcp-close');
  }
}

declare global {
  interface GlobalEventHandlersEventMap {
    'mcp-ready': McpReadyEvent;
    'mcp-resize': McpResizeEvent;
    'mcp-display-mode': McpDisplayModeEvent;
    'mcp-tool-call': McpToolCallEvent;
    'mcp-tool-result': McpToolResultEvent;
    'mcp-row-select': McpRowSelectEvent;
    'mcp-log': McpLogEvent;
    'mcp-blocked': McpBlockedEvent;
    'mcp-traffic': McpTrafficEvent;
    'mcp-app-tools-change': McpAppToolsChangeEvent;
    'mcp-close': McpCloseEvent;
  }
}
