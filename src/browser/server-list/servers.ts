// One user's servers as the panel knows them, and the requests that change them.
import type { McpAdapter } from '../../core/adapter.js';
import { CachedValue } from '../../core/cache/cached-value.js';
import { Observer, type Outcome } from '../../core/cache/observer.js';
import { controlOf, type AuthMethod, type BackendControl } from '../../core/control.js';
import { errorFor, toUiError, type McpUiError } from '../../core/errors.js';
import { LIST_TIMEOUT_MS } from '../../core/limits.js';
import { onAbort, withTimeout } from '../../core/util/async.js';
import type {
  ConnectionAnswers,
  ConnectionRoute,
  ListedTool,
} from '../../core/wire/connections.js';
import { decodeError } from '../../core/wire/routes.js';
import { pageChanges, pageState } from '../../mcp/network/page.js';
import { errorEvent } from '../ui/events.js';
import { backendSignIn } from '../ui/sign-in.js';
import type { UserHost } from '../ui/user-state.js';
import { McpServersChangeEvent, type ServersChange } from './events.js';
import { Row } from './row.js';

type Reader = Pick<Observer<unknown>, 'read' | 'reload' | 'stop'>;

const NO_BACKEND =
  '<mcp-server-list> needs api-url or a fetchAdapter, and a handler that has connections.';

export class Servers {
  readonly adapter: McpAdapter;
  /** Absent until the backend has answered. */
  rows: Row[] | undefined;
  offered: ConnectionAnswers['connections']['offered'] = [];
  hasOAuth = false;
  /** Why the list cannot be loaded. */
  error: McpUiError | undefined;
  /** The add form's state. `known` is set to a server's id if its address was already listed. */
  adding: { failure?: McpUiError; isBusy?: boolean; known?: string } = {};

  readonly #host: UserHost;
  readonly #backend: BackendControl | undefined;
  /** The request behind each row, and under `undefined` the list's. Empty while detached. */
  readonly #observed = new Map<
    Row | undefined,
    { cached: Pick<CachedValue<unknown>, 'invalidate'>; observer: Reader }
  >();

  constructor(adapter: McpAdapter, host: UserHost) {
    this.adapter = adapter;
    this.#host = host;
    this.#backend = controlOf(adapter)?.backend;
  }

