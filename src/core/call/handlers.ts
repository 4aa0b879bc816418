// The callbacks that a web page gives `<mcp-app-frame>`. The AI SDK's `cardProps` makes some of them.
import type {
  McpUiDownloadFileRequest,
  McpUiDownloadFileResult,
  McpUiMessageRequest,
  McpUiMessageResult,
  McpUiOpenLinkRequest,
  McpUiOpenLinkResult,
  McpUiUpdateModelContextRequest,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import type { ApprovalHandler } from './consent.js';
import type { Answer } from './input.js';
import type { QuestionHandlers } from './questions.js';
import type { ViewState } from './state.js';

export interface SignInHandler {
  /** The page's own login. When it resolves, lists load again. A call does not run again by itself. */
  signIn?(options: { server: string | undefined }): unknown;
}

export interface ApprovalAnswer {
  id: string;
  approved: boolean;
  /** The user chose "Always allow". */
  always?: true;
}

/** What the page decides for a frame. Each is read when it is needed. */
export interface FrameHandlers extends ApprovalHandler, QuestionHandlers, SignInHandler {
  message?(params: McpUiMessageRequest['params']): Answer<McpUiMessageResult | void>;
  updateModelContext?(params: McpUiUpdateModelContextRequest['params']): Answer<unknown>;
  /** Gets the user's answer for `approvalId`, once. */
  answerApproval?(answer: ApprovalAnswer): unknown;
  /** Runs the page's own call again. Without it, a call that has failed gets no Retry button. */
  retry?(): unknown;
  /** Cancels the page's own call. Without it, that call gets no Cancel button. */
  cancel?(): unknown;
  saveViewState?(state: ViewState): Answer<unknown>;
  openLink?(params: McpUiOpenLinkRequest['params']): Answer<McpUiOpenLinkResult | void>;
  download?(params: McpUiDownloadFileRequest['params']): Answer<McpUiDownloadFileResult | void>;
}
