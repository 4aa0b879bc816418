import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { McpAdapter } from '../../core/adapter.js';
import { NO_SERVER } from '../../core/no-server.js';
import { UserScope, type ScopeChange } from '../../core/user-scope.js';

/** The Lit host for one user's controllers. It drops their events once the user has changed. */
export class UserHost implements ReactiveControllerHost {
  readonly controllers = new Set<ReactiveController>();
  readonly #element: ReactiveControllerHost & Element;
  readonly #ended = new AbortController();

  constructor(element: ReactiveControllerHost & Element) {
    this.#element = element;
  }

  /** Aborts when another user takes over. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  get updateComplete(): Promise<boolean> {
    return this.#element.updateComplete;
  }

  addController(controller: ReactiveController): void {
    this.controllers.add(controller);
  }

  removeController(controller: ReactiveController): void {
    this.controllers.delete(controller);
  }

  requestUpdate(): void {
    this.#element.requestUpdate();
  }

  dispatchEvent(event: Event): void {
    if (!this.ended.aborted) this.#element.dispatchEvent(event);
  }

  end(): void {
    this.#ended.abort();
    for (const controller of this.controllers) controller.hostDisconnected?.();
  }
}

interface UserStateOptions<State> {
  /** May copy from `last`, the previous user's state, only what the host page has set. */
  create(host: UserHost, last?: State): State;
  /** Runs once `last` has been replaced. */
  onUserChange?(last: State): void;
  onSignIn(state: State): void;
}

/**
 * An element's state for one user: what it has loaded, and what they have typed or allowed. It is
 * replaced whole when the user changes, even while the element is detached. Render it inside
 * Lit's `keyed`, so that its DOM is replaced with it.
 */
export class UserState<State> implements ReactiveController {
  readonly #element: ReactiveControllerHost & Element;
  readonly #options: UserStateOptions<State>;
  #host: UserHost;
  #current: State;
  #watched: { scope: UserScope; stop(): void } | undefined;

  constructor(element: ReactiveControllerHost & Element, options: UserStateOptions<State>) {
    this.#element = element;
    this.#options = options;
    this.#current = options.create((this.#host = new UserHost(element)));
    element.addController(this);
  }

  get current(): State {
    return this.#current;
  }

  /** Tracks this adapter's user. A new adapter may have other credentials, and so another user. */
  follow(adapter: McpAdapter = NO_SERVER): void {
    const scope = UserScope.of(adapter);
    if (scope === this.#watched?.scope) return;
    const last = this.#watched;
    last?.stop();
    this.#watched = { scope, stop: scope.watch(this.#onScopeChange) };
    if (last && last.scope.root !== NO_SERVER) this.#onScopeChange('user');
  }

  hostConnected(): void {
    for (const controller of this.#host.controllers) controller.hostConnected?.();
  }

  hostUpdated(): void {
    for (const controller of this.#host.controllers) controller.hostUpdated?.();
  }

  hostDisconnected(): void {
    for (const controller of this.#host.controllers) controller.hostDisconnected?.();
  }

  readonly #onScopeChange = (change: ScopeChange): void => {
    if (change === 'sign-in') return this.#options.onSignIn(this.#current);
    const [lastHost, last] = [this.#host, this.#current];
    this.#current = this.#options.create((this.#host = new UserHost(this.#element)), last);
    lastHost.end();
    if (this.#element.isConnected) this.hostConnected();
    this.#options.onUserChange?.(last);
    this.#element.requestUpdate();
  };
}
