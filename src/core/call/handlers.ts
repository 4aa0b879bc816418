// The callbacks that a web page gives `<mcp-app-frame>`. `cardProps` makes some of them.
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
  /** Runs your site's login. When it resolves, lists reload, but no tool call is repeated. */
  signIn?(options: { server: string | undefined }): unknown;
}

export interface ApprovalAnswer {
  id: string;
  approved: boolean;
  /** The user chose "Always allow". */
  always?: true;
}

/** Your callbacks for a frame. Each is looked up when needed, so you can replace it later. */
export interface FrameHandlers extends ApprovalHandler, QuestionHandlers, SignInHandler {
  message?(params: McpUiMessageRequest['params']): Answer<McpUiMessageResult | void>;
  updateModelContext?(params: McpUiUpdateModelContextRequest['params']): Answer<unknown>;
  /** Gets the user's answer for `approvalId`, once. */
  answerApproval?(answer: ApprovalAnswer): unknown;
  /** Repeats a tool call that your code ran. Without it, a failed one gets no Retry button. */
  retry?(): unknown;
  /** Cancels a tool call that your code runs. Without it, that call gets no Cancel button. */
  cancel?(): unknown;
  saveViewState?(state: ViewState): Answer<unknown>;
  openLink?(params: McpUiOpenLinkRequest['params']): Answer<McpUiOpenLinkResult | void>;
  download?(params: McpUiDownloadFileRequest['params']): Answer<McpUiDownloadFileResult | void>;
}
