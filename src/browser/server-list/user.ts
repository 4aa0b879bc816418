import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { McpAdapter } from '../../core/adapter.js';
import { SignInView } from '../ui/sign-in.js';
import type { UserHost } from '../ui/user-state.js';
import { Servers } from './servers.js';

/** The panel's state for one user. It is replaced when the user changes. */
export class ServerListUser implements ReactiveController {
  servers: Servers | undefined;
  /** For the site's own login. */
  readonly signIn: SignInView;

  readonly #host: UserHost;
  #shown: AbortController | undefined;

  constructor(host: UserHost, element: ReactiveControllerHost & Element) {
    this.#host = host;
    this.signIn = new SignInView(element);
    host.addController(this);
  }

  show(adapter: McpAdapter | undefined): void {
    if (adapter !== this.servers?.adapter) {
      this.hostDisconnected();
      this.servers = adapter && new Servers(adapter, this.#host);
    }
    if (this.#shown) return;
    this.#shown = new AbortController();
    this.servers?.open(this.#shown.signal);
  }

  noteSignIn(): void {
    this.signIn.noteSignIn();
    for (const row of this.servers?.rows ?? []) {
      row.isSigningIn = false;
      row.failure = undefined;
    }
    this.servers?.reload();
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    this.#shown?.abort();
    this.#shown = undefined;
  }
}
