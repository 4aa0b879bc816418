import type { Tool } from '@modelcontextprotocol/client';
import type { CallOptions, McpAdapter } from '../adapter.js';
import { abortable } from '../async.js';
import { cleanResult } from '../clean.js';
import { Emitter } from '../emitter.js';
import { McpUiError, isUiError, messageOf, toUiError } from '../errors.js';
import { asString, type JsonObject } from '../json.js';
import { LIST_TIMEOUT_MS } from '../limits.js';
import { exampleArguments } from '../schema/example.js';
import { quote } from '../text.js';
import { maxHeightOf, resourceUriOf } from '../tool-meta.js';
import { errorResult, missingArguments, readArguments, toResult } from './arguments.js';
import { USAGE, parseCommand, type Command } from './commands.js';
import { META_TOOLS, callMetaTool } from './meta-tools.js';
import {
  DEFAULT_INSTRUCTION,
  defaultInvocation,
  describeText,
  indexText,
  searchText,
} from './model-text.js';
import { Roster } from './roster.js';
import type { SearchIndex } from './search.js';
import { ServerLists } from './server-lists.js';
import type {
  CallOutcome,
  CatalogOptions,
  CatalogServer,
  CatalogTool,
  MetaOutcome,
} from './types.js';

const DEFAULT_SEARCH_LIMIT = 10;

/** The tools of a set of MCP servers, as short text for a model. Discovery never runs a tool. */
export class ToolCatalog {
  readonly adapter: McpAdapter;
  readonly #options: CatalogOptions;
  readonly #lists: ServerLists;
  readonly #roster: Roster;
  readonly #changes = new Emitter<void>();
  #index: Promise<SearchIndex> | undefined;

