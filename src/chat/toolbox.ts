// Chooses which of a catalog's tools a model is offered, and resolves the names that it calls.
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { CardSubject } from '../core/call/card.js';
import { errorResult, readArguments, textResult } from '../core/catalog/arguments.js';
import { checkArguments } from '../core/catalog/call.js';
import { strayKeysProblem } from '../core/catalog/meta-tools.js';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { CatalogCallOptions, CatalogServer, CatalogTool } from '../core/catalog/types.js';
import { isUiError } from '../core/errors.js';
import { resourceUriOf, titleOf } from '../core/tool-meta.js';
import { asString } from '../core/util/json.js';
import { clip, quote } from '../core/util/text.js';
import { warnOnce } from '../core/util/warn.js';
import { providerSchema } from './provider-schema.js';
import { wellFormed } from './provider-text.js';

/** OpenAI accepts 128 tools in a request. The remainder is left for the developer's own. */
const MAX_DIRECT_TOOLS = 120;
/** Definitions are sent with every request, so too many would overfill every turn. */
const MAX_DIRECT_CHARS = 200_000;
/** Limits the work of rewriting schemas, which blocks the backend's event loop on each turn. */
const MAX_DIRECT_STEPS = 1_000_000;
const MAX_DESCRIPTION_CHARS = 100_000;

const META_TITLES: Record<string, string> = {
  search_tools: 'Search tools',
  describe_tool: 'Look up a tool',
};

/** A tool in a form that every provider accepts. */
export interface ToolDefinition {
  name: string;
  description?: string;
  inputSchema: { type: 'object'; [keyword: string]: unknown };
}

export type ToolIdentity = Omit<CardSubject, 'input'>;

export interface OfferedTool {
  definition: ToolDefinition;
  identity: ToolIdentity;
}

/** What one tool call from the model would do, worked out before any approval. */
export interface Plan {
  subject: CardSubject;
  /** The tool that would run. Absent for a search, a description, a sign-in or an invalid call. */
  tool?: CatalogTool;
  run(options: CatalogCallOptions): Promise<{ result: CallToolResult }>;
}

export class Toolbox {
  readonly offered: OfferedTool[];
  readonly isDeferred: boolean;
  readonly #catalog: ToolCatalog;
  /** Servers that need a sign-in, by the name of the `sign_in_…` tool offered for each. */
  readonly #signedOut: Map<string, CatalogServer>;

  constructor(catalog: ToolCatalog, options: { deferred?: boolean; offersSignIn: boolean }) {
    this.#catalog = catalog;
    const signedOut = catalog.servers.filter(
      ({ error }) => options.offersSignIn && error?.reason === 'signed-out',
    );
    this.#signedOut = new Map(signedOut.map((server) => [signInName(server), server]));
    const signIns = [...this.#signedOut].flatMap(([name, server]) =>
      offer(name, signInTool(server), signInIdentity(server)),
    );
    const direct = this.#directTools(options.deferred, MAX_DIRECT_TOOLS - signIns.length);
    this.isDeferred = !direct;
    const metaTools = (): OfferedTool[] =>
      catalog.metaTools.flatMap((tool) => offer(tool.name, tool, ownIdentity(tool.name)));
    this.offered = [...signIns, ...(direct ?? metaTools())];
  }

