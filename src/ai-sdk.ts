export {
  appTextOf,
  contextMessages,
  toMessageParts,
  type AppContext,
} from './ai-sdk/app-messages.js';
export { cardProps, type CardChat } from './ai-sdk/card-props.js';
export { frameProps } from './ai-sdk/frame-props.js';
export { toModelMessages, type ToModelMessagesOptions } from './ai-sdk/model-messages.js';
export { toTools, type ToToolsOptions } from './ai-sdk/to-tools.js';
export type { FrameProps } from './core/call/card.js';
