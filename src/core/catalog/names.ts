// Gives each tool an alias, the unique name that a model calls it by. A removed tool keeps its
// names, so aliases do not depend on load order, and a name never passes to another tool.

const MAX_ALIAS_CHARS = 64;

export interface Identity {
  readonly server: string | undefined;
  readonly name: string;
}

export interface Named extends Identity {
  alias: string;
  /** The candidates for the tool's alias, in order: without its server's id, then with it. */
  readonly short: string;
  readonly long: string;
}

/** A name that more than one tool has claimed. */
const CONTESTED = Symbol();

const legal = (text: string): string => text.replace(/[^\w-]/g, '_');

const isAscii = (text: string): boolean => !/[^ -~]/.test(text);

/** FNV-1a. It need not resist collisions, which `Names` detects. */
function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 1).toString(36).padStart(6, '0');
}

function hashedAlias({ server, name }: Identity, salt = ''): string {
  const stem = server === undefined ? name : `mcp_${server.slice(0, 16)}_${name}`;
  const hash = shortHash(`${server?.length}:${server}:${name}${salt}`);
  return `${legal(stem.slice(0, MAX_ALIAS_CHARS - hash.length - 1))}_${hash}`;
}

function choices(server: string | undefined, name: string): [short: string, long: string] {
  // `join` makes one flat string, where a template makes a rope that must then be flattened.
  const short = legal(server === undefined ? name : ['mcp', name].join('_'));
  return [short, server === undefined ? short : legal(['mcp', server, name].join('_'))];
}

/** With `_` in a server's id, `mcp_a_b_c` could also be a tool of the server `a`. */
function qualifiedChoices(server: string, name: string): [short: string, long: string] {
  const isPlain = /^[a-z\d-]+$/i.test(server);
  const alias = isPlain ? choices(server, name)[1] : hashedAlias({ server, name });
  return [alias, alias];
}

/** A tool's other spellings, in the order in which `resolve` tries them. */
const SPELLINGS: ((tool: Named) => string[])[] = [
  ({ alias }) => [alias],
  ({ server, name }) => (server === undefined ? [name] : []),
  ({ server, name }) =>
    server === undefined ? [] : [`${server}/${name}`, ...both(`mcp_${server}_${name}`)],
  ({ server, name }) => (server === undefined ? [] : [name, ...both(`mcp_${name}`)]),
];

const both = (text: string): string[] => [text, legal(text)];

export class Names {
  readonly #isQualified: boolean;
  readonly #tools = new Map<string | undefined, Map<string, Named>>();
  readonly #claims = new Map<string, Named | typeof CONTESTED>();
  /** Tools whose alias is yet to be chosen, or has since been claimed by another. */
  #unsettled: Named[] = [];
  /** The tool that each name has resolved to before. */
  readonly #reached = new Map<string, Named>();
  #spellings: Map<string, Named[]>[] | undefined;

  constructor(aliases?: 'qualified') {
    this.#isQualified = aliases === 'qualified';
  }

  /** The one record for this tool. Its alias is valid after `settle()`. */
  register(server: string | undefined, name: string): Named {
    let ofServer = this.#tools.get(server);
    if (!ofServer) this.#tools.set(server, (ofServer = new Map()));
    let tool = ofServer.get(name);
    if (tool) return tool;
    const isQualified = this.#isQualified && server !== undefined;
    const [short, long] = isQualified ? qualifiedChoices(server, name) : choices(server, name);
    ofServer.set(name, (tool = { server, name, alias: '', short, long }));
    this.#claim(short, tool);
    this.#claim(long, tool);
    // A tool named `mcp_x` could be mistaken for the alias of a tool `x`, so claim that name too.
    if (name.startsWith('mcp_') && !isQualified) this.#claim(name, tool);
    // Most tools keep their first choice, and so need no second pass.
    if (isAscii(name) && this.#mayUse(short, tool)) tool.alias = short;
    else this.#unsettled.push(tool);
    this.#spellings = undefined;
    return tool;
  }

  settle(): void {
    for (const tool of this.#unsettled) tool.alias = this.#choose(tool);
    this.#unsettled = [];
  }

  /** The tools that `name` could mean, present or gone. */
  lookUp(name: string): Named[] {
    this.settle();
    const holder = this.#claims.get(name);
    if (holder !== CONTESTED && holder?.alias === name) return [holder];
    this.#spellings ??= this.#indexSpellings();
    const folded = name.toLowerCase();
    // The alias of one server's tool must not pass for the bare name of another's.
    const isAlias = this.#isQualified && folded.startsWith('mcp_');
    const spellings = isAlias ? this.#spellings.slice(0, -1) : this.#spellings;
    for (const key of [`=${name}`, `~${folded}`]) {
      for (const index of spellings) {
        const found = index.get(key);
        if (!found) continue;
        const earlier = this.#reached.get(name);
        return [...new Set(earlier ? [earlier, ...found] : found)];
      }
    }
    return [];
  }

  /** Records that `name` has led to `tool`, so that it never leads to another. */
  bind(name: string, tool: Named): void {
    this.#reached.set(name, tool);
    if (!this.#claims.has(name)) this.#claims.set(name, tool);
  }

  #claim(text: string, tool: Named): void {
    const holder = this.#claims.get(text);
    if (holder === tool || holder === CONTESTED) return;
    // A built-in (one of the host's own tools) keeps its name, whatever a server calls its tools.
    if (holder && holder.server === undefined && holder.name === text) return;
    const wins = !holder || (tool.server === undefined && tool.name === text);
    this.#claims.set(text, wins ? tool : CONTESTED);
    if (holder?.alias === text) this.#unsettled.push(holder);
  }

  #choose(tool: Named): string {
    // `legal` would turn a non-Latin name into nothing but underscores, so that gets a hash.
    if (isAscii(tool.name)) {
      if (this.#mayUse(tool.short, tool)) return tool.short;
      if (isAscii(tool.server ?? '') && this.#mayUse(tool.long, tool)) return tool.long;
    }
    for (let salt = ''; ; salt += '+') {
      const alias = hashedAlias(tool, salt);
      if (!this.#claims.has(alias)) this.#claims.set(alias, tool);
      if (this.#claims.get(alias) === tool) return alias;
    }
  }

  #mayUse(alias: string, tool: Named): boolean {
    return alias.length <= MAX_ALIAS_CHARS && this.#claims.get(alias) === tool;
  }

  #indexSpellings(): Map<string, Named[]>[] {
    const tools = [...this.#tools.values()].flatMap((ofServer) => [...ofServer.values()]);
    return SPELLINGS.map((spellingsOf) => {
      const index = new Map<string, Named[]>();
      for (const tool of tools) {
        for (const spelling of spellingsOf(tool)) {
          for (const key of [`=${spelling}`, `~${spelling.toLowerCase()}`]) {
            const found = index.get(key);
            if (found) found.push(tool);
            else index.set(key, [tool]);
          }
        }
      }
      return index;
    });
  }
}
