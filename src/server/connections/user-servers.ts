// What a user can do to their list of servers.
import { createHash } from 'node:crypto';
import type { McpAdapter } from '../../core/adapter.js';
import type { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import { McpUiError, errorFor } from '../../core/errors.js';
import { within } from '../../core/util/async.js';
import { randomId } from '../../core/util/ids.js';
import { sameJson } from '../../core/util/json.js';
import { oneLine } from '../../core/util/text.js';
import type { ServerStatus } from '../../core/wire/connections.js';
import type { Grant } from '../../mcp/oauth/grant.js';
import { nameFor, readUrl } from './address.js';
import { grantFor, hasCredential, soleHeaderOf, type Credential } from './credential.js';
import { Records, serverIn, type StoredServer, type UserRecord } from './records.js';
import { ServerConnection, type SignInKeeper } from './server-connection.js';
import { GOODBYE_MS, SignIns } from './sign-ins.js';
import type { Site } from './site.js';
import { switched } from './tool-switches.js';
import { UserAdapter } from './user-adapter.js';

const MAX_SERVERS = 20;
const MAX_REMOVED = 200;
const MAX_TITLE_CHARS = 100;
const MAX_DISABLED_TOOLS = 1_000;
const MAX_TOOL_NAME_CHARS = 256;

/** One of a user's servers. It never holds a token. */
export interface ServerRecord {
  /** Readable and fixed. It is the server's id in the adapter. */
  id: string;
  url: string;
  title: string;
  enabled: boolean;
  disabledTools: string[];
  /** Any tools that the user has switched on, although a pattern in `disabledTools` covers them. */
  exceptTools?: string[];
  status: ServerStatus;
  /** What went wrong, when `status` is `'error'`. */
  error?: McpUiError;
}

export interface NewServer extends Credential {
  /** The server's address, as the user pasted it. */
  url: string | URL;
  title?: string;
}

export interface ServerChange {
  enabled?: boolean;
  disabledTools?: readonly string[];
}

export interface UserServers {
  /** The servers that are switched on, without the tools that are switched off. */
  readonly adapter: McpAdapter;
  /** Await `catalog.refresh()` before each turn of the model. */
  readonly catalog: ToolCatalog;
  /** Asks each server that is switched on for its status. */
  list(): Promise<ServerRecord[]>;
  /** Never adds a URL twice. For a known URL, only a working credential replaces the sign-in. */
  add(server: NewServer): Promise<ServerRecord>;
  update(id: string, change: ServerChange): Promise<void>;
  /** Removes the server, and revokes its OAuth tokens. */
  remove(id: string): Promise<void>;
  /** Re-encrypts the user's record with the first secret, so that the others can be dropped. */
  reseal(): Promise<void>;
}

interface Saved {
  server: StoredServer;
  isKnown: boolean;
}

const SAVES_NOTHING: SignInKeeper = {
  renew: async (grant) => grant,
  onChallenge() {},
  onProblem() {},
};

const hashOf = (url: string): string => createHash('sha256').update(url).digest('hex');

export class User implements UserServers {
  readonly records: Records;
  readonly signIns: SignIns;
  readonly link: UserAdapter;
  readonly adapter: McpAdapter;
  readonly catalog: ToolCatalog;
  readonly #site: Site;
  readonly #user: string;

  constructor(site: Site, user: string, open: Set<UserAdapter>) {
    this.#site = site;
    this.#user = user;
    this.records = new Records(site.store, user);
    this.signIns = new SignIns(site, this.records, user);
    this.link = new UserAdapter({
      records: this.records,
      ownServers: {
        user,
        isAlwaysAllowed: async (id, tool) =>
          !!serverIn(await this.records.read(), id).alwaysAllowed?.includes(tool),
        allowAlways: (id, tool) =>
          this.records.change((record) => {
            const server = serverIn(record, id);
            server.alwaysAllowed = toolNames([...(server.alwaysAllowed ?? []), tool]);
          }),
      },
      connect: (server, budget) =>
        new ServerConnection(server, site, user, this.signIns.keeperOf(server), budget),
      idleMs: site.options.idleMs,
      open,
    });
    this.adapter = this.link.adapter;
    this.catalog = this.link.catalog;
  }

  // The public methods are arrow functions, so that a host can destructure them.
  readonly list = async (): Promise<ServerRecord[]> =>
    Promise.all((await this.records.read()).servers.map((server) => this.#describe(server)));

  readonly add = async (server: NewServer): Promise<ServerRecord> =>
    this.#describe((await this.save(server)).server);

  readonly update = (id: string, { enabled, disabledTools }: ServerChange): Promise<void> =>
    this.records.change((record) => {
      const server = serverIn(record, id);
      if (enabled !== undefined && typeof enabled !== 'boolean')
        throw errorFor('bad-request', '"enabled" must be true or false.');
      server.enabled = enabled ?? server.enabled;
      if (disabledTools == null) return;
      server.disabledTools = toolNames(disabledTools);
      delete server.exceptTools;
    });

  readonly remove = async (id: string): Promise<void> => {
    const server = await this.records.change((record) => {
      const found = serverIn(record, id);
      record.servers = record.servers.filter((each) => each !== found);
      record.removed = [...record.removed, { id, urlHash: hashOf(found.url) }].slice(-MAX_REMOVED);
      return found;
    });
    // The request that ends the MCP session needs the token, so it goes out before the token is
    // revoked.
    await within(GOODBYE_MS, this.link.closing);
    await this.signIns.revoke(server);
  };

  readonly reseal = (): Promise<void> => this.records.reseal();

  /** Adds a server without contacting it, except to test a credential that replaces another. */
  async save({ url: pasted, title, token, headers }: NewServer): Promise<Saved> {
    const url = readUrl(pasted);
    const grant = grantFor({ token, headers });
    await this.#site.checkAddress(url);
    const offered = this.#site.offeredAt(url.href);
    const signInId = randomId();
    const server = await this.records.change((record) => {
      const known = record.servers.find((each) => each.url === url.href);
      if (known) return known;
      if (record.servers.length >= MAX_SERVERS) {
        const message = `You can have at most ${MAX_SERVERS} servers. Remove one first.`;
        throw new McpUiError('limit-exceeded', message);
      }
      const id = this.#idFor(url, record);
      const added = {
        id,
        url: url.href,
        title: oneLine(String(title ?? ''), MAX_TITLE_CHARS) || offered?.title || url.host,
        enabled: true,
        disabledTools: [],
        signInId,
        grant,
      };
      record.servers.push(added);
      record.removed = record.removed.filter((each) => each.id !== id);
      return added;
    });
    if (hasCredential(grant) && !sameJson(grant, server.grant)) {
      if (hasCredential(server.grant)) await this.#assertWorks(server, grant);
      await this.signIns.replace(server.id, grant);
    }
    return { server, isKnown: server.signInId !== signInId };
  }

  /** Signs in with what the user has pasted, if the server takes it. */
  async useCredential(id: string, credential: Credential): Promise<void> {
    const server = serverIn(await this.records.read(), id);
    const grant = grantFor(credential, soleHeaderOf(server.grant));
    if (!hasCredential(grant)) throw errorFor('sign-in-failed', 'Enter a token.');
    await this.#assertWorks(server, grant);
    await this.signIns.replace(id, grant);
  }

  /** Changes only the named tools, so that two tabs do not overwrite each other's changes. */
  switchTools(id: string, names: unknown, enabled: boolean): Promise<void> {
    const named = toolNames(names);
    return this.records.change((record) => {
      const server = serverIn(record, id);
      const { disabledTools, exceptTools } = switched(server, named, enabled);
      server.disabledTools = toolNames(disabledTools);
      server.exceptTools = exceptTools.length ? toolNames(exceptTools) : undefined;
    });
  }

  /** Undoes "Always allow". */
  askAgain(id: string, names: unknown): Promise<void> {
    const named = new Set(toolNames(names));
    return this.records.change((record) => {
      const server = serverIn(record, id);
      server.alwaysAllowed = server.alwaysAllowed?.filter((name) => !named.has(name));
    });
  }

  /** Tests a new credential before saving it: the sign-in it replaces cannot be restored. */
  async #assertWorks(server: StoredServer, grant: Grant): Promise<void> {
    const refusal = (message: string): McpUiError =>
      errorFor('sign-in-failed', message, { signIn: { server: server.id, method: 'bearer' } });
    const error = await this.#errorOnTrial({ ...server, grant });
    if (error) throw error.signIn ? refusal('The server refused this token.') : error;
    const wouldRevoke = server.grant.tokens && server.grant.discovery;
    if (wouldRevoke && !(await this.#errorOnTrial({ ...server, grant: {} })))
      throw refusal(
        'This token cannot be tested, since the server lists its tools for anyone. Sign out first to use it.',
      );
  }

  async #errorOnTrial(server: StoredServer): Promise<McpUiError | undefined> {
    const budget = this.link.trialBudget(server.id);
    const trial = new ServerConnection(server, this.#site, this.#user, SAVES_NOTHING, budget);
    return (await trial.check().finally(() => void trial.close())).error;
  }

  async #describe(server: StoredServer): Promise<ServerRecord> {
    const { id, url, title, enabled, disabledTools, exceptTools } = server;
    const { status, error } = await this.link.check(id);
    return {
      id,
      url,
      title,
      enabled,
      disabledTools,
      ...(exceptTools && { exceptTools }),
      status,
      ...(status === 'error' && { error }),
    };
  }

  #idFor(url: URL, { servers, removed }: UserRecord): string {
    const urlHash = hashOf(url.href);
    const former = removed.find((each) => each.urlHash === urlHash);
    if (former) return former.id;
    const offered = this.#site.offeredAt(url.href);
    const reserved = this.#site.offered.filter((each) => each !== offered);
    const taken = new Set([...servers, ...removed, ...reserved].map(({ id }) => id));
    const name = offered?.id ?? nameFor(url);
    let id = name;
    for (let number = 2; taken.has(id); number++) id = `${name}-${number}`;
    return id;
  }
}

function toolNames(given: unknown): string[] {
  const isName = (name: unknown): boolean =>
    typeof name === 'string' && name.length <= MAX_TOOL_NAME_CHARS;
  if (!Array.isArray(given) || !given.every(isName)) {
    const message = `Tools are named in an array, with at most ${MAX_TOOL_NAME_CHARS} characters each.`;
    throw errorFor('bad-request', message);
  }
  const names = [...new Set<string>(given)];
  if (names.length <= MAX_DISABLED_TOOLS) return names;
  const message = `At most ${MAX_DISABLED_TOOLS} tools of one server can be switched off, or always allowed.`;
  throw new McpUiError('limit-exceeded', message);
}
