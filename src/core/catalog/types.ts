import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { CallOptions, ServerInfo } from '../adapter.js';
import type { InputHandlers } from '../call/input.js';
import type { McpUiError } from '../errors.js';

export interface CatalogCallOptions
  extends Omit<CallOptions, 'accepts' | 'onQuestionClosed'>, InputHandlers {}

/** A tool that your own code provides, listed beside those of the MCP servers. */
export interface BuiltinTool extends Omit<Tool, 'inputSchema'> {
  inputSchema?: Tool['inputSchema'];
  /** Returns a tool result, text, or any JSON value. */
  execute?(args: Record<string, unknown>, options: CallOptions): unknown;
}

export interface CatalogTool {
  /** Absent for a built-in. */
  readonly server: string | undefined;
  readonly name: string;
  readonly alias: string;
  readonly summary: string;
  readonly definition: Tool;
}

export interface CatalogServer extends Readonly<ServerInfo> {
  /** `stale`: the last refresh failed, and the list before it is still in use. */
  readonly status: 'loading' | 'ready' | 'stale' | 'error';
  readonly error?: McpUiError;
  readonly tools: readonly CatalogTool[];
}

/** Finds tools by meaning. It returns up to `limit` of `tools`, best first. */
export type Retriever = (
  query: string,
  options: { tools: readonly CatalogTool[]; limit: number; signal: AbortSignal },
) => readonly CatalogTool[] | Promise<readonly CatalogTool[]>;

export interface CatalogOptions {
  builtins?: readonly BuiltinTool[];
  /** `qualified`: every alias includes its server's id, so other servers cannot affect it. */
  aliases?: 'qualified';
  /** How long each server has to list its tools. */
  timeoutMs?: number;
  /** Writes a call as the host's model must write it. `args` are example arguments. */
  invocation?: (tool: CatalogTool, args: Record<string, unknown>) => string;
  /** The sentence that tells a model how to get a tool's schema. */
  instruction?: string;
  /** Your embeddings or reranker. `search` joins its results with those found by words. */
  retriever?: Retriever;
}

export interface PromptOptions {
  maxChars?: number;
  serverInstructions?: boolean;
}

/** What `<mcp-app-frame>` needs to show a call, beside its input and result. */
export interface AppReference {
  server: string;
  tool: string;
  resourceUri: string;
  maxHeight: number | undefined;
}

export interface CallOutcome {
  tool: CatalogTool;
  result: CallToolResult;
  /** Present when the tool ran and has a UI. */
  app?: AppReference;
}

/** The outcome of `search_tools`, `describe_tool` or `call_tool`. Only the last can set `tool`. */
export type MetaOutcome = Partial<CallOutcome> & Pick<CallOutcome, 'result'>;

export interface CatalogStatus {
  readonly servers: readonly CatalogServer[];
  /** Why the servers could not be listed. */
  readonly error?: McpUiError;
}

/** The part of a catalog that the `@tools` commands and `callMetaTool` use. */
export interface CatalogQueries extends CatalogStatus {
  list(options: { server?: string }): string;
  resolve(name: string): CatalogTool;
  describe(name: string): string;
  search(query: string, options?: { limit?: number }): Promise<CatalogTool[]>;
  call(
    name: string,
    args: Record<string, unknown>,
    options: CatalogCallOptions,
  ): Promise<CallOutcome>;
}
