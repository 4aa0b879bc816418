export {
  appTextOf,
  contextMessages,
  toMessageParts,
  type AppContext,
} from '../chat/ai-sdk/app-messages.js';
export { cardProps, type CardChat } from '../chat/ai-sdk/card-props.js';
export { frameProps } from '../chat/ai-sdk/frame-props.js';
export { toModelMessages, type ToModelMessagesOptions } from '../chat/ai-sdk/model-messages.js';
export { toTools, type ToToolsOptions } from '../chat/ai-sdk/to-tools.js';
export type { FrameProps } from '../core/call/card.js';
