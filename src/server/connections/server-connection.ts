// One user's connection to one of their servers, for as long as one sign-in lasts.
import type { FetchLike, Tool } from '@modelcontextprotocol/client';
import type { ChangeNotice, McpAdapter, ServerInfo } from '../../core/adapter.js';
import { loadList } from '../../core/cache/list-loader.js';
import { requestError } from '../../core/effect.js';
import { McpUiError, isUiError, toUiError } from '../../core/errors.js';
import { methodsFor, perform, type OperationName, type Performer } from '../../core/operations.js';
import { withPolicy } from '../../core/policy.js';
import { withTimeout } from '../../core/util/async.js';
import { sameJson } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import type { ServerStatus } from '../../core/wire/connections.js';
import { adapterAt, type ConnectAdapter } from '../../mcp/client/adapter.js';
import { connectOverEither } from '../../mcp/client/sse.js';
import { unreachable } from '../../mcp/network/fault.js';
import { Credentials, type GrantKeeper } from '../../mcp/oauth/credentials.js';
import { hidingToken } from '../../mcp/oauth/hide-token.js';
import type { Budget } from './budget.js';
import { hasCredential } from './credential.js';
import { refused } from './guard.js';
import { PacedChanges } from './paced-changes.js';
import type { StoredServer } from './records.js';
import type { Site } from './site.js';
import { problemAfter, type Problem } from './status.js';
import { withSwitches } from './tool-switches.js';

/** `<mcp-server-list>` and each chat turn wait for all servers' tools, so cap the slowest. */
export const TOOLS_TIMEOUT_MS = 10_000;

export interface ServerCheck {
  status: ServerStatus;
  error?: McpUiError;
  /** Includes tools that the user has switched off, but not those that the policy removes. */
  tools: Tool[];
}

export interface SignInKeeper extends GrantKeeper {
  onProblem(problem: Problem | undefined): void;
}

export class ServerConnection {
  #server: StoredServer;
  readonly #site: Site;
  readonly #user: string;
  readonly #keeper: SignInKeeper;
  readonly #credentials: Credentials;
  readonly #budget: Budget;
  readonly #client: ConnectAdapter;
  readonly #changes: PacedChanges;
  /** The client with the budget's limits applied. It still has every tool. */
  readonly #whole: McpAdapter;
  /** `#whole`, without the tools that the user has switched off. */
  #allowed: McpAdapter;
  /** The latest problem. It is kept here too, because saving it to the record takes a while. */
  #problem: Problem | undefined;
  #unsubscribe: (() => void) | undefined;
  #isClosed = false;

  constructor(
    server: StoredServer,
    site: Site,
    user: string,
    keeper: SignInKeeper,
    budget: Budget,
  ) {
    this.#server = server;
    this.#site = site;
    this.#user = user;
    this.#keeper = keeper;
    this.#problem = server.problem;
    this.#credentials = new Credentials(server.grant, keeper);
    this.#budget = budget;
    const options = {
      id: server.id,
      singleUser: true,
      clientInfo: site.options.clientInfo,
      authProvider: this.#credentials.provider,
      headers: server.grant.headers,
      fetch: this.#fetch,
    };
    this.#client = adapterAt(server.url, options, async () => connectOverEither);
    this.#changes = new PacedChanges(this.#client, server.id);
    const send: Performer = (name, params, options) =>
      perform(this.#client, name, params, options).finally(() => this.#changes.noteRequest(name));
    this.#whole = {
      ...methodsFor(budget.aroundRequests(send)),
      listServers: this.#client.listServers,
    };
    this.#allowed = withSwitches(this.#whole, server);
  }

  get signInId(): string {
    return this.#server.signInId;
  }

  get url(): string {
    return this.#server.url;
  }

  /** Applies a newer record of the same sign-in. Returns whether open pages should reload it. */
  follow(server: StoredServer): boolean {
    const before = this.#server;
    this.#server = server;
    this.#credentials.grant = server.grant;
    if (before.problem !== server.problem) this.#problem = server.problem;
    const hasOtherTools = !sameJson(
      [before.disabledTools, before.exceptTools],
      [server.disabledTools, server.exceptTools],
    );
    if (hasOtherTools) this.#allowed = withSwitches(this.#whole, server);
    // `<mcp-server-list>` reloads on that notification too, so compare what its row shows.
    const rowOf = ({ alwaysAllowed, problem, grant }: StoredServer): unknown => [
      alwaysAllowed,
      problem,
      !grant.tokens,
    ];
    return hasOtherTools || !sameJson(rowOf(before), rowOf(server));
  }

