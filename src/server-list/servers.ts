// One user's servers as the panel knows them, and the requests that change them.
import type {
  ConnectionAnswers,
  ConnectionRoute,
  ListedServer,
  ListedTool,
} from '../adapters/http/connection-wire.js';
import { decodeError } from '../adapters/http/wire.js';
import { pageChanges, pageState } from '../adapters/network/page.js';
import type { McpAdapter } from '../core/adapter.js';
import { onAbort, withTimeout } from '../core/async.js';
import { controlOf, type AuthMethod, type BackendControl } from '../core/control.js';
import { errorFor, toUiError, type McpUiError } from '../core/errors.js';
import { LIST_TIMEOUT_MS } from '../core/limits.js';
import { errorEvent } from '../ui/events.js';
import { startOnBackend } from '../ui/sign-in.js';
import type { UserHost } from '../ui/user-state.js';
import { McpServersChangeEvent, type ServersChange } from './events.js';

export type Check = Omit<ConnectionAnswers['connection'], 'failure'> & { error?: McpUiError };

export interface Row extends ListedServer {
  /** What the server itself has answered. It is absent while it is being asked. */
  check?: Check;
  /** Why the user's last change failed. */
  failure?: McpUiError;
  isSigningIn?: boolean;
  showsTools?: boolean;
  showsToken?: boolean;
}

const NO_BACKEND =
  '<mcp-server-list> needs api-url or a fetchAdapter, and a handler that has connections.';

const failedCheck = (error: McpUiError): Check => ({
  status: 'error',
  error,
  hasToken: false,
  takesSignIn: false,
  tools: [],
});

export class Servers {
  readonly adapter: McpAdapter;
  /** Absent until the backend has answered. */
  rows: Row[] | undefined;
  offered: ConnectionAnswers['connections']['offered'] = [];
  hasOAuth = false;
  /** Why the list cannot be loaded. */
  error: McpUiError | undefined;
  adding: { failure?: McpUiError; isBusy?: boolean } = {};

  readonly #host: UserHost;
  readonly #backend: BackendControl | undefined;
  #open = AbortSignal.abort();
  /** Changes go out one at a time, so that the last click counts. */
  #changes: Promise<unknown> = Promise.resolve();
  /** The request under way for the list, and for each row. */
  readonly #loads = new Map<Row | undefined, AbortController>();

  constructor(adapter: McpAdapter, host: UserHost) {
    this.adapter = adapter;
    this.#host = host;
    this.#backend = controlOf(adapter)?.backend;
  }

