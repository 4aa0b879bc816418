import type {
  McpUiDownloadFileRequest,
  McpUiDownloadFileResult,
  McpUiHostContext,
  McpUiMessageRequest,
  McpUiMessageResult,
  McpUiOpenLinkRequest,
  McpUiOpenLinkResult,
  McpUiUpdateModelContextRequest,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import type { ApprovalHandler } from '../core/call/consent.js';
import type { Answer } from '../core/call/input.js';
import type { QuestionHandlers } from '../core/call/questions.js';
import type { ViewState } from '../core/call/state.js';
import type { SignInHandler } from '../ui/sign-in.js';

export type FrameState = 'idle' | 'loading' | 'ready' | 'error' | 'closed';

export const DISPLAY_MODES = ['inline', 'fullscreen', 'pip'] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];

/** The SDK's host context, with any subset of the style variables. */
export type HostContext = {
  [Key in keyof McpUiHostContext]: Key extends 'styles'
    ? { variables?: Record<string, string | undefined>; css?: { fonts?: string } }
    : McpUiHostContext[Key];
};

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
