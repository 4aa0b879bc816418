import type {
  CreateMessageRequest,
  CreateMessageResult,
  CreateMessageResultWithTools,
} from '@modelcontextprotocol/client';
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

export type FrameState = 'idle' | 'loading' | 'ready' | 'error' | 'closed';
export type DisplayMode = 'inline' | 'fullscreen' | 'pip';
export type Confirm = 'destructive' | 'always' | 'never';
export type ViewState = Record<string, unknown> | null;

/** The SDK's host context, with any subset of the style variables. */
export type HostContext = {
  [Key in keyof McpUiHostContext]: Key extends 'styles'
    ? { variables?: Record<string, string | undefined>; css?: { fonts?: string } }
    : McpUiHostContext[Key];
};

export type ApprovalRequest =
  | {
      kind: 'tool';
      server: string;
      name: string;
      arguments: Record<string, unknown>;
      caller: 'user' | 'app';
    }
  | { kind: 'link'; server: string; url: string }
  | { kind: 'download'; server: string; files: { name: string; url?: string }[] };

type Answer<T> = T | Promise<T>;

/** What the page decides for a frame. Each is read when it is needed. */
export interface FrameHandlers {
  /** Replaces the consent strip. Only `true` allows; a throw denies. */
  approve?(request: ApprovalRequest): Answer<boolean>;
  message?(params: McpUiMessageRequest['params']): Answer<McpUiMessageResult | void>;
  updateModelContext?(params: McpUiUpdateModelContextRequest['params']): Answer<unknown>;
  createMessage?(
    params: CreateMessageRequest['params'],
  ): Answer<CreateMessageResult | CreateMessageResultWithTools>;
  saveViewState?(state: ViewState): Answer<unknown>;
  openLink?(params: McpUiOpenLinkRequest['params']): Answer<McpUiOpenLinkResult | void>;
  download?(params: McpUiDownloadFileRequest['params']): Answer<McpUiDownloadFileResult | void>;
}
