import { McpAppFrame } from '../browser/app-frame/element.js';
import { define } from '../browser/ui/define.js';

export { McpAppFrame };
export { preloadApp } from '../browser/app-frame/app/load.js';
export type { Card } from '../core/call/card.js';
export type { ApprovalRequest } from '../core/call/consent.js';
export { McpErrorEvent } from '../browser/ui/events.js';
export type { Column } from '../browser/ui/result/rendition.js';
export type { Strings } from '../browser/ui/strings.js';
export { ENGLISH as englishStrings } from '../browser/ui/words.js';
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
} from '../browser/app-frame/events.js';
export type { FrameHandlers } from '../core/call/handlers.js';
export type { DisplayMode, FrameState, HostContext } from '../browser/app-frame/types.js';

define('mcp-app-frame', McpAppFrame);