  /** Loads the servers, and follows their changes until the signal aborts. */
  open(signal: AbortSignal): void {
    const stops = [
      this.#backend &&
        this.adapter.subscribe?.(
          ({ server, kind }) => kind === 'tools' && this.#invalidate(server),
        ),
      // Another tab may have removed a server that was off, which sends no notification.
      pageChanges.subscribe(() => pageState() === 'visible' && this.#invalidate()),
    ];
    onAbort(signal, () => {
      for (const stop of stops) stop?.();
      this.#stopObserving(() => true);
    });
    this.#observe(undefined, 'connections', (outcome) => this.#applyList(outcome));
  }

  reload(): void {
    for (const { observer } of this.#observed.values()) void observer.reload();
  }

  retry(row: Row): void {
    row.check = undefined;
    this.#host.requestUpdate();
    void this.#observed.get(row)?.observer.reload();
  }

  /** Resolves with whether the user now has the server. */
  async add(url: string, token?: string): Promise<boolean> {
    this.adding = { isBusy: true };
    this.#host.requestUpdate();
    try {
      const { id, isKnown } = await this.#add(url, token);
      this.adding = { known: isKnown ? id : undefined };
    } catch (error) {
      this.adding = { failure: this.#report(error) };
    }
    this.#host.requestUpdate();
    return !this.adding.failure;
  }

  /** Changes the address by add and remove, so that credentials never go to another address. */
  move(row: Row, url: string): Promise<void> {
    return this.#submit(row, async () => {
      if (url !== row.server.url && (await this.#add(url)).id !== row.server.id)
        await this.#change(row, 'remove', 'connection-remove');
    });
  }

  remove(row: Row): Promise<void> {
    return this.#submit(row, () => this.#change(row, 'remove', 'connection-remove'));
  }

  switchServer(row: Row, enabled: boolean): Promise<void> {
    return this.#update(row, { enabled }, row.want([undefined], enabled));
  }

  switchTools(row: Row, tools: ListedTool[], enabled: boolean): Promise<void> {
    const names = tools.filter((tool) => row.isOn(tool) !== enabled).map(({ name }) => name);
    return this.#update(row, { enabled, tools: names }, row.want(names, enabled));
  }

  askAgain(row: Row, tool: string): Promise<void> {
    return this.#update(row, { askAgain: [tool] });
  }

  signOut(row: Row): Promise<void> {
    this.#backend?.signedIn.delete(row.server.id);
    return this.#attempt(row, () => this.#change(row, 'sign-out', 'connection-sign-out'));
  }

  /** Call it during a click, which is when a browser allows a popup. */
  async signIn(row: Row, method: AuthMethod, view: Window, token?: string): Promise<void> {
    const server = row.server.id;
    for (const other of this.rows ?? []) other.isSigningIn = false;
    Object.assign(row, { failure: undefined, isSigningIn: method === 'oauth', isBusy: !!token });
    this.#host.requestUpdate();
    try {
      await backendSignIn(this.adapter, { server, method }).start({ view, token });
      Object.assign(row, { isSigningIn: false, prompt: undefined, check: undefined });
      this.#host.dispatchEvent(new McpServersChangeEvent(server, 'sign-in'));
    } catch (cause) {
      // A newer sign-in has cancelled this one.
      if ((cause as Error).name === 'AbortError') return;
      const error = this.#report(cause);
      row.isSigningIn = false;
      if (method === 'oauth' && error.signIn?.method === 'bearer')
        Object.assign(row, { needsToken: true, prompt: 'token' });
      else row.failure = error;
    } finally {
      row.isBusy = false;
      this.#host.requestUpdate();
    }
  }

  #observe<Route extends 'connections' | 'connection'>(
    row: Row | undefined,
    route: Route,
    apply: (outcome: Outcome<ConnectionAnswers[Route]>) => void,
  ): void {
    const query = { server: row?.server.id };
    const cached = new CachedValue(async ({ signal }) => ({
      value: await this.#ask(route, { query, signal }),
    }));
    const observer = new Observer(cached, {
      subject: 'The backend',
      timeoutMs: LIST_TIMEOUT_MS,
      onOutcome: (outcome) => {
        apply(outcome);
        this.#host.requestUpdate();
      },
    });
    this.#observed.set(row, { cached, observer });
    void observer.read();
  }

  #stopObserving(isDue: (row: Row | undefined) => boolean): void {
    for (const [row, { observer }] of this.#observed)
      if (isDue(row) && this.#observed.delete(row)) observer.stop();
  }

  /** Marks the server list and this server's status as outdated. Returns their observers. */
  #invalidate(server?: string): Reader[] {
    const due = [...this.#observed].filter(([row]) => !row || row.server.id === server);
    for (const [, { cached }] of due) cached.invalidate();
    return due.map(([, { observer }]) => observer);
  }

  #applyList({ value, error }: Outcome<ConnectionAnswers['connections']>): void {
    if (error?.message !== this.error?.message) this.error = error && this.#report(error);
    // The user may have been signed out of the site.
    if (error?.code === 'denied') this.rows = undefined;
    if (value) {
      const known = new Map(this.rows?.map((row) => [row.server.id, row]));
      this.rows = value.servers.map((server) =>
        Object.assign(known.get(server.id) ?? new Row(server), { server }),
      );
      this.offered = value.offered;
      this.hasOAuth = value.hasOAuth;
    }
    this.#stopObserving((row) => !!row && !this.rows?.includes(row));
    for (const row of this.rows ?? [])
      if (!this.#observed.has(row) && !row.isBusy)
        this.#observe(row, 'connection', (outcome) => this.#applyCheck(row, outcome));
  }

  #applyCheck(row: Row, { value, error: failure }: Outcome<ConnectionAnswers['connection']>): void {
    // Another tab has removed this server. The next load of the list drops its row.
    if (failure?.code === 'unknown-tool') return;
    const before = row.check;
    row.check = value
      ? { ...value, error: decodeError(value.failure) }
      : { status: 'error', error: failure, hasToken: false, takesSignIn: false, tools: [] };
    const { status, error } = row.check;
    if (status === 'ready' && before?.status !== 'ready')
      Object.assign(row, {
        failure: undefined,
        prompt: row.prompt === 'remove' ? 'remove' : undefined,
      });
    if (status === 'error' && error && error.message !== before?.error?.message)
      this.#report(error);
  }

  async #add(url: string, token?: string): Promise<ConnectionAnswers['connection-add']> {
    const added = await this.#post('connection-add', { url, token });
    if (!added.isKnown || token) void this.#announce(added.id, added.isKnown ? 'sign-in' : 'add');
    else this.#invalidate(added.id);
    return added;
  }

  #update(row: Row, fields: object, onSettled?: () => void): Promise<void> {
    const work = (): Promise<void> => this.#change(row, 'update', 'connection-update', fields);
    return this.#attempt(row, () => work().finally(onSettled));
  }

