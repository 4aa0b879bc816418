// One person signs out and another signs in, and the page does not reload. Nothing of the first may
// reach the second. So whoever keeps a user's data keeps it in one object, and replaces that object
// when the scope says that the user has changed.
import type { McpAdapter } from './adapter.js';
import { controlOf, rootOf, type ScopeChange } from './control.js';
import { absoluteUrl } from './util/url.js';

export type { ScopeChange };

/** Like a `WeakSet`, it does not keep its members alive. Unlike one, it can list them. */
class WeakList<T extends object> {
  readonly #refs = new Set<WeakRef<T>>();
  readonly #collected = new FinalizationRegistry<WeakRef<T>>((ref) => this.#refs.delete(ref));

  get members(): T[] {
    return [...this.#refs].flatMap((ref) => ref.deref() ?? []);
  }

  add(member: T): () => void {
    const ref = new WeakRef(member);
    this.#refs.add(ref);
    this.#collected.register(member, ref, ref);
    return () => {
      this.#refs.delete(ref);
      this.#collected.unregister(ref);
    };
  }
}

interface Registry {
  byRoot: WeakMap<McpAdapter, UserScope>;
  all: WeakList<UserScope>;
}

/**
 * A page can load the kit twice, and `resetCaches` of either copy must reach both. The copies may
 * be of different releases, so the public members of `UserScope` must keep their names.
 */
function registry(): Registry {
  const shared = globalThis as Record<symbol, Registry | undefined>;
  return (shared[Symbol.for('mcp-web-components.user-scopes')] ??= newRegistry());
}

function newRegistry(): Registry {
  const all = new WeakList<UserScope>();
  globalThis.document?.defaultView?.addEventListener('pageshow', ({ persisted }) => {
    if (persisted) for (const scope of all.members) scope.noteReturn();
  });
  return { byRoot: new WeakMap(), all };
}

/** Tracks changes of user for one adapter. Wrappers around that adapter share its scope. */
export class UserScope {
  static of(adapter: McpAdapter): UserScope {
    const { byRoot, all } = registry();
    const root = rootOf(adapter);
    let scope = byRoot.get(root);
    if (!scope) {
      byRoot.set(root, (scope = new UserScope(root)));
      all.add(scope);
    }
    return scope;
  }

  readonly root: McpAdapter;
  /**
   * The key under which caches keep this user's data. It is replaced for each user, and after each
   * sign-in.
   */
  cacheKey: object = {};

  readonly #watchers = new WeakList<(change: ScopeChange) => void>();

  private constructor(root: McpAdapter) {
    this.root = root;
    // The sign-in object lives as long as the page, so its listener must not retain the adapter.
    const scope = new WeakRef(this);
    controlOf(root)?.signIn?.changes.subscribe((change) => {
      if (change === 'signed-in') scope.deref()?.noteSignIn();
      if (change === 'signed-out') scope.deref()?.changeUser();
    });
  }

  /** The watcher is held weakly, so a detached element can keep watching and still be collected. */
  watch(watcher: (change: ScopeChange) => void): () => void {
    return this.#watchers.add(watcher);
  }

  changeUser(): void {
    const signIn = controlOf(this.root)?.signIn;
    // `signOut` emits `signed-out`, which calls `changeUser` on every scope with this sign-in.
    if (signIn?.isSignedIn || signIn?.attempt) return signIn.signOut();
    this.#announce('user');
  }

  noteSignIn(): void {
    this.#announce('sign-in');
  }

  /**
   * The page was restored from the back/forward cache. Its user may have signed out meanwhile,
   * which it cannot tell, so it starts again as it would after a reload.
   */
  noteReturn(): void {
    const control = controlOf(this.root);
    control?.signIn?.restore();
    if (!control?.isStatic) this.#announce('user');
  }

  #announce(change: ScopeChange): void {
    this.cacheKey = {};
    controlOf(this.root)?.reconnect(change);
    for (const watcher of this.#watchers.members) watcher(change);
  }
}

const withoutFinalSlash = (url: string | undefined): string | undefined => url?.replace(/\/$/, '');

/**
 * Forgets what was loaded, typed or allowed through one adapter or URL, or through all of them, and
 * makes the elements in the page load again. Call it when the user changes.
 * @example
 * await signOut();
 * resetCaches();
 */
export function resetCaches(adapterOrUrl?: McpAdapter | string | URL): void {
  const isUrl = typeof adapterOrUrl === 'string' || adapterOrUrl instanceof URL;
  // Used as an event listener, this gets an `Event`, which must count as no argument.
  const isAdapter = adapterOrUrl && !isUrl && !(adapterOrUrl instanceof Event);
  if (isAdapter) return UserScope.of(adapterOrUrl).changeUser();
  const url = isUrl && withoutFinalSlash(absoluteUrl(adapterOrUrl).href);
  for (const scope of registry().all.members)
    if (!url || withoutFinalSlash(scope.root.url) === url) scope.changeUser();
}
