import type { ToolMap } from '../cache/list-loader.js';
import type { LiveList } from '../cache/live-list.js';
import { cleanTool } from '../clean.js';
import { McpUiError } from '../errors.js';
import { isVisibleTo } from '../tool-meta.js';
import { byCodeUnit, quote } from '../util/text.js';
import { unlistedText } from './model-text.js';
import type { Named, Names } from './names.js';
import { nearestTools } from './nearest.js';
import { summaryOf } from './summary.js';
import type { BuiltinTool, CatalogServer, CatalogTool } from './types.js';

const MAX_CHOICES = 8;

type Lists = Pick<LiveList<'tools'>, 'servers' | 'error'>;

interface Listing {
  builtins: readonly CatalogTool[];
  servers: readonly CatalogServer[];
  tools: readonly CatalogTool[];
}

interface Registered {
  named: Named;
  tool: CatalogTool;
}

/** The tools that a model may see, sorted and named. A list that has not changed is not redone. */
export class ToolRegistry {
  readonly #lists: Lists;
  readonly #builtins: ToolMap;
  readonly #names: Names;
  readonly #entries = new WeakMap<ToolMap, Registered[]>();
  #listing: Listing | undefined;

  constructor(lists: Lists, builtins: readonly BuiltinTool[], names: Names) {
    this.#names = names;
    this.#lists = lists;
    const definitions = builtins.flatMap((tool) => cleanTool({ ...tool, execute: null }) ?? []);
    this.#builtins = new Map(definitions.map((tool) => [tool.name, tool]));
  }

  invalidate(): void {
    this.#listing = undefined;
  }

  get listing(): Listing {
    return (this.#listing ??= this.#build());
  }

  resolve(given: string): CatalogTool {
    const { tools, servers, builtins } = this.listing;
    const name = String(given).trim().replace(/^@\s*/, '');
    const matches = this.#names.lookUp(name);
    const present = matches.flatMap(({ server, name: own }) => {
      const pool = server === undefined ? builtins : servers.find(({ id }) => id === server)?.tools;
      return pool?.find((tool) => tool.name === own) ?? [];
    });
    const [tool] = present;
    if (tool && matches.length === 1) {
      this.#names.bind(name, matches[0]!);
      return tool;
    }
    if (tool) {
      const why = present.length > 1 ? 'names more than one tool' : 'has also named another tool';
      const choices = aliasesOf(present.sort((a, b) => byCodeUnit(a.alias, b.alias)));
      throw new McpUiError('ambiguous-tool', `${quote(name)} ${why}. Use ${choices}.`);
    }
    const nearest = nearestTools(name, tools);
    const advice = nearest.length
      ? `Did you mean ${aliasesOf(nearest)}?`
      : 'Search the tools for it.';
    const unlisted = unlistedText({ servers, error: this.#lists.error });
    // The cause comes first, since a long message is shortened on its way to the model.
    const message = unlisted
      ? `${quote(name)} is not among the listed tools.${unlisted}\n${advice}`
      : `There is no tool ${quote(name)}. ${advice}`;
    throw new McpUiError('unknown-tool', message);
  }

  #build(): Listing {
    const lists = [...this.#lists.servers.values()].sort((a, b) =>
      byCodeUnit(a.info.id, b.info.id),
    );
    const builtinEntries = this.#entriesOf(undefined, this.#builtins);
    const entries = lists.map(({ info, items }) => (items ? this.#entriesOf(info.id, items) : []));
    this.#names.settle();
    const builtins = builtinEntries.map(toolOf);
    const servers = lists.map(({ info, items, error }, index): CatalogServer => ({
      ...info,
      status: error ? (items ? 'stale' : 'error') : items ? 'ready' : 'loading',
      ...(error && { error }),
      tools: entries[index]!.map(toolOf),
    }));
    return { builtins, servers, tools: builtins.concat(...servers.map(({ tools }) => tools)) };
  }

  #entriesOf(server: string | undefined, tools: ToolMap): Registered[] {
    let entries = this.#entries.get(tools);
    if (!entries) {
      entries = [...tools.values()]
        .filter((definition) => isVisibleTo('model', definition))
        .sort((a, b) => byCodeUnit(a.name, b.name))
        .map((definition) => {
          const named = this.#names.register(server, definition.name);
          const { name, alias } = named;
          return {
            named,
            tool: { server, name, alias, summary: summaryOf(definition), definition },
          };
        });
      this.#entries.set(tools, entries);
    }
    return entries;
  }
}

/** Keeps a tool's object until its alias changes, since the search index compares by identity. */
function toolOf(entry: Registered): CatalogTool {
  const { alias } = entry.named;
  if (entry.tool.alias !== alias) entry.tool = { ...entry.tool, alias };
  return entry.tool;
}

function aliasesOf(tools: CatalogTool[]): string {
  const more = tools.length - MAX_CHOICES;
  const aliases = tools.slice(0, MAX_CHOICES).map(({ alias }) => alias);
  return aliases.join(' or ') + (more > 0 ? ` (and ${more} more)` : '');
}