  /** Submits the row's inline form, and closes it on success. Ignores a click while busy. */
  async #submit(row: Row, work: () => Promise<void>): Promise<void> {
    if (row.isBusy) return;
    row.isBusy = true;
    await this.#attempt(row, async () => {
      await work().finally(() => (row.isBusy = false));
      row.prompt = undefined;
    });
  }

  async #attempt(row: Row, work: () => Promise<void>): Promise<void> {
    row.failure = undefined;
    this.#host.requestUpdate();
    await work().catch((error: unknown) => {
      row.failure = this.#report(error);
      // Reload: the backend may have saved the change although the request failed.
      this.#invalidate(row.server.id);
    });
    this.#host.requestUpdate();
  }

  /** Resolves when the change is saved and the list and the row have been reloaded. */
  async #change(
    row: Row,
    change: ServersChange,
    route: ConnectionRoute,
    fields = {},
  ): Promise<void> {
    const server = row.server.id;
    // The removal's own notification would make the row ask for the status of a server that is gone.
    if (change === 'remove') this.#stopObserving((each) => each === row);
    const sent = row.lastChange.then(() => this.#post(route, { server, ...fields }));
    row.lastChange = sent.catch(() => {});
    await sent;
    await this.#announce(server, change);
  }

  /** Tells the other elements directly, as a backend with several instances may notify late. */
  async #announce(server: string, change: ServersChange): Promise<void> {
    this.#backend?.noteChange(server);
    this.#host.dispatchEvent(new McpServersChangeEvent(server, change));
    await Promise.all(this.#invalidate(server).map((observer) => observer.read()));
  }

  /** Aborts when the user changes, so a queued change is not sent under the next user's login. */
  #post<Route extends ConnectionRoute>(
    route: Route,
    body: object,
  ): Promise<ConnectionAnswers[Route]> {
    return withTimeout(LIST_TIMEOUT_MS, 'The backend', this.#host.ended, (signal) =>
      this.#ask(route, { body, signal }),
    );
  }

  async #ask<Route extends ConnectionRoute>(
    route: Route,
    sent: Parameters<BackendControl['ask']>[1],
  ): Promise<ConnectionAnswers[Route]> {
    if (!this.#backend) throw errorFor('bad-property', NO_BACKEND);
    return this.#backend.ask(route, sent);
  }

  #report(cause: unknown): McpUiError {
    const error = toUiError(cause);
    this.#host.dispatchEvent(errorEvent(error));
    return error;
  }
}
