// One request to the handler, with what the host's options say about it.
import type { ChangeNotice, McpAdapter, Sender, ServerInfo } from '../../core/adapter.js';
import { cleanServers } from '../../core/clean.js';
import { controlOf } from '../../core/control.js';
import { errorFor, toPublicError, type McpUiError } from '../../core/errors.js';
import type { CallStore } from '../../core/store/call-store.js';
import { pause } from '../../core/util/async.js';
import { sha256 } from '../../core/util/ids.js';
import { asRecord } from '../../core/util/json.js';
import { encodeError, type Outcome } from '../../core/wire/routes.js';
import { eventStream, type Send } from './event-stream.js';
import type { Action, HandlerOptions } from './options.js';
import { Refusal } from './request.js';

/** Often enough for proxies, which tend to drop a connection that is idle for 30 s or more. */
const HEARTBEAT_MS = 10_000;
/** Identical notifications within this time are merged, so that `authorize` runs once. */
const MERGE_MS = 20;
const CREDENTIAL_HEADER = /cookie|auth|token|key|session|user(?!-agent)|tenant/;

const signedOut = (): Refusal =>
  new Refusal(401, 'You are signed out. Sign in, then retry.', {
    code: 'denied',
    reason: 'signed-out',
  });

export interface Identity {
  user: string | undefined;
  sender: Sender;
}

export class RequestContext {
  #adapter: Promise<McpAdapter> | undefined;
  #identity: Promise<Identity> | undefined;

  constructor(
    readonly request: Request,
    readonly options: HandlerOptions,
    readonly store: CallStore | undefined,
  ) {}

  async #refusalOf(action: Action): Promise<Refusal | undefined> {
    const verdict = await this.options.authorize(this.request, action);
    if (verdict === true) return undefined;
    if (verdict === 'signed-out') return signedOut();
    const message = 'You are not allowed to do this. Ask for access, or sign in as another user.';
    return new Refusal(403, message, { code: 'denied', reason: 'forbidden' });
  }

  async authorize(action: Action): Promise<void> {
    const refusal = await this.#refusalOf(action);
    if (refusal) throw refusal;
  }

  /** The user's adapter. Use it only for an action that has been authorized. */
  adapter(): Promise<McpAdapter> {
    return (this.#adapter ??= this.#pickAdapter());
  }

  async #pickAdapter(): Promise<McpAdapter> {
    const { connections, adapter: given } = this.options;
    if (!given) return connections!.of(await this.user()).adapter;
    const adapter = typeof given === 'function' ? await given(this.request) : given;
    const control = controlOf(adapter);
    if (!control?.ownServers || !control.hasPolicy) return adapter;
    const message =
      "withPolicy around a user's own adapter would not bind their model. Pass policy(user) to createConnections.";
    throw errorFor('bad-property', message);
  }

  /**
   * The user whose connections to use. A request without one is refused, or all guests would share
   * one list of servers.
   */
  async user(): Promise<string> {
    const user = await this.options.userOf?.(this.request);
    if (!user) throw signedOut();
    return user;
  }

  /** The servers that `authorize` lets this user see. */
  async visibleServers(): Promise<ServerInfo[]> {
    const adapter = await this.adapter();
    const options = { signal: this.request.signal, ...(await this.identity()) };
    const servers = cleanServers(await adapter.listServers(options));
    const refusals = await Promise.all(
      servers.map(({ id }) => this.#refusalOf({ type: 'servers', server: id })),
    );
    return servers.filter((_, index) => !refusals[index]);
  }

  /** Forwards the change notifications that `authorize` allows. Returns an unsubscribe function. */
  relayChanges(adapter: McpAdapter, send: Send, onSignedOut: () => void): (() => void) | undefined {
    const waiting = new Set<string>();
    const relay = async ({ server, kind }: ChangeNotice): Promise<void> => {
      const key = `${kind} ${server}`;
      if (waiting.has(key)) return;
      waiting.add(key);
      await pause(MERGE_MS);
      waiting.delete(key);
      const refusal = await this.#refusalOf({ type: 'events', server });
      if (!refusal) send('change', { server, kind });
      else if (refusal.reason === 'signed-out') onSignedOut();
    };
    return adapter.subscribe?.((change) => {
      relay(change).catch((error: unknown) => this.report(error));
    });
  }

  /** The `user` and `sender` that an adapter's methods get in their options. */
  identity(): Promise<Identity> {
    return (this.#identity ??= this.#identify());
  }

  async #identify(): Promise<Identity> {
    // An empty id names nobody, and must not make all guests one user.
    const user = (await this.options.userOf?.(this.request)) || undefined;
    const id = await sha256(user ?? this.#credentials());
    return { user, sender: { id, isExact: user !== undefined } };
  }

  /** Who may answer this request's elicitations: its user, or anyone with the same credentials. */
  ownerOf({ user, sender }: Identity): string | undefined {
    return user ?? (this.#credentials().length ? sender.id : undefined);
  }

  #credentials(): string[] {
    const credentials: string[] = [];
    this.request.headers.forEach(
      (value, name) => CREDENTIAL_HEADER.test(name) && credentials.push(name, value),
    );
    return credentials;
  }

  /**
   * Makes a result's `cacheScope` private if each user has their own adapter, since its public
   * results can still differ between users.
   */
  scoped<T>(result: T): T {
    const isPerUser = typeof this.options.adapter !== 'object';
    return isPerUser && asRecord(result).cacheScope === 'public'
      ? { ...result, cacheScope: 'private' }
      : result;
  }

  stream(produce: (send: Send, signal: AbortSignal) => Promise<void>): Response {
    return eventStream(this.request, Math.ceil(this.options.heartbeatMs ?? HEARTBEAT_MS), produce);
  }

  /** Gives the whole error to `onError`, and returns what the browser may know of it. */
  report(error: unknown, signal = this.request.signal): McpUiError {
    const safe = toPublicError(error);
    const isUpstream = safe.code === 'adapter-failed' && !(error instanceof Refusal);
    if (isUpstream && !signal.aborted) this.log(error);
    return safe;
  }

  log(error: unknown): void {
    const { onError = (each) => console.error(each) } = this.options;
    // A logger that throws or rejects must not cost the request its response.
    const tell = async (): Promise<void> => onError(error, this.request);
    tell().catch((failure: unknown) => console.error(error, failure));
  }

  /** Turns a rejection into a value: a stream that has begun cannot change its HTTP status. */
  outcomeOf(work: Promise<unknown>, signal: AbortSignal): Promise<Outcome> {
    return work.then(
      (result) => ({ result }),
      (error: unknown) => encodeError(this.report(error, signal)),
    );
  }
}