  /** Loads the servers, and follows their changes until the signal aborts. */
  open(signal: AbortSignal): void {
    this.#open = signal;
    const stops = [
      this.#backend &&
        this.adapter.subscribe?.(({ server, kind }) => kind === 'tools' && this.load([server])),
      // Another tab may have removed a server that was off, which sends no notice.
      pageChanges.subscribe(() => pageState() === 'visible' && this.load([])),
    ];
    onAbort(signal, () => {
      for (const stop of stops) stop?.();
      for (const load of this.#loads.values()) load.abort();
    });
    this.load();
  }

  /** Loads the list, and checks the new servers and those that are named, or else all. */
  load(due?: string[]): void {
    for (const row of this.rows ?? []) if (!due || due.includes(row.id)) this.check(row);
    void this.#load(undefined, 'connections', (answer) => this.#applyList(answer));
  }

  check(row: Row): void {
    void this.#load(row, 'connection', (answer) => {
      // Another tab has removed it, as the list is about to say.
      if (answer instanceof Error && answer.code === 'unknown-tool') return;
      const before = row.check?.error;
      row.check =
        answer instanceof Error
          ? failedCheck(answer)
          : { ...answer, error: decodeError(answer.failure) };
      const { status, error } = row.check;
      if (status === 'error' && error && error.message !== before?.message) this.#report(error);
    });
  }

  retry(row: Row): void {
    row.check = undefined;
    this.#host.requestUpdate();
    this.check(row);
  }

  /** Resolves with whether the server was added. */
  async add(url: string, token?: string): Promise<boolean> {
    this.adding = { isBusy: true };
    this.#host.requestUpdate();
    try {
      const { id } = await this.#send('connection-add', { url, token });
      this.adding = {};
      this.#announce(id, 'add');
      return true;
    } catch (error) {
      this.adding = { failure: this.#report(error) };
      return false;
    }
  }

  switchServer(row: Row, enabled: boolean): void {
    Object.assign(row, { enabled, check: undefined });
    // If the backend is down, no reload would put the switch back.
    const undo = (): void => void (row.enabled = !enabled);
    void this.#change(row, 'update', 'connection-update', { enabled }, undo);
  }

  switchTools(row: Row, tools: ListedTool[], enabled: boolean): void {
    const due = tools.filter((tool) => tool.enabled !== enabled);
    for (const tool of due) tool.enabled = enabled;
    const names = due.map(({ name }) => name);
    void this.#change(row, 'update', 'connection-update', { enabled, tools: names });
  }

  askAgain(row: Row, tool: string): Promise<void> {
    return this.#change(row, 'update', 'connection-update', { askAgain: [tool] });
  }

  remove(row: Row): Promise<void> {
    return this.#change(row, 'remove', 'connection-remove');
  }

  signOut(row: Row): Promise<void> {
    this.#backend?.signedIn.delete(row.id);
    return this.#change(row, 'sign-out', 'connection-sign-out');
  }

  /** Call it during a click, which is when a browser allows a popup. */
  async signIn(row: Row, method: AuthMethod, view: Window, token?: string): Promise<void> {
    for (const other of this.rows ?? []) other.isSigningIn = false;
    Object.assign(row, { failure: undefined, isSigningIn: method === 'oauth' });
    this.#host.requestUpdate();
    try {
      await startOnBackend(this.adapter, { server: row.id, method }, { view, token });
      Object.assign(row, { isSigningIn: false, showsToken: false, check: undefined });
      this.#host.dispatchEvent(new McpServersChangeEvent(row.id, 'sign-in'));
    } catch (error) {
      // Another sign-in has taken this one's place.
      if ((error as Error).name === 'AbortError') return;
      Object.assign(row, { isSigningIn: false, failure: this.#report(error) });
    }
    this.#host.requestUpdate();
  }

  #applyList(answer: ConnectionAnswers['connections'] | McpUiError): void {
    if (answer instanceof Error) {
      if (answer.message !== this.error?.message) this.error = this.#report(answer);
      // The user may have been signed out of the site.
      if (answer.code === 'denied') this.rows = undefined;
      return;
    }
    const known = new Map(this.rows?.map((row) => [row.id, row]));
    this.rows = answer.servers.map((server) => Object.assign(known.get(server.id) ?? {}, server));
    for (const row of this.rows) if (!known.has(row.id)) this.check(row);
    this.offered = answer.offered;
    this.hasOAuth = answer.hasOAuth;
    this.error = undefined;
  }

  /** The panel shows a change at once. Afterwards it loads what the backend really has. */
  async #change(
    row: Row,
    change: ServersChange,
    route: ConnectionRoute,
    fields = {},
    undo?: () => void,
  ): Promise<void> {
    row.failure = undefined;
    // An answer from before the change would undo it on the screen.
    for (const subject of [row, undefined]) this.#loads.get(subject)?.abort();
    this.#host.requestUpdate();
    try {
      await this.#send(route, { server: row.id, ...fields });
      if (change === 'remove') this.rows = this.rows?.filter((each) => each !== row);
      this.#announce(row.id, change);
    } catch (error) {
      undo?.();
      row.failure = this.#report(error);
      this.load([row.id]);
    }
  }

  #send<Route extends ConnectionRoute>(
    route: Route,
    body: object,
  ): Promise<ConnectionAnswers[Route]> {
    // A change that still waits when the user changes must not go out under the next one's login.
    const sent = this.#changes.then(() => this.#ask(route, { body }, this.#host.ended));
    this.#changes = sent.catch(() => {});
    return sent;
  }

  async #load<Route extends ConnectionRoute>(
    row: Row | undefined,
    route: Route,
    apply: (answer: ConnectionAnswers[Route] | McpUiError) => void,
  ): Promise<void> {
    if (this.#open.aborted) return;
    this.#loads.get(row)?.abort();
    const load = new AbortController();
    this.#loads.set(row, load);
    await this.#changes;
    const answer = await this.#ask(route, { query: { server: row?.id } }, load.signal).catch(
      toUiError,
    );
    if (load.signal.aborted) return;
    this.#loads.delete(row);
    if (row && !this.rows?.includes(row)) return;
    apply(answer);
    this.#host.requestUpdate();
  }

  async #ask<Route extends ConnectionRoute>(
    route: Route,
    sent: Parameters<BackendControl['ask']>[1],
    signal: AbortSignal,
  ): Promise<ConnectionAnswers[Route]> {
    const backend = this.#backend;
    if (!backend) throw errorFor('bad-property', NO_BACKEND);
    return withTimeout(LIST_TIMEOUT_MS, 'The backend', signal, (deadline) =>
      backend.ask(route, { ...sent, signal: deadline }),
    );
  }

  /** The page's own stream of notices may come from another instance, which would tell it late. */
  #announce(server: string, change: ServersChange): void {
    this.#backend?.noteChange(server);
    this.#host.dispatchEvent(new McpServersChangeEvent(server, change));
    this.#host.requestUpdate();
  }

  #report(cause: unknown): McpUiError {
    const error = toUiError(cause);
    this.#host.dispatchEvent(errorEvent(error));
    this.#host.requestUpdate();
    return error;
  }
}
