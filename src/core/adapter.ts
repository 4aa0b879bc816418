import type {
  CallToolResult,
  CompleteRequestParams,
  CompleteResult,
  GetPromptResult,
  Icon,
  ListPromptsResult,
  ListResourceTemplatesResult,
  ListResourcesResult,
  ListToolsResult,
  Progress,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import type { CallEffect } from './errors.js';

/** Every field but `id` comes from the server, and may be missing until it has connected. */
export interface ServerInfo {
  id: string;
  title?: string;
  name?: string;
  version?: string;
  description?: string;
  /** How to use the server, written for a model. */
  instructions?: string;
  websiteUrl?: string;
  icons?: Icon[];
}

export interface ChangeNotice {
  server: string;
  kind: 'tools' | 'resources' | 'prompts';
}

export type Caller = 'user' | 'model' | 'app';

/** A hash that identifies who sent a request to the handler. */
export interface Sender {
  id: string;
  /** True if `id` comes from a user id. Otherwise it comes from credentials, which can change. */
  isExact: boolean;
}

export interface RequestOptions {
  signal?: AbortSignal;
  /**
   * Whose request this is, where users share an adapter. `createHandler` takes it from `userOf`.
   * Without it, each request is treated as a different user's.
   */
  user?: string;
  /** Set by `createHandler`. */
  sender?: Sender;
}

/** What a server can ask for during a call: an answer from the user, or one from a model. */
export type InputKind = 'elicitation' | 'sampling';

export interface CallOptions extends RequestOptions {
  onProgress?: (progress: Progress) => void;
  caller?: Caller;
  /** The kinds of input that the caller can give. Only these may come back as `input_required`. */
  accepts?: readonly InputKind[];
  /** Called when the request has to wait for a free connection, and again when it is sent. */
  onQueued?: (isQueued: boolean) => void;
  /** Called as `signal` aborts. The promise tells whether the tool has stopped, once known. */
  onCancel?: (effect: Promise<CallEffect>) => void;
  /** Called after an `input_required` result, if the server stops waiting for the answer. */
  onQuestionClosed?: () => void;
}

export interface ListParams {
  server: string;
  cursor?: string;
}

export interface CallParams {
  server: string;
  name: string;
  arguments?: Record<string, unknown>;
  /** An app's own metadata for the call, without the keys that MCP reserves. Do not trust it. */
  _meta?: Record<string, unknown>;
  /** `inputResponses` and `requestState` resume a tool call that returned `input_required`. */
  inputResponses?: Record<string, unknown>;
  requestState?: string;
}

export interface ReadParams {
  server: string;
  uri: string;
}

export interface PromptParams {
  server: string;
  name: string;
  arguments?: Record<string, string>;
}

export interface CompleteParams extends Pick<
  CompleteRequestParams,
  'ref' | 'argument' | 'context'
> {
  server: string;
}

/** Connects the elements to your MCP servers. They hold no connection or credentials themselves. */
export interface McpAdapter {
  /** The adapter's absolute URL, if any. It helps to derive the `{id}` in a sandbox's URL. */
  readonly url?: string;
  listServers(options?: RequestOptions): Promise<ServerInfo[]>;
  listTools(params: ListParams, options?: RequestOptions): Promise<ListToolsResult>;
  callTool(params: CallParams, options?: CallOptions): Promise<CallToolResult>;
  readResource(params: ReadParams, options?: RequestOptions): Promise<ReadResourceResult>;
  listResources?(params: ListParams, options?: RequestOptions): Promise<ListResourcesResult>;
  listResourceTemplates?(
    params: ListParams,
    options?: RequestOptions,
  ): Promise<ListResourceTemplatesResult>;
  listPrompts?(params: ListParams, options?: RequestOptions): Promise<ListPromptsResult>;
  getPrompt?(params: PromptParams, options?: RequestOptions): Promise<GetPromptResult>;
  /** Suggests values for an argument of a prompt or a resource template. */
  complete?(params: CompleteParams, options?: RequestOptions): Promise<CompleteResult>;
  subscribe?(listener: (change: ChangeNotice) => void): () => void;
}

export const APP_MIME_TYPE = 'text/html;profile=mcp-app';

/** Client capabilities that declare MCP Apps. Servers may hide UI tools from other clients. */
export const UI_CAPABILITIES = {
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [APP_MIME_TYPE] } },
};

/** Client capabilities that declare MCP Apps, questions to the user (elicitation) and tasks. */
export const CLIENT_CAPABILITIES = {
  elicitation: { form: {}, url: {} },
  tasks: {},
  extensions: { ...UI_CAPABILITIES.extensions, 'io.modelcontextprotocol/tasks': {} },
};

/** A program's name and version, as servers and apps see them. */
export interface ProgramInfo {
  name: string;
  version: string;
  title?: string;
}

/** How the kit introduces itself to servers and apps. */
export const KIT_INFO: ProgramInfo = { name: 'mcp-web-components', version: '0.2.0' };