  async info(): Promise<ServerInfo> {
    const { id, title } = this.#server;
    return { ...(await this.#whole.listServers())[0], id, title };
  }

  readonly perform: Performer = (name, params, options) =>
    this.#underPolicy(this.#allowed).then((adapter) => {
      const request = perform(adapter, name, params, options).then((result) =>
        this.#credentials.refuseIfChallenged(params.server, result),
      );
      return this.#learnFrom(name, request);
    });

  async check(): Promise<ServerCheck> {
    const { id } = this.#server;
    try {
      const adapter = await this.#underPolicy(this.#whole);
      const loading = withTimeout(TOOLS_TIMEOUT_MS, `Server ${quote(id)}`, undefined, (signal) =>
        loadList(adapter, 'tools', id, { signal }),
      );
      const list = await this.#learnFrom('listTools', loading);
      const status = this.#problem === 'calls-refused' ? 'signed-out' : 'ready';
      return { status, tools: [...list.value.values()] };
    } catch (cause) {
      const error = toUiError(cause);
      return { status: error.reason === 'signed-out' ? 'signed-out' : 'error', error, tools: [] };
    }
  }

  /** Sets the one listener for list changes. While there is one, the client stays connected. */
  listen(listener: ((change: ChangeNotice) => void) | undefined): void {
    this.#unsubscribe?.();
    this.#unsubscribe = listener && this.#changes.subscribe(listener);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.listen(undefined);
    void this.#credentials.end();
    this.#budget.releaseLists();
    await this.#client.close().catch(() => {});
  }

  readonly #fetch: FetchLike = async (url, init = {}) => {
    // After closing, only the DELETE that ends the session goes out. The adapter would otherwise
    // reconnect to retry a list.
    if (this.#isClosed && init.method !== 'DELETE') throw unreachable('not-sent');
    const send = hidingToken(this.#budget.aroundFetch(this.#site.fetchFor(this.#server.url)));
    const response = await this.#credentials.around(send, url, init);
    const target = response.status >= 300 && response.headers.get('location');
    if (!target || new URL(target, url).origin === new URL(url).origin) return response;
    await response.body?.cancel();
    throw refused('redirects to another site. If it has moved, add it with its new address.');
  };

  /** Calls the host's `policy` option each time, so that a changed rule applies at once. */
  async #underPolicy(adapter: McpAdapter): Promise<McpAdapter> {
    try {
      return withPolicy(adapter, await this.#site.policyFor(this.#user));
    } catch (error) {
      throw requestError(error, 'not-sent');
    }
  }

  /** Updates the server's stored status from the outcome of a request, whoever made it. */
  #learnFrom<T>(name: OperationName, request: Promise<T>): Promise<T> {
    const note = (error?: unknown): void => {
      const problem = problemAfter(this.#problem, name, error);
      if (problem === this.#problem || this.#isClosed) return;
      this.#problem = problem;
      this.#keeper.onProblem(problem);
    };
    void request.then(() => note(), note);
    return request.catch(this.#offerSignIn);
  }

  /** Adds `signIn` to an auth error, so the page signs in to this server and not to the site. */
  readonly #offerSignIn = (error: unknown): never => {
    if (!isUiError(error) || (error.reason !== 'signed-out' && error.reason !== 'forbidden'))
      throw error;
    const { id, grant } = this.#server;
    const isPasted = hasCredential(grant) && !grant.discovery;
    const method = isPasted || !this.#site.options.redirectUrl ? 'bearer' : 'oauth';
    const isRefused = isPasted && error.reason === 'signed-out' && error.effect !== 'ended';
    const message = isRefused
      ? `Server ${quote(id)} refused your token (HTTP 401). Paste another, then retry.`
      : error.message;
    throw new McpUiError(error.code, message, { ...error, signIn: { server: id, method } });
  };
}