  plan(name: string, given: unknown): Plan {
    const read = readArguments(given);
    const input = 'args' in read ? read.args : {};
    const server = this.#signedOut.get(name);
    if (server)
      return { subject: { ...signInIdentity(server), input }, run: () => this.#signIn(server) };
    if (!this.isDeferred || (name !== 'call_tool' && !Object.hasOwn(META_TITLES, name)))
      return this.#planCall(name, given);
    const subject = { ...ownIdentity(name), input };
    if ('problem' in read) return refusal(subject, errorResult(read.problem));
    if (name !== 'call_tool')
      return { subject, run: (options) => this.#catalog.callMetaTool(name, input, options) };
    const problem = strayKeysProblem(input);
    if (problem) return refusal(subject, errorResult(problem));
    return this.#planCall(asString(input.name) ?? '', input.arguments);
  }

  find(name: string): CatalogTool | undefined {
    try {
      return this.#catalog.resolve(name);
    } catch (error) {
      if (isUiError(error)) return undefined;
      throw error;
    }
  }

  identityOf({ server, name, definition }: CatalogTool): ToolIdentity {
    return {
      server,
      serverTitle: this.#catalog.servers.find(({ id }) => id === server)?.title,
      tool: name,
      title: titleOf(definition),
      hasApp: server !== undefined && !!resourceUriOf(definition),
    };
  }

  /** `undefined` means that the model gets `search_tools`, `describe_tool` and `call_tool`. */
  #directTools(deferred: boolean | undefined, room: number): OfferedTool[] | undefined {
    const { tools } = this.#catalog;
    if (deferred ?? tools.length > room) return undefined;
    const offered: OfferedTool[] = [];
    const work = { steps: 0 };
    let chars = 0;
    for (const tool of tools) {
      for (const each of offer(tool.alias, tool.definition, this.identityOf(tool), work)) {
        offered.push(each);
        chars += JSON.stringify(each.definition).length;
      }
      const isTooMuch = chars > MAX_DIRECT_CHARS || work.steps > MAX_DIRECT_STEPS;
      if (isTooMuch && deferred === undefined) return undefined;
    }
    return offered;
  }

  #planCall(name: string, given: unknown): Plan {
    const catalog = this.#catalog;
    const read = readArguments(given);
    const input = 'args' in read ? read.args : {};
    const tool = this.find(name);
    // For a name that leads to no tool, the description lists the closest names.
    if (!tool) return refusal({ ...ownIdentity(name), input }, errorResult(catalog.describe(name)));
    const subject = { ...this.identityOf(tool), input };
    const checked = checkArguments(tool, given, () => catalog.describe(tool.alias));
    if ('result' in checked) return refusal({ ...subject, hasApp: false }, checked.result);
    return { subject, tool, run: (options) => catalog.call(tool.alias, input, options) };
  }

  async #signIn({ id }: CatalogServer): Promise<{ result: CallToolResult }> {
    await this.#catalog.refresh(id);
    const error = this.#catalog.servers.find((server) => server.id === id)?.error;
    if (error) throw error;
    return {
      result: textResult('The user is signed in. The tools are back from the next message.'),
    };
  }
}

function offer(
  name: string,
  tool: Tool,
  identity: ToolIdentity,
  work?: { steps: number },
): OfferedTool[] {
  const inputSchema = providerSchema(tool.inputSchema, work) as
    ToolDefinition['inputSchema'] | undefined;
  if (!inputSchema) {
    warnOnce(`The model does not get ${quote(name)}, because its schema is too large.`);
    return [];
  }
  const description = tool.description && wellFormed(clip(tool.description, MAX_DESCRIPTION_CHARS));
  return [{ definition: { name, ...(description && { description }), inputSchema }, identity }];
}

const refusal = (subject: CardSubject, result: CallToolResult): Plan => ({
  subject,
  run: async () => ({ result }),
});

const ownIdentity = (name: string): ToolIdentity => ({
  tool: name,
  title: Object.hasOwn(META_TITLES, name) ? META_TITLES[name] : undefined,
  hasApp: false,
});

const signInName = ({ id }: CatalogServer): string =>
  `sign_in_${id.replace(/[^\w-]/g, '_')}`.slice(0, 64);

const signInIdentity = ({ id, title }: CatalogServer): ToolIdentity => ({
  server: id,
  serverTitle: title,
  tool: 'sign_in',
  title: 'Sign in',
  hasApp: false,
});

/** Offered in place of a signed-out server's tools, so the model can ask for a sign-in. */
const signInTool = ({ id }: CatalogServer): Tool => ({
  name: 'sign_in',
  description: `The tools of server ${quote(id)} are unavailable until the user signs in to it. If you need them, call this to show the user a Sign in button.`,
  inputSchema: { type: 'object' },
});
