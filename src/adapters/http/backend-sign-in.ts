// The page's part in a sign-in that the backend keeps: it shows the popup, and passes the answer on.
import type { McpAdapter } from '../../core/adapter.js';
import { controlOf, type BackendControl } from '../../core/control.js';
import { errorFor } from '../../core/errors.js';
import { UserScope, type ScopeChange } from '../../core/user-scope.js';
import type { OpenedPopup } from '../sdk/sign-in/open-popup.js';
import { watchPopup } from '../sdk/sign-in/popup.js';
import type { BegunSignIn } from './connection-wire.js';

/** The sign-in that is under way. The scope holds its watcher only weakly. */
const flows = new WeakMap<BackendControl, { stop(): void; watcher: unknown }>();

/** Signs in through the popup, or without one by the token. */
export async function signInOnBackend(
  adapter: McpAdapter,
  server: string,
  opened: OpenedPopup | undefined,
  token: string | undefined,
): Promise<void> {
  const backend = controlOf(adapter)!.backend!;
  const scope = UserScope.of(adapter);
  const flow = new AbortController();
  const { signal } = flow;
  const watcher = (change: ScopeChange): void => void (change === 'user' && flow.abort());
  flows.get(backend)?.stop();
  flows.set(backend, { stop: () => flow.abort(), watcher });
  const unwatch = scope.watch(watcher);
  const popup = opened && watchPopup(opened, signal);
  const post = <T>(route: string, fields?: object): Promise<T> =>
    backend.ask<T>(route, { body: { server, ...fields }, signal });

  async function signIn(): Promise<void> {
    if (popup) {
      const { loginUrl, redirectUrl, state } = await post<BegunSignIn>('connection-sign-in');
      if (new URL(redirectUrl).origin !== origin) {
        const message = `Serve the kit's oauth-callback.html on ${origin}, and set the redirectUrl of createConnections to it.`;
        throw errorFor('bad-property', message);
      }
      await post('connection-callback', { query: String(await popup.visit(loginUrl, state)) });
    } else await post('connection-token', { token });
    backend.signedIn.add(server);
    scope.noteSignIn();
  }

  const finished = signIn().finally(() => {
    unwatch();
    popup?.close();
  });
  // A login page can make its popup look closed, so the sign-in may yet finish after that.
  await Promise.race([finished, popup?.closed ?? finished]);
}
