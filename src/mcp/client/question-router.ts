// Before 2026-07-28, an elicitation does not name the call that it belongs to. This works that out,
// and refuses the elicitation where it cannot be sure, because a wrong guess could show it to another
// user.
import { INPUT_KINDS } from '../../core/call/input.js';
import { METHOD_NOT_FOUND } from '../../core/errors.js';
import { MAX_BODY_BYTES, MB } from '../../core/limits.js';
import { onAbort, within } from '../../core/util/async.js';
import { asRecord } from '../../core/util/json.js';
import { warnOnce } from '../../core/util/warn.js';
import type { SdkClient } from './client.js';
import { Deliveries } from './deliveries.js';
import { faultOf } from './failure.js';
import type { HeldCall, ServerRequest } from './held-call.js';
import { capabilitiesOf } from './workarounds.js';

const RELATED_TASK = 'io.modelcontextprotocol/related-task';
/** How long an elicitation waits for other users' requests to end, which rules them out. */
const OTHERS_WAIT_MS = 2_000;

/** Tells `HttpLink` which call a request belongs to. It is removed before the request is sent. */
export const CALL_HEADER = 'x-mcp-web-components-call';

export const UNROUTED =
  'The host cannot tell which call this question belongs to, because other requests, running or cancelled, share its connection, or no call is running.';

/** A user id. `undefined` may be anybody, so it never matches another. */
type User = string | undefined;

const isSameUser = (a: User, b: User): boolean => a !== undefined && a === b;

export interface RoutedCall {
  call: HeldCall;
  user: User;
  onLostAnswer(error: unknown): void;
  /**
   * Called when this call's elicitation is refused because another user's cancelled request could
   * have sent it. Every later elicitation on this connection would be refused too.
   */
  onBlocked(): void;
}

const routers = new WeakMap<SdkClient, QuestionRouter>();

export class QuestionRouter {
  static of(client: SdkClient): QuestionRouter {
    if (!routers.has(client)) routers.set(client, new QuestionRouter(client));
    return routers.get(client)!;
  }

  /** Whether the transport reports which tool call's stream carried each elicitation. */
  knowsOrigins = false;

  readonly #client: SdkClient;
  readonly #calls = new Set<RoutedCall>();
  readonly #reads = new Set<{ user: User; ended: Promise<unknown> }>();
  readonly #origins = new Map<unknown, string>();
  /**
   * The user whose requests were cancelled or lost (`undefined` if several or unknown). A server
   * never reports the end of those, so they may send elicitations until the connection closes.
   */
  #abandoned: { user: User } | undefined;

  private constructor(client: SdkClient) {
    this.#client = client;
  }

  noteOrigin(requestId: unknown, callId: string): void {
    this.#origins.set(requestId, callId);
  }

  /** Routes elicitations and sampling to this call, until the returned function is called. */
  add(routed: RoutedCall): () => void {
    // Only a fallback, and only if there is none, so that the host's own request handlers win.
    this.#client.fallbackRequestHandler ??= (request, context) => {
      const { signal, mcpReq } = asRecord(context);
      return this.#route(
        request,
        (signal ?? asRecord(mcpReq).signal) as AbortSignal | undefined,
      ) as never;
    };
    this.#calls.add(routed);
    return () => {
      const { effect } = routed.call;
      const isOver = effect === 'not-sent' || effect === 'ended';
      if (this.#calls.delete(routed) && !isOver) this.#addAbandoned(routed.user);
    };
  }

  /** Tracks a resource or prompt request, so that its elicitation is not given to a tool call. */
  addRead(user: User, answer: Promise<unknown>): void {
    const ended = answer
      .catch((error: unknown) => {
        const { effect } = faultOf(error, this.#client);
        if (effect === 'may-have-run') this.#addAbandoned(user);
      })
      .finally(() => this.#reads.delete(read));
    const read = { user, ended };
    this.#reads.add(read);
  }

  #hasAbandonedByOthers(user: User): boolean {
    return !!this.#abandoned && !isSameUser(this.#abandoned.user, user);
  }

  #addAbandoned(user: User): void {
    this.#abandoned = { user: this.#hasAbandonedByOthers(user) ? undefined : user };
  }

  async #route(
    { id, method, params }: ServerRequest & { id: unknown },
    withdrawn: AbortSignal | undefined,
  ): Promise<unknown> {
    const origin = this.#origins.get(id);
    this.#origins.delete(id);
    if (!INPUT_KINDS.has(method))
      throw Object.assign(new Error('Method not found'), { code: METHOD_NOT_FOUND });
    const { taskId } = asRecord(asRecord(params?._meta)[RELATED_TASK]);
    const asker = await this.#askerOf(taskId, origin);
    if (!asker) {
      warnOnce(
        `A server's question was refused. ${UNROUTED} Name the user of each call, or give each user a connection of their own.`,
      );
      throw new Error(UNROUTED);
    }
    const { transport } = this.#client;
    if (transport) onAbort(withdrawn, Deliveries.of(transport).watchAnswer(id, asker.onLostAnswer));
    // A sampling request may hold a whole conversation, with its images.
    const maxBytes = capabilitiesOf(this.#client).sampling ? MAX_BODY_BYTES : MB;
    return asker.call.ask({ method, params }, withdrawn, maxBytes);
  }

  async #askerOf(taskId: unknown, origin: string | undefined): Promise<RoutedCall | undefined> {
    const calls = [...this.#calls];
    if (taskId !== undefined) return calls.find(({ call }) => call.taskId === taskId);
    if (origin !== undefined) return calls.find(({ call }) => call.id === origin);
    const [only, second] = calls.filter(({ call }) => !call.signal.aborted);
    if (!only || second) return undefined;
    const cancelling = calls
      .filter((each) => each !== only)
      .map(({ user, call }) => ({ user, ended: call.ended }));
    const others = [...this.#reads, ...cancelling].filter(
      ({ user }) => !isSameUser(user, only.user),
    );
    const haveEnded = await within(OTHERS_WAIT_MS, Promise.all(others.map(({ ended }) => ended)));
    if (!this.#hasAbandonedByOthers(only.user)) return haveEnded && only;
    only.onBlocked();
    return undefined;
  }
}
