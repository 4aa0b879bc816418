import type { Tool } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../adapter.js';
import { LiveList } from '../cache/live-list.js';
import { callError } from '../effect.js';
import { isUiError, type McpUiError } from '../errors.js';
import { LIST_TIMEOUT_MS } from '../limits.js';
import { exampleArguments } from '../schema/example.js';
import { resourceUriOf } from '../tool-meta.js';
import { UserScope, type ScopeChange } from '../user-scope.js';
import { Emitter } from '../util/emitter.js';
import { asString, type JsonObject } from '../util/json.js';
import { onDemand } from '../util/on-demand.js';
import { quote } from '../util/text.js';
import type { Command } from './commands.js';
import { META_TOOLS } from './meta-definitions.js';
import {
  DEFAULT_INSTRUCTION,
  USAGE,
  defaultInvocation,
  describeText,
  indexText,
  instructionsText,
} from './model-text.js';
import { Names } from './names.js';
import type { SearchIndex } from './search.js';
import { ToolRegistry } from './tool-registry.js';
import type {
  CallOutcome,
  CatalogCallOptions,
  CatalogOptions,
  CatalogServer,
  CatalogTool,
  MetaOutcome,
  PromptOptions,
} from './types.js';

const DEFAULT_SEARCH_LIMIT = 10;

const loadCallTool = onDemand('callTool', () => import('./call.js'));
const loadSearchIndex = onDemand('SearchIndex', () => import('./search.js'));
// Loaded on demand, because only a model uses these, and many pages only list tools.
const loadRunCommand = onDemand('runCommand', () => import('./commands.js'));
const loadCallMetaTool = onDemand('callMetaTool', () => import('./meta-tools.js'));

/** All that a catalog knows of one user's servers. */
interface UserTools {
  lists: LiveList<'tools'>;
  registry: ToolRegistry;
  index?: SearchIndex;
}

/**
 * The tools of a set of MCP servers, as short text for a model. Discovery never runs a tool.
 * @example
 * const catalog = new ToolCatalog(adapter);
 * await catalog.refresh();
 * const { result } = await catalog.call('get-time', {});
 */
export class ToolCatalog {
  readonly adapter: McpAdapter;
  readonly #options: CatalogOptions;
  readonly #changes = new Emitter<void>();
  #user: UserTools;

  constructor(adapter: McpAdapter, options: CatalogOptions = {}) {
    this.adapter = adapter;
    this.#options = options;
    this.#user = this.#noTools();
    UserScope.of(adapter).watch(this.#onScopeChange);
  }

  /** Stops Vue from wrapping the catalog in a proxy, through which `#private` fields throw. */
  get [Symbol.toStringTag](): string {
    return 'ToolCatalog';
  }

  /**
   * Loads every server, or one, and follows `list_changed` notifications from then on. It never
   * rejects: a failure shows in `servers` or `error`.
   */
  refresh(server?: string): Promise<void> {
    return this.#user.lists.refresh(asString(server));
  }

  /** Stops following notifications, until the next `refresh()`. */
  close(): void {
    this.#user.lists.close();
  }

  subscribe(listener: () => void): () => void {
    return this.#changes.subscribe(listener);
  }

  /** Whether the adapter has answered, or failed to answer, which servers there are. */
  get loaded(): boolean {
    return this.#user.lists.loaded;
  }

  /** Why the servers could not be listed. A single server's failure is in `servers`. */
  get error(): McpUiError | undefined {
    return this.#user.lists.error;
  }

  get servers(): readonly CatalogServer[] {
    return this.#user.registry.listing.servers;
  }

  /** What a model may see: built-ins, then MCP tools by server and name. */
  get tools(): readonly CatalogTool[] {
    return this.#user.registry.listing.tools;
  }

  get apps(): readonly CatalogTool[] {
    return this.tools.filter(
      ({ server, definition }) => server !== undefined && resourceUriOf(definition),
    );
  }

  get metaTools(): Tool[] {
    return structuredClone(META_TOOLS) as Tool[];
  }

  list({ server, maxChars }: { server?: string; maxChars?: number } = {}): string {
    const { builtins, servers } = this.#user.registry.listing;
    const instruction = this.#instruction;
    if (server === undefined)
      return indexText({ builtins, servers, error: this.error, instruction }, maxChars);
    const chosen = servers.find(({ id }) => id === server);
    if (!chosen) return `There is no server ${quote(server)}. List all tools to see the servers.`;
    if (chosen.status === 'error') return `Server ${quote(server)} is unavailable.`;
    return indexText({ builtins: [], servers: [chosen], instruction }, maxChars);
  }

  /** With `serverInstructions`, each server's own instructions follow, as far as they fit. */
  prompt({ maxChars = Infinity, serverInstructions = false }: PromptOptions = {}): string {
    const lead = '## Tools\n\n';
    const usage = this.#options.instruction ? '' : `\n\nTo look tools up:\n${USAGE}`;
    const index = this.list({ maxChars: maxChars - lead.length - usage.length });
    const text = (lead + index + usage).slice(0, Math.max(0, maxChars));
    return serverInstructions
      ? text + instructionsText(this.servers, maxChars - text.length)
      : text;
  }

  /** The tool of that name. Throws `unknown-tool` or `ambiguous-tool`, with the nearest names. */
  resolve(name: string): CatalogTool {
    return this.#user.registry.resolve(name);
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
    const Index = await loadSearchIndex();
    const user = this.#user;
    user.index ??= new Index(() => user.registry.listing.tools, this.#options.retriever);
    return user.index.search(query, limit, signal);
  }

  /** Runs `@tools list`, `@tools describe NAME` or `@tools search WORDS`. */
  async run(command: Command): Promise<string> {
    const runCommand = await loadRunCommand();
    return runCommand(this, command, this.#instruction);
  }

  /**
   * Runs a tool. Arguments that a model could mend give an error result and run nothing. A name
   * that does not resolve, an adapter's failure and an abort reject.
   */
  async call(
    name: string,
    args?: JsonObject | string,
    options: CatalogCallOptions = {},
  ): Promise<CallOutcome> {
    const tool = this.resolve(name);
    const builtin = this.#options.builtins?.find((each) => each.name === tool.name);
    const setting = {
      adapter: this.adapter,
      builtin,
      describe: (): string => this.#describe(tool),
    };
    const callTool = await loadCallTool().catch((error: unknown) => {
      throw callError(error, 'not-sent');
    });
    return callTool(tool, args, options, setting);
  }

  /** Answers a call to one of `metaTools`. Every failure but an abort is an error result. */
  async callMetaTool(
    name: string,
    args?: JsonObject | string,
    options: CatalogCallOptions = {},
  ): Promise<MetaOutcome> {
    const callMetaTool = await loadCallMetaTool();
    return callMetaTool(this, name, args, options);
  }

  readonly #onScopeChange = (change: ScopeChange): void => {
    if (change !== 'user') return;
    const { isOpen } = this.#user.lists;
    this.close();
    this.#user = this.#noTools();
    if (isOpen) void this.refresh();
    this.#changes.emit();
  };

  #noTools(): UserTools {
    const { timeoutMs = LIST_TIMEOUT_MS, builtins, aliases } = this.#options;
    const lists = new LiveList(this.adapter, 'tools', timeoutMs, () => {
      registry.invalidate();
      this.#changes.emit();
    });
    const registry = new ToolRegistry(lists, builtins ?? [], new Names(aliases));
    return { lists, registry };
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
}