  constructor(adapter: McpAdapter, options: CatalogOptions = {}) {
    this.adapter = adapter;
    this.#options = options;
    this.#lists = new ServerLists(adapter, options.timeoutMs ?? LIST_TIMEOUT_MS, () => {
      this.#roster.invalidate();
      this.#changes.emit();
    });
    this.#roster = new Roster(this.#lists.lists, options.builtins ?? []);
  }

  /** Vue leaves objects with a tag of their own unproxied, which private fields need. */
  get [Symbol.toStringTag](): string {
    return 'ToolCatalog';
  }

  /**
   * Loads every server, or one, and follows change notices from then on. It never rejects: a
   * failure shows in `servers` or `error`.
   */
  refresh(server?: string): Promise<void> {
    return this.#lists.refresh(asString(server));
  }

  /** Stops following change notices, until the next `refresh()`. */
  close(): void {
    this.#lists.close();
  }

  subscribe(listener: () => void): () => void {
    return this.#changes.subscribe(listener);
  }

  /** Whether the adapter has answered, or failed to answer, which servers there are. */
  get loaded(): boolean {
    return this.#lists.loaded;
  }

  /** Why the servers could not be listed. A single server's failure is in `servers`. */
  get error(): McpUiError | undefined {
    return this.#lists.error;
  }

  get servers(): readonly CatalogServer[] {
    return this.#roster.snapshot.servers;
  }

  /** What a model may see: built-ins, then MCP tools by server and name. */
  get tools(): readonly CatalogTool[] {
    return this.#roster.snapshot.tools;
  }

  get apps(): readonly CatalogTool[] {
    return this.tools.filter((tool) => appOf(tool));
  }

  get metaTools(): Tool[] {
    return structuredClone(META_TOOLS) as Tool[];
  }

  list({ server, maxChars }: { server?: string; maxChars?: number } = {}): string {
    const { builtins, servers } = this.#roster.snapshot;
    const instruction = this.#instruction;
    if (server === undefined) return indexText({ builtins, servers, instruction }, maxChars);
    const chosen = servers.find(({ id }) => id === server);
    if (!chosen) return `There is no server ${quote(server)}. List all tools to see the servers.`;
    if (chosen.status === 'error') return `Server ${quote(server)} is unavailable.`;
    return indexText({ builtins: [], servers: [chosen], instruction }, maxChars);
  }

  prompt({ maxChars = Infinity }: { maxChars?: number } = {}): string {
    const lead = '## Tools\n\n';
    const usage = this.#options.instruction ? '' : `\n\nTo look tools up:\n${USAGE}`;
    const index = this.list({ maxChars: maxChars - lead.length - usage.length });
    return (lead + index + usage).slice(0, Math.max(0, maxChars));
  }

  /** The tool of that name. Throws `unknown-tool` or `ambiguous-tool`, with the nearest names. */
  resolve(name: string): CatalogTool {
    return this.#roster.resolve(name);
  }

  describe(name: string): string {
    try {
      return this.#describe(this.resolve(name));
    } catch (error) {
      if (isUiError(error)) return error.message;
      throw error;
    }
  }

  /** How a model calls the tool, with example arguments. */
  invocation(name: string): string {
    return this.#invocation(this.resolve(name));
  }

  async search(
    query: string,
    { limit = DEFAULT_SEARCH_LIMIT, signal }: { limit?: number; signal?: AbortSignal } = {},
  ): Promise<CatalogTool[]> {
    this.#index ??= import('./search.js').then(
      ({ SearchIndex }) => new SearchIndex(() => this.tools),
      (error: unknown) => {
        this.#index = undefined;
        throw error;
      },
    );
    return (await this.#index).search(query, limit, signal);
  }

  /** Runs `@tools list`, `@tools describe NAME` or `@tools search WORDS`. */
  async run(command: Command): Promise<string> {
    const { verb, rest } = parseCommand(command);
    if (verb === 'list') return this.list(rest ? { server: rest } : {});
    if (verb === 'describe' && rest) return this.describe(rest);
    if (verb === 'search' && rest)
      return searchText(rest, await this.search(rest), this.#instruction);
    return `Unknown or incomplete command. Use one of:\n${USAGE}`;
  }

  /**
   * Runs a tool. Arguments that a model could mend give an error result and run nothing. A name
   * that does not resolve, an adapter's failure and an abort reject.
   */
  async call(
    name: string,
    args?: JsonObject | string,
    options: CallOptions = {},
  ): Promise<CallOutcome> {
    const tool = this.resolve(name);
    const refuse = (problem: string): CallOutcome => ({
      tool,
      result: errorResult(
        `${problem} Nothing was run. Call it again as described.\n\n${this.#describe(tool)}`,
      ),
    });
    const read = readArguments(args);
    if ('problem' in read) return refuse(read.problem);
    const missing = missingArguments(tool.definition, read.args);
    if (missing.length)
      return refuse(`Missing required arguments: ${missing.map(quote).join(', ')}.`);

    const callOptions: CallOptions = { caller: 'model', ...options };
    const { signal } = options;
    signal?.throwIfAborted();
    if (tool.server === undefined) return this.#callBuiltin(tool, read.args, callOptions);
    try {
      const params = { server: tool.server, name: tool.name, arguments: read.args };
      const result = cleanResult(
        await abortable(this.adapter.callTool(params, callOptions), signal),
      );
      const app = appOf(tool);
      return app ? { tool, result, app } : { tool, result };
    } catch (error) {
      signal?.throwIfAborted();
      throw toUiError(error);
    }
  }

  /** Answers a call to one of `metaTools`. Every failure but an abort is an error result. */
  callMetaTool(
    name: string,
    args?: JsonObject | string,
    options: CallOptions = {},
  ): Promise<MetaOutcome> {
    return callMetaTool(this, name, args, options);
  }

  get #instruction(): string {
    return this.#options.instruction ?? DEFAULT_INSTRUCTION;
  }

  #invocation(tool: CatalogTool): string {
    const form = this.#options.invocation ?? defaultInvocation;
    return form(tool, exampleArguments(tool.definition.inputSchema));
  }

  #describe(tool: CatalogTool): string {
    return describeText(tool, this.#invocation(tool));
  }

  async #callBuiltin(
    tool: CatalogTool,
    args: JsonObject,
    options: CallOptions,
  ): Promise<CallOutcome> {
    const builtin = this.#options.builtins?.find(({ name }) => name === tool.name);
    if (!builtin?.execute) {
      throw new McpUiError(
        'tool-not-allowed',
        `The built-in ${quote(tool.name)} has no execute function, so the host must run it itself.`,
      );
    }
    try {
      return {
        tool,
        result: toResult(await abortable(builtin.execute(args, options), options.signal)),
      };
    } catch (error) {
      options.signal?.throwIfAborted();
      return { tool, result: errorResult(messageOf(error)) };
    }
  }
}

function appOf({ server, name, definition }: CatalogTool): CallOutcome['app'] {
  const resourceUri = resourceUriOf(definition);
  if (server === undefined || resourceUri === undefined) return undefined;
  return { server, tool: name, resourceUri, maxHeight: maxHeightOf(definition) };
}
