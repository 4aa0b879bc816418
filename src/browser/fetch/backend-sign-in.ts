// The browser's half of a sign-in whose tokens the backend keeps. It shows the OAuth popup, and
// passes the authorization server's redirect, or a pasted token, on to the backend.
import type { McpAdapter } from '../../core/adapter.js';
import { controlOf, type BackendControl } from '../../core/control.js';
import { errorFor } from '../../core/errors.js';
import { UserScope, type ScopeChange } from '../../core/user-scope.js';
import type { BegunSignIn } from '../../core/wire/connections.js';
import type { OpenedPopup } from '../../mcp/oauth/open-popup.js';
import { runInPopup, type Visit } from '../../mcp/oauth/popup.js';

/** The sign-in under way. It keeps `watcher` alive, since `UserScope` holds that only weakly. */
const flows = new WeakMap<BackendControl, { stop(): void; watcher: unknown }>();

/** Signs in with OAuth if a popup is `opened`, and otherwise with the pasted `token`. */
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
  const post = <T>(route: string, fields?: object): Promise<T> =>
    backend.ask<T>(route, { body: { server, ...fields }, signal });

  async function authorize(visit: Visit): Promise<void> {
    const { loginUrl, redirectUrl, state } = await post<BegunSignIn>('connection-sign-in');
    if (new URL(redirectUrl).origin !== origin) {
      const message = `Serve the kit's oauth-callback.html on ${origin}, and set the redirectUrl of createConnections to it.`;
      throw errorFor('bad-property', message);
    }
    await post('connection-callback', { query: String(await visit(loginUrl, state)) });
  }

  async function finish(stored: Promise<unknown>): Promise<void> {
    await stored.finally(unwatch);
    backend.signedIn.add(server);
    scope.noteSignIn();
  }

  return opened
    ? runInPopup(opened, signal, (visit) => finish(authorize(visit)))
    : finish(post('connection-token', { token }));
}
