import { define } from '../ui/define.js';
import { McpAppFrame } from './element.js';

export { McpAppFrame };
export { preloadApp } from './app/load.js';
export type { Card } from '../core/call/card.js';
export type { ApprovalRequest } from '../core/call/consent.js';
export { McpErrorEvent } from '../ui/events.js';
export type { Column } from '../ui/result/rendition.js';
export type { Strings } from '../ui/strings.js';
export { ENGLISH as englishStrings } from '../ui/words.js';
export {
  McpAppToolsChangeEvent,
  McpBlockedEvent,
  McpCloseEvent,
  McpDisplayModeEvent,
  McpLogEvent,
  McpReadyEvent,
  McpResizeEvent,
  McpRowSelectEvent,
  McpToolCallEvent,
  McpToolResultEvent,
  McpTrafficEvent,
} from './events.js';
export type { FrameHandlers } from '../core/call/handlers.js';
export type { DisplayMode, FrameState, HostContext } from './types.js';

define('mcp-app-frame', McpAppFrame);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-app-frame': McpAppFrame;
  }
}
